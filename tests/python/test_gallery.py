"""The gallery's commands, on a few members, and what its text says of their results."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

import teetotum
from teetotum.pictures import main
from teetotum.pictures.choice import choose
from teetotum.pictures.result import Result

ROOT = Path(__file__).resolve().parents[2]
# Every run compiles rk8 for its estimate of error, so running by it saves a kernel.
RK8 = "method=rk8"
ENTRIES = {
    name: (result, plot)
    for name, result, plot in re.findall(
        r"^teetotum run examples/(\w+)\.yaml -o (\S+)\nteetotum plot (.+)$",
        (ROOT / "docs" / "gallery.md").read_text(),
        re.MULTILINE,
    )
}


@pytest.fixture
def entry(command, tmp_path, monkeypatch):
    """Runs and draws an entry with some settings, and gives its result."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("teetotum.pictures.command.DOTS_PER_INCH", 40)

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
    magnet = entry("magnetic_basins", RK8, "x_0=[-0.5, 1]", "y_0=[-0.8, -0.1, 0.1, 0.8]").magnet
    np.testing.assert_array_equal([magnet[1, 1:3], magnet[0, [0, 3]]], [[1, 1], [3, 2]])


def test_henon_heiles_chaos(entry):
    result = entry("henon_heiles_chaos", RK8, "y_0=[-0.15, 0.15]", "y_dot_0=[0, 0.6]", status=3)
    sea, island = result.megno.sel(y_dot_0=0)
    assert sea > 8 and island == pytest.approx(2, abs=0.5)
    y, speed = result.y_0, result.x_dot_0.sel(y_dot_0=0)
    np.testing.assert_allclose(speed**2 / 2 + y**2 / 2 - y**3 / 3, 1 / 8, rtol=1e-14)
    assert (result.status.sel(y_dot_0=0.6) == 2).all()
    assert choose(Result(result), None)[:2] == ["lyapunov_1", "megno"]


def test_duffing(entry):
    result = entry("duffing", RK8, "w=[1.32, 1.25, 1.222, 1.05]", "x_0=1")
    x = teetotum.open(result, "events/strobe").x.values
    assert [len(np.unique(row.round(3))) for row in x[:3]] == [1, 2, 4]
    assert len(np.unique(x[3].round(6))) == 100


def test_mathieu(entry):
    """At q = 1 the tongues' edges are the characteristic values a0, b1, a1, b2 and a2."""
    edges = [-0.455138604107, -0.110248816992, 1.859108072514, 3.917024772998, 4.371300982735]
    result = entry("mathieu", RK8, "q=[1, 10]", f"a={[*edges, 1, 3]}")
    traces = [2, -2, -2, 2, 2, -4.396667734799, 1.026621086290]
    np.testing.assert_allclose(2 * result.dx_dx_0.sel(q=1), traces, atol=1e-7)
    np.testing.assert_allclose(result.dx_dot_dx_dot_0, result.dx_dx_0, atol=1e-9)


def test_fput(entry):
    """The reference is from heyoka and DOP853."""
    assert entry("fput", "duration=1000").q16 == pytest.approx(0.399936006901, abs=1e-9)


def test_outer_solar_system(entry):
    """Jupiter's year is 4,333 days, after which it is back where it started."""
    end = entry("outer_solar_system", "duration=4333")
    np.testing.assert_allclose([end.x2 - end.x1, end.y2 - end.y1], [-3.502, -3.817], atol=0.03)


def test_heavy_top_chaos(entry):
    tops = entry("heavy_top_chaos", RK8, "Iyy=[2, 3]", "theta_0=1", "omega_z_0=[0.5, 2]").lyapunov_1
    assert tops.sel(Iyy=3, omega_z_0=0.5) > 0.1 and (tops < 0.03).sum() == 3
