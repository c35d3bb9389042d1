"""Python's values as the YAML that the library reads."""

import json
import os
import re
import sys
from collections.abc import Iterator, Mapping
from numbers import Integral, Real

import numpy as np

from ._errors import InputError

# The library's limit, which also ends a dict that holds itself.
_MOST_NESTING = 32

# JSON's strings are YAML's, except that YAML needs these escaped too.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


def _quote(text: str) -> str:
    quoted = json.dumps(text, ensure_ascii=False)
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def _scalar(value: object, place: str) -> str:
    if value is None or isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, Integral):
        return str(int(value))
    if isinstance(value, Real):
        return repr(float(value))
    if isinstance(value, str | os.PathLike):
        return _quote(os.fsdecode(value))
    raise InputError(f"{place}: a study cannot hold a value of type {type(value).__name__}")


def is_frame(value: object) -> bool:
    return hasattr(value, "columns") and hasattr(value, "__array__")


def leaves(value: object) -> Iterator[object]:
    """The keys and values at any depth, even of a dict that holds itself."""
    seen, waiting = set(), [value]
    while waiting:
        item = waiting.pop()
        if not isinstance(item, Mapping | list | tuple):
            yield item
        elif id(item) not in seen:
            seen.add(id(item))
            waiting.extend([*item, *item.values()] if isinstance(item, Mapping) else item)


def holds_sympy(value: object) -> bool:
    """Nothing can unless the user has imported SymPy, so this never does."""
    sympy = sys.modules.get("sympy")
    return sympy is not None and any(
        isinstance(leaf, sympy.Basic | sympy.MatrixBase) for leaf in leaves(value)
    )


def lines(value: object, place: str, depth: int = 0) -> Iterator[tuple[str, str]]:
    """Each line, after the place that it came from, such as `study['values']['m']`."""
    if depth > _MOST_NESTING:
        raise InputError(f"{place}: nesting is deeper than the limit of {_MOST_NESTING}")
    if is_frame(value):
        raise InputError(f"{place}: a study cannot hold a DataFrame; give values=dict(frame)")
    if hasattr(value, "__array__"):
        value = np.asanyarray(value).tolist()
    if isinstance(value, Mapping):
        yield place, "{"
        for key, item in value.items():
            inner = f"{place}[{key!r}]"
            yield inner, f"{_quote(str(key))}:"
            yield from lines(item, inner, depth + 1)
            yield inner, ","
        yield place, "}"
    elif isinstance(value, list | tuple | range):
        yield place, "["
        for index, item in enumerate(value):
            yield from lines(item, f"{place}[{index}]", depth + 1)
            yield place, ","
        yield place, "]"
    else:
        yield place, _scalar(value, place)


def join(placed: list[tuple[str, str]]) -> str:
    return "\n".join(line for _, line in placed)
