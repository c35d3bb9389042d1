"""Units as pictures show them."""

import re


def unit_text(unit: str) -> str:
    """Nothing for a pure number, and squares and cubes raised."""
    raised = re.sub(r"\^([23])(?![\d.])", lambda power: "²³"[int(power[1]) - 2], unit)
    return "" if unit == "1" else raised
