"""What the library makes of a study, found without running its members."""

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


def alone(resolved: dict[str, Any]) -> Source:
    """The one member, as a study that needs no file."""
    values = {name: given["value"] for name, given in resolved["inputs"].items()}
    study = {key: resolved[key] for key in ("model", "method", "stop")} | {"values": values}
    texts = {key: resolved.get(f"{key}_yaml") for key in ("model", "events")}
    return Source(study, {key: text for key, text in texts.items() if text})
