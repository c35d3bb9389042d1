"""Which picture suits which source."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import xarray as xr
from matplotlib.figure import Figure

from .._errors import InputError
from . import (
    benchmarks,
    convergence,
    curves,
    dispersion,
    ensemble,
    landing,
    maps,
    member,
    rows,
    sections,
)
from .placing import Given, Placing, names_in, placing_of
from .result import Result, opened

Source = str | os.PathLike[str] | xr.Dataset
Names = Sequence[str] | None

TEXT_PICTURES = {".csv": convergence.draw, ".md": benchmarks.draw}

# A few values of one axis against many of the other read better as curves than as stripes.
MOST_CURVES, FEWEST_POINTS = 5, 21


@dataclass(frozen=True)
class Request:
    names: Names
    member: int | None
    event: str | None
    placing: Placing | None


def plot(
    source: Source,
    *,
    outputs: str | Sequence[str] | None = None,
    member: int | None = None,
    event: str | None = None,
    x: Given = None,
    y: Given = None,
    colour: Given = None,
) -> Figure:
    """Draws the picture that suits a result, and returns it as one of pyplot's figures.

    `source` is a Dataset from `run`, `open` or `replay`, or the path of a netCDF result, of
    `converge`'s CSV or of the benchmarks' Markdown. `outputs` names what to show, a panel each.
    With `member`, that member is replayed and its motion is drawn. With `event`, that event's saved
    firings are.

    `x`, `y` and `colour` say what goes on each axis. Each is a name, a list of names, or a mapping
    from a name to the axis's limits, as in `colour={"megno": (0, 8)}`.
    """
    from matplotlib import pyplot  # slow to load, and the command does without it

    names = (
        None if outputs is None else names_in([outputs] if isinstance(outputs, str) else outputs)
    )
    placing = placing_of(x, y, colour)
    figure = pyplot.figure()
    try:
        draw(figure, source, names, member, event, placing)
    except BaseException:
        pyplot.close(figure)
        raise
    return figure


def draw(
    figure: Figure,
    source: Source,
    names: Names,
    number: int | None,
    event: str | None = None,
    placing: Placing | None = None,
) -> None:
    if number is not None and event is not None:
        raise InputError("choose a member's motion or an event's firings, not both")
    if placing and names is not None:
        raise InputError("outputs does not go with x, y or colour; name the outputs in those")
    request = Request(names, number, event, placing)
    figure.set_layout_engine("constrained", h_pad=0.08, w_pad=0.08)
    if isinstance(source, xr.Dataset):
        draw_dataset(figure, source, request)
    elif isinstance(source, str | os.PathLike):
        draw_file(figure, Path(source), request)
    else:
        raise InputError(f"a result is a path or a Dataset, not a {type(source).__name__}")


def draw_dataset(figure: Figure, data: xr.Dataset, request: Request) -> None:
    if not {"member", "status"} <= set(data.data_vars):
        raise InputError("the Dataset needs the `member` and `status` that run and replay give it")
    if request.member is None and any(index.nlevels > 1 for index in data.indexes.values()):
        raise InputError("the Dataset has a stacked dimension; plot result.unstack()")
    if "time" not in data.dims:
        draw_result(figure, data, request)
    elif request.event is not None:
        raise InputError("a trajectory has no saved firings; plot the result of a run")
    elif request.member is None:
        member.draw(figure, data, request.names, request.placing)
    else:
        raise InputError("the Dataset is one member's trajectory already; leave out `member`")


def draw_file(figure: Figure, path: Path, request: Request) -> None:
    if not path.is_file():
        raise InputError(f"{path}: {'not a regular file' if path.exists() else 'no such file'}")
    ending = path.suffix.lower()
    if ending in (".yaml", ".yml"):
        raise InputError(f"{path}: this is a study; run it with -o RESULT.nc, and plot that")
    if ending == ".nc":
        draw_result(figure, path, request)
        return
    if ending not in TEXT_PICTURES:
        raise InputError(f"{path}: not a result (.nc), converge's CSV (.csv) or benchmarks (.md)")
    if request.names is not None or request.member is not None:
        raise InputError(f"{path}: outputs and members can be chosen only in a netCDF result")
    if request.event is not None:
        raise InputError(f"{path}: an event's firings can be drawn only from a netCDF result")
    if request.placing:
        raise InputError(f"{path}: axes can be chosen only in a netCDF result")
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    TEXT_PICTURES[ending](figure, path, text)


def wants_firings(result: Result, request: Request) -> bool:
    if request.event is not None:
        return True
    if not result.firings or request.names is not None or request.member is not None:
        return False
    return not request.placing or sections.suits(result, request.placing)


def draw_result(figure: Figure, source: Path | xr.Dataset, request: Request) -> None:
    names, number, placing = request.names, request.member, request.placing
    with opened(source) as result:
        if wants_firings(result, request):
            sections.draw(figure, result, names, request.event, placing or Placing())
            if request.event is None and not placing:
                landing.add_beside(figure, result)
            return
        if number is None and result.size > 1:
            draw_ensemble(figure, result, names, placing)
            return
        number = int(result.members["member"]) if number is None else number
        attributes = (source if isinstance(source, xr.Dataset) else result.members).attrs
    member.draw(figure, member.replayed(source, number, attributes), names, placing)


def draw_ensemble(figure: Figure, result: Result, names: Names, placing: Placing | None) -> None:
    if not placing:
        picture_of(result)(figure, result, names)
        if names is None:
            landing.add_beside(figure, result)
    elif ensemble.is_map(result, placing):
        maps.draw(figure, result, placing.colour.names or None, placing)
    else:
        ensemble.draw(figure, result, placing)


def picture_of(result: Result) -> Callable[[Figure, Result, Names], None]:
    lengths, table = sorted(result.axes.values()), list(result.axes) == ["row"]
    if table and lengths[0] <= rows.MOST:
        return rows.draw
    if not lengths or (table and not result.sampled):
        return dispersion.draw
    narrow = len(lengths) == 2 and lengths[0] <= MOST_CURVES and lengths[1] >= FEWEST_POINTS
    return curves.draw if len(lengths) == 1 or narrow else maps.draw
