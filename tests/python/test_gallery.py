"""The gallery's commands, on a few members, and what its text says of their results."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import teetotum
from teetotum.pictures import main

ROOT = Path(__file__).resolve().parents[2]
ENTRIES = {
    name: (result, plot)
    for name, result, plot in re.findall(
        r"^teetotum run examples/(\w+)\.yaml -o (\S+)\nteetotum plot (.+)$",
        (ROOT / "docs" / "gallery.md").read_text(),
        re.MULTILINE,
    )
}


@pytest.fixture
def entry(command, program, tmp_path, monkeypatch):
    """Runs and draws an entry with some settings, and gives its result."""
    monkeypatch.chdir(tmp_path)
    if (quick := program.parent / "tests" / "quick_cc").exists():
        monkeypatch.setenv("TEETOTUM_CC", str(quick))

    def run(name, *settings, status=0):
        study, (result, plot) = ROOT / "examples" / f"{name}.yaml", ENTRIES[name]
        assert f"teetotum plot {plot}\n" in study.read_text()
        command("run", study, "-o", result, *(f"--set={s}" for s in settings), status=status)
        assert main(shlex.split(plot)) == 0
        return teetotum.open(result)

    return run


def test_every_entry_has_a_test():
    assert ENTRIES and [name for name in ENTRIES if f"test_{name}" not in globals()] == []


def test_magnetic_basins(entry):
    magnet = entry("magnetic_basins", "x_0=[-0.5, 1]", "y_0=[-0.8, -0.1, 0.1, 0.8]").magnet
    np.testing.assert_array_equal([magnet[1, 1:3], magnet[0, [0, 3]]], [[1, 1], [3, 2]])
