"""What a column is. A study may use any name for its own, so they are told by their attributes."""

import re

import xarray as xr


def flag_names(variable: xr.DataArray) -> list[str]:
    """What each code of a flag such as `stopped_by` stands for. Any other column has none."""
    return str(variable.attrs.get("flag_meanings", "")).split()


def _event_in(pattern: str, variable: xr.DataArray) -> str | None:
    found = re.fullmatch(pattern, str(variable.attrs.get("long_name", "")))
    return found[1] if found else None


def counted_event(variable: xr.DataArray) -> str | None:
    """The event, if this is its NAME_count."""
    return _event_in(r"how often (\S+) has fired", variable)


def awaited_event(variable: xr.DataArray) -> str | None:
    """The event, if this is its time or a quantity that it keeps. Both are NaN until it fires."""
    return _event_in(r"(?:.+ )?when (\S+) last fired", variable)


def is_kept(variable: xr.DataArray) -> bool:
    return _event_in(r".+ when (\S+) last fired", variable) is not None


def is_of_events(variable: xr.DataArray) -> bool:
    return bool(flag_names(variable) or counted_event(variable) or awaited_event(variable))


def is_first_order(variable: xr.DataArray) -> bool:
    """One of a model's `states`, as against a coordinate or a rate."""
    return variable.attrs.get("long_name") == "state"


def is_exponent(variable: xr.DataArray) -> bool:
    """What `lyapunov` adds."""
    named = re.fullmatch(r"lyapunov_\d+|megno", str(variable.name))
    return bool(named) and variable.attrs.get("long_name") not in ("observable", "state")


def is_derivative(variable: xr.DataArray) -> bool:
    return str(variable.attrs.get("long_name", "")).startswith("derivative of ")
