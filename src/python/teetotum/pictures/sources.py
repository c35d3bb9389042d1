"""Which picture suits which source."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import xarray as xr
from matplotlib.figure import Figure

from .._errors import InputError
from . import benchmarks, convergence, curves, dispersion, maps, member, rows, sections
from .result import Result, opened

Source = str | os.PathLike[str] | xr.Dataset
Names = Sequence[str] | None

TEXT_PICTURES = {".csv": convergence.draw, ".md": benchmarks.draw}

# A few values of one axis against many of the other read better as curves than as stripes.
MOST_CURVES, FEWEST_POINTS = 5, 21


def plot(
    source: Source,
    *,
    outputs: str | Sequence[str] | None = None,
    member: int | None = None,
    event: str | None = None,
) -> Figure:
    """Draws the picture that suits a result, and returns it as one of pyplot's figures.

    `source` is a Dataset from `run`, `open` or `replay`, or the path of a netCDF result, of
    `converge`'s CSV or of the benchmarks' Markdown. `outputs` names what to show. With `member`,
    that member is replayed and drawn against time. With `event`, that event's saved firings are
    drawn, and `outputs` names the axes.
    """
    from matplotlib import pyplot  # slow to load, and the command does without it

    figure = pyplot.figure()
    try:
        draw(figure, source, [outputs] if isinstance(outputs, str) else outputs, member, event)
    except BaseException:
        pyplot.close(figure)
        raise
    return figure


def draw(
    figure: Figure, source: Source, names: Names, number: int | None, event: str | None = None
) -> None:
    if number is not None and event is not None:
        raise InputError("choose a member's motion or an event's firings, not both")
    figure.set_layout_engine("constrained", h_pad=0.08, w_pad=0.08)
    if isinstance(source, xr.Dataset):
        draw_dataset(figure, source, names, number, event)
    elif isinstance(source, str | os.PathLike):
        draw_file(figure, Path(source), names, number, event)
    else:
        raise InputError(f"a result is a path or a Dataset, not a {type(source).__name__}")


def draw_dataset(
    figure: Figure, data: xr.Dataset, names: Names, number: int | None, event: str | None
) -> None:
    if not {"member", "status"} <= set(data.data_vars):
        raise InputError("the Dataset needs the `member` and `status` that run and replay give it")
    if number is None and any(index.nlevels > 1 for index in data.indexes.values()):
        raise InputError("the Dataset has a stacked dimension; plot result.unstack()")
    if "time" not in data.dims:
        draw_result(figure, data, names, number, event)
    elif event is not None:
        raise InputError("a trajectory has no saved firings; plot the result of a run")
    elif number is None:
        member.draw(figure, data, names)
    else:
        raise InputError("the Dataset is one member's trajectory already; leave out `member`")


def draw_file(
    figure: Figure, path: Path, names: Names, number: int | None, event: str | None
) -> None:
    if not path.is_file():
        raise InputError(f"{path}: {'not a regular file' if path.exists() else 'no such file'}")
    ending = path.suffix.lower()
    if ending in (".yaml", ".yml"):
        raise InputError(f"{path}: this is a study; run it with -o RESULT.nc, and plot that")
    if ending == ".nc":
        draw_result(figure, path, names, number, event)
        return
    if ending not in TEXT_PICTURES:
        raise InputError(f"{path}: not a result (.nc), converge's CSV (.csv) or benchmarks (.md)")
    if names is not None or number is not None:
        raise InputError(f"{path}: outputs and members can be chosen only in a netCDF result")
    if event is not None:
        raise InputError(f"{path}: an event's firings can be drawn only from a netCDF result")
    try:
        text = path.read_text(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    TEXT_PICTURES[ending](figure, path, text)


def draw_result(
    figure: Figure, source: Path | xr.Dataset, names: Names, number: int | None, event: str | None
) -> None:
    with opened(source) as result:
        if event is not None or (result.firings and names is None and number is None):
            sections.draw(figure, result, names, event)
            return
        if number is None and result.size > 1:
            picture_of(result)(figure, result, names)
            return
        number = int(result.members["member"]) if number is None else number
        attributes = (source if isinstance(source, xr.Dataset) else result.members).attrs
    member.draw(figure, member.replayed(source, number, attributes), names)


def picture_of(result: Result) -> Callable[[Figure, Result, Names], None]:
    lengths, table = sorted(result.axes.values()), list(result.axes) == ["row"]
    if table and lengths[0] <= rows.MOST:
        return rows.draw
    if not lengths or (table and not result.sampled):
        return dispersion.draw
    narrow = len(lengths) == 2 and lengths[0] <= MOST_CURVES and lengths[1] >= FEWEST_POINTS
    return curves.draw if len(lengths) == 1 or narrow else maps.draw
