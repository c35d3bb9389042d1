"""What the library makes of a study, found without running its members."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
import yaml

from .. import _netcdf, _results, _study
from .._errors import FailureWarning, InputError
from .._job import carry_out
from .._library import Handle, call
from .._replay import replay
from .._run import run

# Shards fill from the first, so this one is empty. Its file still has the resolved study.
EMPTY_SHARD = f"{2**40 - 1}/{2**40}"
# Records stay, since a tolerance covers them and so they bear on the method and the step.
NOT_NEEDED = dict.fromkeys(("save", "sensitivity"), "")


@dataclass(frozen=True)
class Source:
    study: _study.Study
    settings: _study.Settings

    def but(self, changes: _study.Settings) -> "Source":
        """Settings act in order, so the changes go last."""
        kept = {key: value for key, value in self.settings.items() if key not in changes}
        return Source(self.study, {**kept, **changes})


@dataclass(frozen=True)
class Resolved:
    study: dict[str, Any]  # in which every number is still text
    model: str
    defaults: list[str]
    columns: list[str]

    @property
    def names(self) -> list[str]:
        return [*self.columns, *self.study["values"]]

    @property
    def one_step(self) -> dict[str, str]:
        step = self.study["step"]
        plan = {"method": self.study["method"], "step": step, "duration": step}
        return {**NOT_NEEDED, "record": "", **plan}


@contextmanager
def _unheeded_failures() -> Iterator[None]:
    """For runs of which only the inputs and the labels are read."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", FailureWarning)
        yield


def resolve(source: Source) -> Resolved:
    def task(options: Handle) -> None:
        with _study.opened(source.study, source.but(NOT_NEEDED).settings) as study:
            call("tt_run", study, options, None)

    with _results.scratch("shard.nc") as path:
        carry_out(task, {"output": path, "shard": EMPTY_SHARD}, False)
        found = _netcdf.attributes(path)[0]
    # This loader builds only text, lists and dicts, so a coordinate named `on` stays a name.
    study = yaml.load(found["study"], yaml.BaseLoader)
    return Resolved(
        study, found["model"], found["defaults"].split(), found["table_columns"].split()
    )


def values_of(member: int, source: Source, resolved: Resolved) -> dict[str, float]:
    with _unheeded_failures():
        begun = replay(source.study, member, set=source.but(resolved.one_step).settings)
    values = resolved.study["values"]
    varying = [*resolved.columns, *(n for n, v in values.items() if not isinstance(v, str))]
    if values.get("attitude_0") == "uniform":
        varying += ["phi_0", "theta_0", "psi_0"]
    fixed = {n: float(v) for n, v in values.items() if isinstance(v, str) and v != "uniform"}
    return {name: float(begun[name]) for name in varying} | fixed


def table_of(source: Source, resolved: Resolved, values: Mapping[str, float]) -> dict[str, Any]:
    """Each column's least and greatest number, as a listed axis."""
    if not resolved.columns:
        return {}
    spread = (n for n, v in resolved.study["values"].items() if not isinstance(v, str))
    # An axis of one point, unlike a constant, is not refused if it is impossible.
    points = {f"values.{name}": [values[name]] for name in spread}
    rows_only = source.but({**resolved.one_step, **points, "samples": 1, "correlations": ""})
    with _unheeded_failures():
        rows = run(rows_only.study, set=rows_only.settings, progress=False)
    return {name: [float(rows[name].min()), float(rows[name].max())] for name in resolved.columns}


def units_of(resolved: Resolved, values: Mapping[str, float]) -> dict[str, str]:
    """Of every value, and then every output. A result labels only values that are columns."""
    columns = {name: np.array([value]) for name, value in values.items()}
    study = {key: resolved.study[key] for key in ("model", "method", "step")}
    study |= {"duration": study["step"], "values": columns}
    with _unheeded_failures():
        try:
            result = run(study, progress=False)
        except InputError:  # the method needs one of the values to be a constant
            del study["method"]
            result = run(study, progress=False)
    return {str(name): v.attrs.get("units", "") for name, v in result.variables.items()}
