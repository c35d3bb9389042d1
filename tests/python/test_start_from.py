"""A run that goes on from an earlier result."""

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

import teetotum

pytestmark = pytest.mark.filterwarnings("ignore::teetotum.FailureWarning")

# Its drive is switched on by an event, and another samples it into a state.
DUFFING = {
    "model": {
        "coordinates": ["x"],
        "parameters": {"w": 1, "c": 0.1},
        "states": {"held": {"start": 0}},
        "lagrangian": "x'^2/2 - x^4/4 + if(on_count > 0, 0.3, 0)*x*cos(w*t)",
        "forces": {"x": "-c*x' - 0.1*held"},
        "events": {
            "on": {"when": "x < 0", "once": True, "keep": ["x_dot"]},
            "sample": {"every": 0.7, "set": {"held": "x"}},
        },
    },
    "method": "gauss4",
    "step": 0.005,
}
GRID = {"values": {"w": [0.8, 1.3], "x_0": [0.2, 1, 1.5], "c": "0.1*w"}}
SPRING = {"model": "oscillator", "method": "midpoint", "step": 0.01, "duration": 1}


def run(study, path=None, **keys):
    return teetotum.run(study | keys, output=path)


def assert_alike(result, wanted, names, tolerance):
    for name in names:
        assert result[name].shape == wanted[name].shape
        assert_allclose(result[name].values, wanted[name].values, atol=tolerance, err_msg=name)


@pytest.mark.parametrize("first", [3.5, "3/w"])
def test_a_driven_run_with_events_goes_on_as_if_unbroken(first, tmp_path):
    a, b, c = (tmp_path / f"{name}.nc" for name in "abc")
    unbroken = run(DUFFING | GRID, duration=f"{first} + 9")
    broken = run(DUFFING | GRID, a, duration=first)
    assert set(broken.on_count.values.flat) == {0, 1}
    run(DUFFING | GRID, b, duration=4, start_from=a)
    a.unlink()
    result = run(DUFFING, c, duration=5, start_from=b)
    b.unlink()
    assert result.x.dims == ("w", "earlier_x_0")
    names = ["c", "t", "x", "x_dot", "held", "on_count", "on_t", "on_x_dot", "sample_count"]
    assert_alike(result, unbroken, [*names, "sample_t"], 1e-9)
    assert teetotum.replay(c, member=4, every=1).x[-1] == result.x[1, 1]


TURNING = {
    "body": {"motion": "free", "mass": 1, "inertia": [1, 2, 2.5]},
    "frame": {"rotation": [0.1, 0, 0.5]},
    "loads": [{"force": "world(cos(t), 0, -1)", "at": "body(0, 0.2, 0)"}],
    "start": {"x": 1, "vy": 2, "omega_x": 1, "omega_z": 3, "pitch": 0.4},
}


@pytest.mark.parametrize(
    ("model", "method", "state"),
    [
        ("top", "midpoint", ["phi", "theta", "psi", "phi_dot", "theta_dot", "psi_dot"]),
        (TURNING, "lie2", ["qw", "qx", "qy", "qz", "omega_x", "omega_y", "x", "y", "vx", "vz"]),
    ],
)
def test_a_symmetric_method_goes_on_and_comes_back_to_rounding(model, method, state, tmp_path):
    study = {"model": model, "method": method, "step": 0.01}
    run(study, tmp_path / "a.nc", duration=2)
    unbroken = run(study, duration=5)
    assert_alike(run(study, duration=3, start_from=tmp_path / "a.nc"), unbroken, state, 1e-11)
    back = run(study, duration=-2, start_from=tmp_path / "a.nc")
    start = teetotum.replay(tmp_path / "a.nc", member=0, every=2).isel(time=0)
    assert_alike(back, start, ["t", *state], 1e-11)


def test_a_refraction_is_undone_backward(tmp_path):
    model = {"coordinates": ["x"], "lagrangian": "x'^2/2 - if(x > 1, 1, 0)"}
    study = {"model": model, "step": 0.1}
    there = run(study, tmp_path / "a.nc", duration=3, values={"x_dot_0": [1, 2]})
    assert_allclose(there.x_dot, [-1, np.sqrt(2)], atol=1e-12)
    back = run(study, duration=-3, start_from=tmp_path / "a.nc")
    assert_allclose(back.x_dot, [1, 2], atol=1e-12)
    assert_allclose(back.x, 0, atol=1e-12)


def test_rows_labels_draws_and_shards_carry_over(tmp_path, command, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rows.csv").write_text("label,w\nslow,1\nlost,nan\nfast,3\n")
    (tmp_path / "s.yaml").write_text(
        "model: oscillator\nstep: 0.01\nduration: 1\ntable: rows.csv\nsamples: 1500\n"
        "values: {c: [0, 0.5], gain: 2, k: gain*w^2, m: {uniform: [1, 2]},"
        " x_0: {normal: [1, 0.1]}}\n"
    )
    unbroken = teetotum.run("s.yaml", set={"duration": 2})
    teetotum.run("s.yaml", output="a.nc")
    for shard in range(2):
        command(
            "run",
            "s.yaml",
            "--set",
            "start_from=a.nc",
            "--shard",
            f"{shard}/2",
            "-o",
            f"{shard}.nc",
            status=3,
        )
    command("merge", "0.nc", "1.nc", "-o", "b.nc", status=3)
    third = teetotum.run("s.yaml", set={"start_from": "b.nc"})
    assert_alike(third, teetotum.run("s.yaml", set={"duration": 3}), ["k", "x", "x_dot"], 1e-12)
    result = teetotum.open("b.nc")
    assert result.label.values.tolist() == ["slow", "lost", "fast"]
    assert_alike(result, unbroken, ["status", "k", "x", "x_dot"], 1e-12)
    assert_array_equal(*xr.broadcast(result.m, unbroken.m.expand_dims(c=2, row=3)))
    assert teetotum.replay("b.nc", member=8999, every=1).label == "fast"


def test_a_fixed_value_may_change_or_be_swept(tmp_path):
    run(SPRING, tmp_path / "a.nc", values={"x_0": [1, 2], "m": 4})
    study = SPRING | {"start_from": tmp_path / "a.nc"}
    result = run(study, values={"k": [0, 1], "x_dot_0": 0})
    assert result.x.dims == ("k", "earlier_x_0")
    assert (result.t == 2).all()
    assert_allclose(
        result.x, [[c, 2 * c] for c in (np.cos(0.5) - np.sin(0.5) / 2, np.cos(1))], atol=1e-5
    )


@pytest.mark.parametrize(
    "keys",
    [
        {"values": {"x_0": 1, "x_dot_0": [0.5, 0.6]}, "start_time": 2},
        {"values": {"a": [1, 2], "x_0": "a", "k": "x_0^2", "c": "k/10"}, "start_time": "a"},
        {"values": {"x_0": 2, "k": "x_0^2"}},
        {"model": TURNING, "method": "lie2", "values": {"attitude_0": "uniform"}, "samples": 2},
    ],
)
def test_one_study_continues_itself_again_and_again(keys, tmp_path):
    result = run(SPRING | keys, tmp_path / "0.nc")
    for leg in range(3):
        result = run(SPRING | keys, tmp_path / f"{leg + 1}.nc", start_from=tmp_path / f"{leg}.nc")
    assert_alike(result, run(SPRING | keys, duration=4), ["t", "energy"], 1e-9)
    with pytest.raises(teetotum.InputError, match="x_0 is given twice"):
        run(SPRING | keys, start_from=tmp_path / "3.nc", values={"x_0": 3})


PERIODIC = {
    "coordinates": ["x"],
    "parameters": {"period": 2, "k": "(2*pi/period)^2"},
    "lagrangian": "x'^2/2 - k*x^2/2",
}


@pytest.mark.parametrize(
    "keys", [{"model": PERIODIC}, {"values": {"period": 2, "k": "(2*pi/period)^2"}}]
)
def test_a_derived_value_follows_what_it_uses(keys, tmp_path):
    values = keys.get("values", {}) | {"x_0": 1}
    run(SPRING | keys, tmp_path / "a.nc", values=values, step=1e-4)
    study = SPRING | keys | {"start_from": tmp_path / "a.nc", "step": 1e-4}
    result = run(study, tmp_path / "b.nc", values={"period": [2, 4]})
    assert_allclose(result.x, [1, 0], atol=1e-6)
    assert teetotum.replay(tmp_path / "b.nc", member=1, every=1).x[-1] == result.x[1]
    if "values" in keys:
        result = run(study, values={"period": 4}, derivatives={"of": ["x"], "by": ["period"]})
        assert float(result.dx_dperiod) == pytest.approx(-np.pi / 8, abs=1e-6)


@pytest.mark.parametrize("leg", ["a.nc", "b.nc"])
def test_what_a_frozen_value_used_cannot_change(leg, tmp_path):
    values = {"w": 1, "g": "2*w", "k": "g*x_0", "x_0": [1, 2], "a": 1, "x_dot_0": "a"}
    run(SPRING, tmp_path / "a.nc", values=values)
    run(SPRING, tmp_path / "b.nc", start_from=tmp_path / "a.nc")
    study = SPRING | {"start_from": tmp_path / leg}
    for name in ("w", "g", "a"):
        with pytest.raises(teetotum.InputError, match=f"{name} cannot change under start_from"):
            run(study, values={name: 3})
    for name in ("w", "earlier_x_0"):
        with pytest.raises(teetotum.InputError, match=f"no derivatives by {name}"):
            run(study, derivatives={"by": [name]})


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"values": {"x_0": 3}}, "x_0 is given twice: here, and by start_from"),
        ({"values": {"k": 3}}, "k is given twice"),
        ({"values": {"m": np.ones(2)}}, "cannot also have a table or arrays"),
        ({"start_time": 0}, "start_time is given twice"),
        ({"samples": 5}, "has 2 samples already"),
        ({"model": "top"}, "has no column 'phi' to start from"),
        ({"model": {"coordinates": ["x"], "lagrangian": "x'^2 - x_0*x"}}, "use a start value"),
        ({"events": {"e": {"when": "x < 0", "delay": 1}}}, "cannot continue the event 'e'"),
        ({"stop": "x < -x_0/2"}, "meaning of stop"),
        ({"duration": "x_0"}, "meaning of the duration"),
        ({"values": {"c": "x_0"}}, "meaning of c,"),
        ({"events": {"f": {"when": "x < x_0"}}}, "meaning of the event 'f'"),
        ({"events": {"f": {"when": "x < 0", "set": {"x": "x_0"}}}}, "meaning of the event"),
        ({"events": {"f": {"every": "x_0"}}}, "meaning of the event"),
        ({"events": {"f": {"every": 1, "delay": "x_0"}}}, "meaning of the event"),
        ({"start_from": "absent.nc"}, "absent.nc: cannot open it"),
        ({"start_from": __file__}, "not a netCDF-4 file"),
    ],
)
def test_refusals(keys, words, tmp_path):
    events = {"e": {"when": "x < 0", "delay": 1}}
    run(SPRING, tmp_path / "a.nc", values={"k": [1, 2]}, samples=2, events=events)
    with pytest.raises(teetotum.InputError, match=words):
        run(SPRING | {"start_from": tmp_path / "a.nc"} | keys)
