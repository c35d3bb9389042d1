"""What is explored: one member of a study, and the sliders that change it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .._errors import InputError
from .._library import evaluate
from . import inquiry, ranges
from .inquiry import Resolved, Source
from .ranges import Control, Range

Wishes = Mapping[str, Iterable[float | str] | None]

FEW_VALUES = 12  # a model with no more gets a slider for each
MOST_SLIDERS = 24  # for values
PLAN_REACH = 10  # how many times less or more the step and the duration may be
QUATERNION = ("qw_0", "qx_0", "qy_0", "qz_0")  # none can move alone, since its length must be 1
BUILT_IN_KINDS = {"top": "top", "rigid_body": "pivot", "flight": "free"}


@dataclass(frozen=True)
class Subject:
    model: str
    method: str
    kind: str  # top, pivot, free or coordinates
    coordinates: list[str]
    observables: list[str]
    units: dict[str, str]
    controls: list[Control]
    without_slider: int
    study: dict[str, Any]  # of the one member

    @property
    def start(self) -> dict[str, float]:
        return {control.key: control.start for control in self.controls}


def _kind(model: Any) -> str:
    if isinstance(model, str):
        return BUILT_IN_KINDS.get(model, "coordinates")
    return str(model["body"]["motion"]) if "body" in model else "coordinates"


def _ends(name: str, given: Iterable[float | str] | None) -> tuple[float, float] | None:
    if given is None:
        return None
    try:
        low, high = (evaluate(end) if isinstance(end, str) else float(end) for end in given)
    except InputError as error:
        raise InputError(f"the slider for {name}: {error}") from None
    except (TypeError, ValueError):  # not two numbers
        low = high = math.nan
    if isinstance(given, str) or not -math.inf < low < high < math.inf:
        raise InputError(f"the slider for {name} needs a low end and a higher one, not {given}")
    return low, high


def _key(name: str) -> str:
    return name if name in ("step", "duration") or name.startswith("values.") else f"values.{name}"


def _resolve(source: Source, named: list[str]) -> tuple[Source, Resolved]:
    """A name that the study lacks is another way to give an attitude, or the library refuses it."""
    resolved = inquiry.resolve(source)
    drawn = ranges.EULER_RANGES if "attitude_0" in resolved.names else ()
    missing = [name for name in named if name not in (*resolved.names, *drawn)]
    if not missing:
        return source, resolved
    source = source.but({f"values.{name}": 0 for name in missing})
    return source, inquiry.resolve(source)


def _span(name: str, value: float, unit: str, spread: Any) -> Range:
    span = ranges.of_spread(spread)
    if span is None or not 0 < span.high - span.low < math.inf:
        span = ranges.around(name, value, unit)
    return span.including(value)


def _plan_controls(resolved: Resolved) -> list[Control]:
    plan = {key: float(resolved.study[key]) for key in ("step", "duration")}
    return [
        Control(key, "s", value, Range(value / PLAN_REACH, value * PLAN_REACH, logarithmic=True))
        for key, value in plan.items()
    ]


def _granted(control: Control, ends: tuple[float, float] | None) -> Control:
    """The start moves into a range that the user gave."""
    if ends is None:
        return control
    span = Range(*ends, logarithmic=control.span.logarithmic and ends[0] * ends[1] > 0)
    return Control(control.key, control.unit, min(max(control.start, ends[0]), ends[1]), span)


def _chosen(values: Mapping[str, float], defaults: list[str], named: list[str]) -> list[str]:
    given = [name for name in values if name not in defaults]
    rest = [name for name in values if name not in QUATERNION and len(values) <= FEW_VALUES]
    return list(dict.fromkeys([*named, *given, *rest]))[: max(MOST_SLIDERS, len(named))]


def _spreads(source: Source, resolved: Resolved, values: Mapping[str, float]) -> dict[str, Any]:
    spreads = dict(resolved.study["values"])
    if spreads.get("attitude_0") == "uniform":
        spreads |= {name: [0, high] for name, high in ranges.EULER_RANGES.items()}
    return spreads | inquiry.table_of(source, resolved, values)


def prepare(source: Source, member: int, wishes: Wishes) -> Subject:
    ends = {_key(name): _ends(name, given) for name, given in wishes.items()}
    named = [key.removeprefix("values.") for key in ends if key.startswith("values.")]
    source, resolved = _resolve(source, named)
    values = inquiry.values_of(member, source, resolved)
    if bad := [name for name, value in values.items() if not math.isfinite(value)]:
        raise InputError(f"member {member} has no number for {bad[0]}; start from another member")
    units = inquiry.units_of(resolved, values)
    spreads = _spreads(source, resolved, values)
    chosen = _chosen(values, resolved.defaults, named)
    controls = [
        Control(f"values.{n}", units[n], values[n], _span(n, values[n], units[n], spreads.get(n)))
        for n in chosen
    ]
    outputs = [name for name in units if name not in values]
    kind = _kind(resolved.study["model"])
    state = outputs[outputs.index("t") + 1 : outputs.index("energy")]
    plan = {k: v for k, v in resolved.study.items() if k in ("model", "method", "stop")}
    return Subject(
        model=resolved.model,
        method=resolved.study["method"],
        kind=kind,
        coordinates=state[: len(state) // 2] if kind == "coordinates" else [],
        observables=outputs[outputs.index("energy_error") + 1 :],
        units=units,
        controls=[_granted(c, ends.get(c.key)) for c in controls + _plan_controls(resolved)],
        without_slider=len(values) - len(chosen),
        study=plan | {"values": values},
    )
