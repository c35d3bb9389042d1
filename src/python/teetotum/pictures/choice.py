"""Which outputs are worth a panel."""

import difflib
import itertools
import re
from collections.abc import Mapping, Sequence

import numpy as np
import xarray as xr

from .._errors import InputError
from .._library import STOPPED
from .columns import counted_event, is_exponent, is_kept, is_of_events
from .result import CHECKS, Array, Result

USUAL, MOST_CHOSEN, MOST_NAMED = 3, 5, 16
MOST_LISTED = 40  # names in a message
ROUNDING = 1e-6  # a relative spread this small is more likely the method's than the model's
MOMENTA = ("p_phi", "p_psi", "Lx", "Ly", "Lz")  # as the built-in models name them
OF_FLIGHT = ("airspeed", "alpha", "mach")
BUILT_IN = ("top", "rigid_body", "flight", "rocket")  # those that observe anything


def check_known(names: Sequence[str], known: Sequence[str], kind: str = "output") -> None:
    for name in names:
        if name not in known:
            near = difflib.get_close_matches(str(name), known, n=1)
            half = MOST_LISTED // 2
            listed = known if len(known) <= MOST_LISTED else [*known[:half], "…", *known[-half:]]
            hint = f"did you mean '{near[0]}'?" if near else f"choose from {', '.join(listed)}"
            raise InputError(f"there is no {kind} {name!r}; {hint}")


def checked(names: Sequence[str], known: Sequence[str]) -> list[str]:
    if not 1 <= len(names) <= MOST_NAMED:
        raise InputError(f"name from 1 to {MOST_NAMED} outputs, not {len(names)}")
    check_known(names, known)
    return list(dict.fromkeys(names))


def checked_with_checks(result: Result, names: Sequence[str]) -> list[str]:
    for name in names:
        if name in CHECKS and name not in result.members.variables:
            raise InputError(f"there is no output {name!r}; run the study with `verify: each`")
    return checked(names, [*result.outputs, *result.checks, *result.fields])


def unasked_checks(result: Result, names: Sequence[str] | None) -> list[str]:
    """A tolerance that is not met must not go unseen."""
    return result.checks if names is None and result.unmet else []


def recorded(variable: xr.DataArray) -> str | None:
    """The expression that a record follows, or None for any other output."""
    if "long_name" in variable.attrs:
        found = re.fullmatch(r"\w+\((.*)\)", variable.attrs.get("formula", ""))
    else:  # xarray has dropped the attributes
        found = re.fullmatch("(.+)_(?:min|max|mean|std)", str(variable.name))
    return found[1] if found else None


def state_and_observables(data: xr.Dataset, outputs: Sequence[str]) -> tuple[list[str], list[str]]:
    """`energy` stands between them in every result."""
    names = [n for n in outputs if n not in ("t", "energy_error") and not recorded(data[n])]
    names = [name for name in names if not is_of_events(data[name])]
    end = names.index("energy") if "energy" in names else len(names)
    return names[:end], names[end + 1 :]


def ranked(result: Result) -> list[str]:
    """The state and observables, the most telling first. Momenta mostly repeat the inputs."""
    state, observables = state_and_observables(result.members, result.outputs)
    momenta = [n for n in observables if n in MOMENTA]
    place = [name for name in ("x", "y", "z") if name in state]
    turning = [name for name in state if name.startswith("omega_")]
    others = [name for name in observables if name not in momenta]
    counts = [name for name in result.outputs if counted_event(result.members[name])]
    # The count of an event that stops a member only repeats `stopped_by`.
    counts = [name for name in counts if not result.flags or (result.valid(name) > 1).any()]
    return list(dict.fromkeys([*place, *others, *counts, *turning, *state, *momenta]))


def has_energy(columns: Mapping[str, Array] | xr.Dataset) -> bool:
    """A model of states alone has none, and its columns for it hold 0."""
    found = [columns[name] for name in ("energy", "energy_error") if name in columns]
    return len(found) < 2 or any(np.nan_to_num(column).any() for column in found)


def varies(result: Result, name: str, alone: bool = False) -> bool:
    """Judged beside all of its unit, since z at a landing is nothing but rounding about 0."""
    values = result.valid(name)
    values = values[np.isfinite(values)]
    unit = result.members[name].attrs.get("units")
    largest = np.abs(values).max(initial=0) if alone else result.largest_by_unit[unit]
    return values.size > 0 and bool(np.ptp(values) > ROUNDING * largest)


def correlation(a: Array, b: Array) -> float:
    """Its size, or 0 if there is none to find."""
    both = np.isfinite(a) & np.isfinite(b)
    if np.count_nonzero(both) < 3:
        return 0
    with np.errstate(all="ignore"):
        return float(np.nan_to_num(abs(np.corrcoef(a[both], b[both])[0, 1])))


def exponents_and_observables(data: xr.Dataset, outputs: Sequence[str]) -> list[list[str]]:
    """Those that the user wrote, derivatives among them, and not a built-in model's own."""
    stock = (*MOMENTA, *OF_FLIGHT) if data.attrs.get("model", "top") in BUILT_IN else ()
    names = [name for name in state_and_observables(data, outputs)[1] if name not in stock]
    exponents = [name for name in names if is_exponent(data[name])]
    exponents.sort(key=lambda name: name not in ("lyapunov_1", "megno"))
    return [exponents, [name for name in names if name not in exponents]]


def shared_out(kinds: Sequence[Sequence[str]], most: int) -> list[str]:
    """The kinds take turns at the places, so that many of one do not crowd out the next."""
    turns = (name for turn in itertools.zip_longest(*kinds) for name in turn if name)
    kept = list(dict.fromkeys(turns))[:most]
    return list(dict.fromkeys(name for kind in kinds for name in kind if name in kept))


def asked_for(result: Result) -> list[str]:
    """What the study shows an interest in."""
    data, sensitivity = result.members, result.groups.get("sensitivity")
    exponents, observables = exponents_and_observables(data, result.outputs)
    kinds = [
        [str(name) for name in sensitivity["output"].values] if sensitivity else [],
        exponents,
        [name for name in result.requirements if varies(result, name, alone=True)],
        [name for name in observables if varies(result, name, alone=True)],
        [name for name in result.outputs if recorded(data[name])],
        [n for n in (*result.flags, "t") if result.counts[STOPPED] and n in result.outputs],
        [name for name in result.outputs if is_kept(data[name]) and varies(result, name)],
    ]
    return shared_out(kinds, MOST_CHOSEN)


def choose(result: Result, names: Sequence[str] | None) -> list[str]:
    """What the study asked for, and then what varies without repeating that."""
    if names is not None:
        return checked_with_checks(result, names)
    chosen = asked_for(result)
    landing = ("x", "y") if "qw" in result.outputs else ()
    for name in ranked(result):
        wanted = len(chosen) < USUAL or (name in landing and len(chosen) < MOST_CHOSEN)
        if wanted and name not in chosen and varies(result, name):
            column = result.valid(name)
            if all(correlation(column, result.valid(other)) < 0.9999 for other in chosen):
                chosen.append(name)
    if not result.outputs:
        raise InputError("the Dataset has no outputs")
    return chosen or (ranked(result) or result.outputs)[:USUAL]


def choose_with_error(result: Result, names: Sequence[str] | None) -> list[str]:
    """Over a grid, the error in energy shows where the step is strained."""
    chosen = choose(result, names)
    unasked = names is None and "energy_error" in result.outputs and "energy_error" not in chosen
    if unasked and has_energy(result.subsample):
        chosen.append("energy_error")
    return chosen + unasked_checks(result, names)
