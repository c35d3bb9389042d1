"""What the library makes of a study, found without running its members."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from .. import _study
from .._job import carry_out
from .._library import Handle

# Records stay, since a tolerance covers them and so they bear on the method and the step.
NOT_NEEDED = dict.fromkeys(("save", "sensitivity"), "") | {"verify": "sample"}
TOLERANCE = 1e-6  # in place of a local one, which equal steps cannot follow


@dataclass(frozen=True)
class Source:
    study: _study.Study
    settings: _study.Settings

    def but(self, changes: _study.Settings) -> "Source":
        """Settings act in order, so the changes go last."""
        kept = {key: value for key, value in self.settings.items() if key not in changes}
        return Source(self.study, {**kept, **changes})


def resolve(source: Source, member: int) -> dict[str, Any]:
    """With equal steps, whose length a slider can set."""

    def task(options: Handle) -> dict[str, Any]:
        with _study.opened(source.study, source.but(NOT_NEEDED).settings) as study:
            return _study.resolved(study, member, options)

    resolved = carry_out(task, {}, progress=False)
    if not resolved["adaptive"]:
        return resolved
    tolerance = {"tolerance": TOLERANCE} if "local_tolerance" in resolved else {}
    return resolve(source.but({"method": "variational", **tolerance}), member)


def needed_inputs(resolved: dict[str, Any], fixed: Collection[str]) -> dict[str, Any]:
    """Those that bear on the motion, once some are `fixed` at their numbers and derived no more."""
    inputs = {
        name: given | {"expression": None} if name in fixed else given
        for name, given in resolved["inputs"].items()
    }
    needed = [name for name in inputs if name not in resolved["extra_values"]]
    texts = [resolved["stop"], resolved["events_yaml"], resolved["model_yaml"]]
    texts += [inputs[name].get("expression") for name in needed]
    while texts:
        for name in re.findall(r"\w+", texts.pop() or ""):
            if name in inputs and name not in needed and inputs[name]["value"] is not None:
                needed.append(name)
                texts.append(inputs[name].get("expression"))
    return {name: given for name, given in inputs.items() if name in needed}


def alone(resolved: dict[str, Any]) -> Source:
    """The one member, as a study that needs no file."""
    values = {name: g.get("expression") or g["value"] for name, g in resolved["inputs"].items()}
    keys = ("model", "method", "stop", "start_time")
    study = {key: resolved[key] for key in keys} | {"values": values}
    texts = {key: resolved.get(f"{key}_yaml") for key in ("model", "events")}
    return Source(study, {key: text for key, text in texts.items() if text})
