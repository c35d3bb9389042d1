"""A study that holds SymPy expressions, as one that holds only text."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

import sympy
from sympy.core.function import AppliedUndef

from ._errors import InputError
from ._library import call, encode, handle
from ._printer import Printer, is_variable, name_of, parts
from ._yaml import holds_sympy, leaves

Tree = dict[str, Any]
Keys = tuple[str, ...]

_DECLARING = ("coordinates", "parameters", "define", "states")
# The keys whose expressions are evaluated along the motion, in the names of the model.
_OF_STUDY = ("events", "stop", "record")
_OF_MODEL = ("lagrangian", "forces", "define", "observe", "states", "events", "potential", "loads")
_UNUSED_DEFAULT = 1  # a parameter must have one, but the study is known to give a value


def _expressions(tree: object) -> Iterator[Any]:
    for leaf in leaves(tree):
        if isinstance(leaf, sympy.MatrixBase):
            yield from leaf
        elif isinstance(leaf, sympy.Basic):
            yield leaf


def _variables(tree: object) -> set[Any]:
    return set(filter(is_variable, parts(_expressions(tree))))


def _printed(value: Any, printer: Printer, place: str, may_define: bool = False) -> Any:
    if isinstance(value, sympy.MatrixBase):
        rows = value.tolist() if min(value.shape) > 1 else list(value)
        return _printed(rows[0] if len(rows) == 1 else rows, printer, place, may_define)
    if isinstance(value, Mapping):
        return {
            _printed(key, printer, place): _printed(item, printer, f"{place}[{key!r}]", may_define)
            for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_printed(v, printer, f"{place}[{i}]", may_define) for i, v in enumerate(value)]
    try:
        return printer.text(value, may_define) if isinstance(value, sympy.Basic) else value
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _names_in(section: object) -> list[str]:
    if isinstance(section, Mapping | list):
        return [str(name) for name in section]
    return [section] if isinstance(section, str) else []


def _in_natural_order(names: set[str]) -> list[str]:
    """q2 comes before q10."""
    return sorted(names, key=lambda name: (re.sub(r"\d+", lambda n: n[0].zfill(20), name), name))


def _infer_coordinates(lagrangian: Any, printer: Printer, place: str) -> list[str]:
    names = {printer.name(variable) for variable in _variables(lagrangian)}
    coordinates = {name.removesuffix("_dot") for name in names if name.endswith("_dot")}
    if not coordinates:
        raise InputError(
            f"{place}: the Lagrangian has no velocity, such as q(t).diff(t) or the symbol q_dot, "
            "and so no coordinates"
        )
    for name in sorted(names):
        if name.endswith("_0") and name.removesuffix("_0").removesuffix("_dot") in coordinates:
            raise InputError(
                f"{place}: {name} is the name of a start value; rename the symbol, or list the "
                "model's 'coordinates' if that is meant"
            )
    return _in_natural_order(coordinates)


def _known_names(model: Tree, events: list[str]) -> re.Pattern[str]:
    """Those that the model has already. A range of indices stands for any number."""

    def patterns(key: str) -> list[str]:
        return [re.sub(r"\\\[.*\]", r"\\d+", re.escape(n)) for n in _names_in(model.get(key))]

    known = ["t", "energy", *(name for key in _DECLARING for name in patterns(key))]
    known += [f"{name}(_dot)?(_0)?" for name in patterns("coordinates")]
    known += [f"{name}_0" for name in patterns("states")]
    known += [f"{re.escape(name)}_.+" for name in events + _names_in(model.get("events"))]
    return re.compile("|".join(known))


def _sets_a_value(name: str) -> bool:
    """Whether a setting goes to a parameter of its name, or is a key of the study all the same.

    The library knows: it is given a study whose `values` can take no entry.
    """
    study = json.dumps({"model": {"parameters": {name: 1}}, "values": 0}, ensure_ascii=False)
    with handle("study", "tt_study_parse", encode(study)) as made:
        try:
            call("tt_study_set", made, encode(name), b"1")
        except InputError:
            return True
    return False


def _valued_names(study: Tree, settings: Tree) -> set[str]:
    """Settings act in order, and one may replace all of `values`."""
    names = set(_names_in(study.get("values")))
    for key, value in settings.items():
        if key == "values":
            names = set(_names_in(value))
        elif str(key).startswith("values.") or _sets_a_value(str(key).partition(".")[0]):
            names.add(str(key).removeprefix("values.").partition(".")[0])
    return names


def _infer_parameters(
    model: Tree, used: dict[str, Any], known: re.Pattern[str], valued: set[str], place: str
) -> list[str]:
    """`used` has the variable of each name in the model's expressions."""
    unknown = _in_natural_order({name for name in used if not known.fullmatch(name)})
    for name in unknown:
        if isinstance(used[name], AppliedUndef | sympy.Derivative):
            raise InputError(
                f"{place}: {used[name]} is not a coordinate or a velocity; replace it by subs, or "
                "declare it under 'define' or 'states'"
            )
    missing = [name for name in unknown if name not in valued]
    if missing and "body" not in model:  # which has many names of its own, as the library knows
        raise InputError(
            f"{place}: no value is given for {', '.join(missing)}; give each under the study's "
            "'values', or give it a default under the model's 'parameters'"
        )
    return [name for name in unknown if name in valued]


def _add(model: Tree, key: str, entries: Mapping[str, object]) -> None:
    """A section that is no mapping is left for the library to refuse."""
    if entries and isinstance(model.get(key) or {}, Mapping):
        model[key] = {**(model.get(key) or {}), **entries}


def _printed_by_key(tree: Mapping[str, Any], printer: Printer, place: str, keys: Keys) -> Tree:
    """The expressions under `keys` may use the model's definitions."""
    return {k: _printed(v, printer, f"{place}[{k!r}]", k in keys) for k, v in tree.items()}


def _translated(study: Tree, settings: Tree) -> tuple[Tree, Tree]:
    printer = Printer(_expressions([study, settings]))
    whole = study | settings
    given = whole.get("model")
    if isinstance(given, sympy.Basic | sympy.MatrixBase):
        given = {"lagrangian": given}
    if not isinstance(given, Mapping):
        return _printed(study, printer, "study"), _printed(settings, printer, "set")

    place = ("set" if "model" in settings else "study") + "['model']"
    model = _printed_by_key(given, printer, place, _OF_MODEL)
    if "coordinates" not in model and holds_sympy(given.get("lagrangian")):
        model["coordinates"] = _infer_coordinates(given["lagrangian"], printer, place)
    study, settings = (
        _printed_by_key(tree | {"model": ""} if "model" in tree else tree, printer, name, _OF_STUDY)
        for name, tree in (("study", study), ("set", settings))
    )
    valued = _valued_names(study, settings)
    used = {printer.name(v): v for v in _variables([whole.get(key) for key in _OF_STUDY])}
    used = {name: v for name, v in used.items() if name in valued}
    used |= {printer.name(v): v for v in _variables(given)}
    known = _known_names(model, _names_in(whole.get("events")))
    parameters = _infer_parameters(model, used, known, valued, place)
    _add(model, "parameters", dict.fromkeys(parameters, _UNUSED_DEFAULT))
    _add(model, "define", printer.definitions)
    if "model" in settings:
        return study, settings | {"model": model}
    return study | {"model": model}, settings


def translated(study: Mapping[str, Any], settings: Mapping[Any, Any]) -> tuple[Tree, Tree]:
    """A model gains the coordinates and parameters that its expressions imply."""
    # A symbol is always a value, even if it has the name of a study's key.
    keyed = {f"values.{name_of(k)}" if is_variable(k) else k: v for k, v in settings.items()}
    try:
        return _translated(dict(study), keyed)
    except RecursionError:
        raise InputError("the study or one of its expressions is nested too deeply") from None


def named_numbers(values: Mapping[Any, Any]) -> Tree:
    """The values of a prepared study, whose keys may be symbols and whose numbers may be exact."""
    return {
        name_of(key) if isinstance(key, sympy.Basic) else key: (
            float(v) if isinstance(v, sympy.Expr) and v.is_number and v.is_extended_real else v
        )
        for key, v in values.items()
    }
