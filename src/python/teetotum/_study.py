"""A path or a dict, with its settings and arrays, as a tt_study."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _yaml
from ._errors import InputError
from ._library import Handle, PathLike, call, encode, handle, text_from

Settings = Mapping[str, Any]
Study = PathLike | Mapping[str, Any]
Columns = dict[str, NDArray[np.float64]]


def _is_array(value: object) -> bool:
    if isinstance(value, Mapping) or _yaml.is_frame(value):
        return False
    return hasattr(value, "__array__") and np.asanyarray(value).ndim > 0


def as_column(name: str, value: object) -> NDArray[np.float64]:
    array = np.asanyarray(value)
    if array.ndim != 1:
        raise InputError(f"array '{name}': needs one dimension, but has the shape {array.shape}")
    if array.dtype.kind not in "biuf":
        raise InputError(f"array '{name}': needs real numbers, but has the type {array.dtype}")
    # A masked entry is no number, so its member is invalid.
    return np.ascontiguousarray(np.ma.filled(array.astype(np.float64, copy=False), np.nan))


def _split(values: object) -> tuple[object, Columns]:
    """The `values` of a study without their arrays, and the arrays."""
    if not isinstance(values, Mapping):
        return values, {}
    columns = {str(name): as_column(name, v) for name, v in values.items() if _is_array(v)}
    return {name: v for name, v in values.items() if str(name) not in columns}, columns


def _is_column(key: str, value: object) -> bool:
    return _is_array(value) and "." not in key.removeprefix("values.")


def _is_path(key: str, text: str) -> bool:
    """One that is in quotes already is YAML, and so is a model that is written out."""
    if key in ("table", "start_from"):
        return bool(text) and not re.fullmatch(r"""(["']).*\1""", text)
    return key == "model" and text.lower().endswith((".yaml", ".yml"))


def _text(key: str, value: object) -> str:
    """A string other than a path is a piece of YAML, as it is after --set."""
    if isinstance(value, str) and not _is_path(key, value):
        return value
    return _yaml.join([*_yaml.lines(value, f"set[{key!r}]")])


def _set_columns(study: Handle, columns: Columns) -> None:
    for name, column in columns.items():
        call("tt_study_set_array", study, encode(name), column.ctypes.data, column.size)


def _apply(study: Handle, key: str, value: object) -> None:
    if _is_column(key, value):
        name = key.removeprefix("values.")
        _set_columns(study, {name: as_column(name, value)})
        return
    value, columns = _split(value) if key == "values" else (value, {})
    call("tt_study_set", study, encode(key), encode(_text(key, value)))
    _set_columns(study, columns)


@contextmanager
def _parsed(study: Mapping[str, Any]) -> Iterator[Handle]:
    """The user never sees the YAML, so an error names the dict's keys in place of a line."""
    placed = list(_yaml.lines(study, "study"))
    try:
        with handle("study", "tt_study_parse", encode(_yaml.join(placed))) as made:
            yield made
    except InputError as error:
        found = re.match(r"study:(\d+)(?::\d+)?(: .*)", str(error), re.DOTALL)
        if not found:
            raise
        raise InputError(placed[int(found[1]) - 1][0] + found[2]) from None


def checked_settings(settings: Settings | None) -> Settings:
    if not isinstance(settings, Mapping | None):
        raise InputError(f"set must be a dict, such as {{'step': 0.01}}, not {settings!r}")
    return settings or {}


def checked_member(member: object) -> int:
    """ctypes would wrap a negative one round."""
    member = plain(member)
    if not isinstance(member, Integral) or not 0 <= int(member) < 2**63:
        raise InputError(f"member must be a whole number from 0, not {member!r}")
    return int(member)


def plain(number: Any) -> Any:
    """A number that was picked out of a Dataset is an array with no dimensions."""
    return number.item() if getattr(number, "shape", None) == () else number


def _without_sympy(study: Study, settings: Settings) -> tuple[Study, Settings]:
    if not _yaml.holds_sympy([study, settings]):
        return study, settings
    from ._symbolic import translated

    if isinstance(study, Mapping):
        return translated(study, settings)
    if not isinstance(study, str | os.PathLike):
        raise InputError("a study is a path or a dict; a SymPy Lagrangian is the dict's 'model'")
    return study, translated({}, settings)[1]


@contextmanager
def opened(study: Study, settings: Settings | None) -> Iterator[Handle]:
    study, settings = _without_sympy(study, checked_settings(settings))
    columns: Columns = {}
    if isinstance(study, Mapping):
        values, columns = _split(study.get("values"))
        source = _parsed({**study, "values": values} if columns else study)
    elif isinstance(study, str | os.PathLike):
        source = handle("study", "tt_study_load", encode(study))
    else:
        raise InputError(f"a study is a path or a dict, not a {type(study).__name__}")
    with source as made:
        # Setting all of `values` replaces the arrays before it, which the library would keep.
        replaced = "values" in settings
        _set_columns(made, {} if replaced else columns)
        for key, value in settings.items():
            replaced = replaced and key != "values"
            if not (replaced and _is_column(str(key), value)):
                _apply(made, str(key), value)
        yield made


def resolved(study: Handle, member: int, options: Handle) -> dict[str, Any]:
    """What tt_study_json gives."""
    text = text_from("tt_study_json", study, member, options)
    found: dict[str, Any] = json.loads(text, parse_int=float)  # which keeps -0
    return found
