"""A study, to a window, a notebook or a GIF."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

from .._errors import FailureWarning, warn
from .._library import PathLike
from .._study import Settings, Study, checked_member, checked_settings
from . import displays, film
from .solver import Solver
from .source import Source
from .subject import SliderRanges, prepare


def explore(
    study: Study,
    *,
    set: Settings | None = None,
    member: int = 0,
    sliders: Iterable[str] | SliderRanges = (),
    output: PathLike | None = None,
    force: bool = False,
) -> None:
    """Animates one member of a study, beside sliders for its values, the step and the duration.

    `study` and `set` are as for `run`, and the sliders start at the values of `member`. `sliders`
    names more values to have one, or maps each name to its two ends, such as (0.1, "60 deg").

    In Jupyter the explorer is the cell's output. Elsewhere it is a window, and the call returns
    when that is closed. With `output`, the animation goes to that GIF, and needs no display.
    """
    source, member = Source(study, checked_settings(set)), checked_member(member)
    names = [sliders] if isinstance(sliders, str) else sliders
    ranges = sliders if isinstance(sliders, Mapping) else dict.fromkeys(names)
    if output is None:
        show = displays.find()
        show(prepare(source, member, ranges))
    else:
        _record(source, member, ranges, Path(output), force)


def _record(source: Source, member: int, ranges: SliderRanges, path: Path, force: bool) -> None:
    film.check_target(path, force)
    subject = prepare(source, member, ranges)
    with closing(Solver(subject)) as solver:
        solution = solver.submit(subject.start).result()
    film.save(subject, subject.start, solution, path, force=force)
    if solution.failed:
        warn(FailureWarning(f"member {member} failed. {solution.message}"))
