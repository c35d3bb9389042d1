"""What is explored: one member of a study, and the sliders that change it."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from .._errors import InputError
from .._library import evaluate
from . import ranges
from .ranges import Control, Range
from .source import Source, alone, needed_inputs, resolve

SliderRanges = Mapping[str, Iterable[float | str] | None]

FEW_VALUES = 12  # a model with no more gets a slider for each
MOST_SLIDERS = 24  # for values
PLAN_REACH = 10  # how many times less or more the step and the duration may be
QUATERNION = ("qw_0", "qx_0", "qy_0", "qz_0")  # none can move alone, since its length must be 1


@dataclass(frozen=True)
class Subject:
    model: str
    method: str
    kind: str  # top, pivot, free, coordinates, or states where there is nothing else
    coordinates: list[str]
    states: list[str]  # the model's `states`
    has_events: bool
    causes: list[str]  # what the codes of `stopped_by` stand for
    observables: list[str]
    units: dict[str, str]
    controls: list[Control]
    without_slider: int
    values: dict[str, float]  # the member's, with a slider or not
    start_time: float
    source: Source  # of the one member

    @property
    def start(self) -> dict[str, float]:
        return {control.key: control.start for control in self.controls}


def _with_role(resolved: dict[str, Any], role: str) -> list[str]:
    return [name for name, output in resolved["outputs"].items() if output["role"] == role]


def _parts_of_state(resolved: dict[str, Any]) -> tuple[list[str], list[str]]:
    """The mechanical state, and the model's `states`, which have the same role."""
    names = _with_role(resolved, "state")
    added = [name for name in names if resolved["outputs"][name]["meaning"] == "state"]
    return [name for name in names if name not in added], added


def _kind(resolved: dict[str, Any], state: list[str]) -> str:
    if not state:
        return "states"
    if f"{state[0]}_dot" not in state:
        return "free" if "vx" in state else "pivot"
    return "top" if resolved["model"] == "top" and not resolved["model_yaml"] else "coordinates"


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


def _resolve(source: Source, member: int, named: list[str]) -> dict[str, Any]:
    """A name that the study lacks is another way to give an attitude, or the library refuses it."""
    resolved = resolve(source, member)
    if missing := {f"values.{name}": 0 for name in named if name not in resolved["inputs"]}:
        resolved = resolve(source.but(missing), member)
    if resolved["duration"] < 0:
        raise InputError("the explorer plays a motion forward; give it a positive duration")
    resolved["inputs"] = needed_inputs(resolved, named)
    if bad := [name for name, given in resolved["inputs"].items() if given["value"] is None]:
        raise InputError(f"member {member} has no number for {bad[0]}; start from another member")
    return resolved


def _value_control(name: str, given: dict[str, Any]) -> Control:
    value, unit = given["value"], given["unit"]
    span = ranges.of_input(given) or ranges.around(name, value, unit)
    return Control(f"values.{name}", unit, value, span.including(value))


def _plan_controls(resolved: dict[str, Any]) -> list[Control]:
    return [
        Control(key, "s", value, Range(value / PLAN_REACH, value * PLAN_REACH, logarithmic=True))
        for key, value in (("step", resolved["asked_step"]), ("duration", resolved["duration"]))
    ]


def _with_range(control: Control, ends: tuple[float, float] | None) -> Control:
    """The start moves into a range that the user gave."""
    if ends is None:
        return control
    span = Range(*ends, logarithmic=control.span.logarithmic and ends[0] * ends[1] > 0)
    return Control(control.key, control.unit, min(max(control.start, ends[0]), ends[1]), span)


def _chosen(inputs: dict[str, Any], named: list[str]) -> list[str]:
    sources = ("table", "axis", "draw", "constant")
    given = [name for source in sources for name in inputs if inputs[name]["source"] == source]
    free = [name for name in inputs if not inputs[name].get("expression")]
    rest = [name for name in free if name not in QUATERNION and len(free) <= FEW_VALUES]
    return list(dict.fromkeys([*named, *given, *rest]))[: max(MOST_SLIDERS, len(named))]


def prepare(source: Source, member: int, ranges: SliderRanges) -> Subject:
    ends = {_key(name): _ends(name, given) for name, given in ranges.items()}
    named = [key.removeprefix("values.") for key in ends if key.startswith("values.")]
    resolved = _resolve(source, member, named)
    state, added = _parts_of_state(resolved)
    inputs, kind = resolved["inputs"], _kind(resolved, state)
    controls = [_value_control(name, inputs[name]) for name in _chosen(inputs, named)]
    return Subject(
        model=resolved["model"],
        method=resolved["method"],
        kind=kind,
        coordinates=state[: len(state) // 2] if kind == "coordinates" else [],
        states=added,
        has_events=bool(_with_role(resolved, "event")),
        causes=resolved["outputs"].get("stopped_by", {}).get("flag_meanings", []),
        observables=_with_role(resolved, "observable"),
        units={name: column["unit"] for name, column in (inputs | resolved["outputs"]).items()},
        controls=[_with_range(c, ends.get(c.key)) for c in controls + _plan_controls(resolved)],
        without_slider=len(inputs) - len(controls),
        values={name: given["value"] for name, given in inputs.items()},
        start_time=resolved["start_time"],
        source=alone(resolved),
    )
