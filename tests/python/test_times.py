"""Members' own durations and steps, start times, backward runs and discards."""

import csv

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

import teetotum

pytestmark = pytest.mark.filterwarnings("ignore::teetotum.FailureWarning")

# With x = cos(w t) from t = 0.
SPRINGS = {"model": "oscillator", "values": {"w": [1.0, 2.5, 7.0], "k": "w^2"}}
W = np.array(SPRINGS["values"]["w"])
EQUAL = {"method": "gauss8", "step": 0.02}
PLANS = [EQUAL, {"step": {"local_tolerance": 1e-12}}, {"tolerance": 1e-10}]
# With x = cos(2 t) + t cos(t) from any start on it.
DRIVEN = {
    "coordinates": ["x"],
    "parameters": {"t0": 0},
    "lagrangian": "x'^2/2 - 2*x^2 + x*(3*t*cos(t) - 2*sin(t))",
    "start": {"x": "cos(2*t0) + t0*cos(t0)", "x_dot": "-2*sin(2*t0) + cos(t0) - t0*sin(t0)"},
}


def driven(t):
    return np.cos(2 * t) + t * np.cos(t)


def group(path, name):
    return xr.load_dataset(path, group=name)


@pytest.mark.parametrize("plan", [*PLANS, {"method": "gauss8", "step": "duration/200"}])
def test_each_member_runs_for_its_own_duration(plan):
    result = teetotum.run(SPRINGS | plan | {"duration": "2.3*2*pi/w"})
    assert_allclose(result.t, 2.3 * 2 * np.pi / W, rtol=1e-15)
    assert_allclose(result.x, np.cos(2.3 * 2 * np.pi), atol=1e-9)
    for member in range(3):
        assert teetotum.replay(result, member=member).x[-1] == result.x[member]


@pytest.mark.parametrize("backend", ["cpu", "opencl"])
def test_a_member_has_the_bits_of_a_study_of_its_own(backend, command):
    if backend == "opencl" and "--backend opencl --device" not in command("devices"):
        pytest.skip("no OpenCL")
    watched = {"method": "midpoint", "record": ["max(x_dot)", "mean(x)"], "stop": "t > 9"}
    own = {"duration": "T", "step": "h", "model": "oscillator"}
    values = {"T": [-3.0, 0.7, 11.0], "h": [0.001, 0.03]}
    together = teetotum.run(own | watched | {"values": values}, backend=backend)
    for duration in values["T"]:
        for step in values["h"]:
            alone = teetotum.run(own | watched | {"duration": duration, "step": step})
            for name in alone.data_vars.keys() - {"member"}:
                assert together[name].sel(T=duration, h=step) == alone[name], name


def test_impossible_times_make_a_member_invalid():
    rows = {
        "T": [1, 0, np.nan, 1, 1, 1],
        "h": [0.1, 0.1, 0.1, -1, 0.1, 1e-13],
        "d": [0.5, 0, 0, 0, 1, 0],
    }
    study = {"model": "oscillator", "duration": "T", "step": "h", "discard": "d"}
    result = teetotum.run(study | {"values": {k: np.array(v, float) for k, v in rows.items()}})
    assert result.status.values.tolist() == [0, 2, 2, 2, 2, 2]


def test_the_error_is_estimated_for_each_members_own_steps():
    result = teetotum.run(SPRINGS | {"duration": "10/w^2", "step": 0.01, "verify": "each"})
    error = np.hypot(result.x - np.cos(10 / W), result.x_dot / W + np.sin(10 / W))
    assert_allclose(result.estimated_error, error, rtol=0.5)


@pytest.mark.parametrize("plan", PLANS[:2])
def test_a_driven_motion_starts_at_any_time_and_runs_either_way(plan):
    values = {"t0": [-3.0, 0, 40.0], "T": [-5.0, 5.0]}
    result = teetotum.run(
        plan
        | {"model": DRIVEN, "values": values, "start_time": "t0", "duration": "T"}
        | {"record": {"when": "mean(t)", "last": "max(t)"}}
        | {
            "events": {
                "tick": {"every": 2, "keep": ["x"]},
                "late": {"when": "abs(t - t0) > 1", "delay": 0.5},
            }
        }
    )
    start, end = result.t0, result.t0 + result["T"]
    assert_array_equal(result.t, end)
    assert_allclose(result.x, driven(end), atol=1e-8)
    assert_allclose(result["when"], (start + end) / 2, atol=1e-10)
    assert_allclose(result["last"], np.maximum(start, end), atol=1e-12)
    assert result.tick_t.values.tolist() == [[-8, 2], [-4, 4], [36, 44]]
    assert result.tick_count.values.tolist() == [[3, 3], [2, 2], [2, 2]]
    assert_allclose(result.tick_x, driven(result.tick_t), atol=1e-8)
    assert_allclose(result.late_t, start + 1.5 * np.sign(result["T"]), atol=1e-10)


LAGRANGIAN = ["midpoint", "trapezoid", "gauss4", "gauss6", "gauss8", "rk8"]
SPLITTINGS = ["split2", "split4", "split6", "split8"]


@pytest.mark.parametrize(
    ("model", "method", "rates"),
    [("oscillator", m, {"x_dot": 0.5}) for m in LAGRANGIAN]
    + [
        ("top", m, {"phi_dot": 0.3, "theta_dot": 0.2, "psi_dot": 5})
        for m in ["midpoint", *SPLITTINGS]
    ]
    + [
        ("rigid_body", m, {"omega_x": 1, "omega_y": 0.4, "omega_z": -2})
        for m in ["lie2", "lie6", "split4", "rk8"]
    ],
)
def test_backward_is_forward_with_the_velocities_reversed(model, method, rates):
    place = {"oscillator": "x", "top": "theta", "rigid_body": "qx"}[model]
    level = {"oscillator": 0.2, "top": 0.75, "rigid_body": 0.1}[model]
    study = {"model": model, "method": method, "step": 0.02, "discard": 0.31}
    study |= {"record": [f"{kind}({place})" for kind in ("min", "mean", "std")]}
    study |= {"events": {"up": {"when": f"{place} > {level}"}}}
    if method == "rk8":
        study["step"] = {"local_tolerance": 1e-10}
    values = {"way": [1, -1]} | {f"{name}_0": f"{value}*way" for name, value in rates.items()}
    result = teetotum.run(study | {"values": values, "duration": "9*way"})
    forward, backward = result.sel(way=1), result.sel(way=-1)
    assert forward.up_count > 0
    assert (result.status == 0).all()
    for name in (place, f"{place}_min", f"{place}_mean", f"{place}_std", "up_count"):
        assert_allclose(backward[name], forward[name], atol=1e-10, err_msg=name)
    for name in (*rates, "t", "up_t"):
        assert_allclose(backward[name], -forward[name], atol=1e-10, err_msg=name)


@pytest.mark.parametrize("plan", PLANS)
def test_records_and_saved_firings_begin_after_the_discard(plan, tmp_path):
    """The last three quarters of a turn."""
    result = teetotum.run(
        SPRINGS
        | plan
        | {"duration": "2.75*2*pi/w", "discard": "2*2*pi/w"}
        | {
            "record": {
                "mean": "mean(x)",
                "spread": "std(w*t)",
                "first": "min(w*t)",
                "top": "max(-t*w)",
            }
        }
        | {"events": {"strobe": {"every": "pi/2/w", "save": 5}}},
        output=tmp_path / "a.nc",
    )
    assert_allclose(result["mean"], -1 / (1.5 * np.pi), atol=1e-9)
    assert_allclose(result.spread, 1.5 * np.pi / np.sqrt(12), atol=1e-9)
    assert_allclose(result["first"], 4 * np.pi, atol=1e-12)
    assert_allclose(result.top, -4 * np.pi, atol=1e-12)
    assert (result.strobe_count == 11).all()
    saved = group(tmp_path / "a.nc", "events/strobe")
    quarters = saved.t.values.reshape(3, 5) * W[:, None] / (np.pi / 2)
    assert_allclose(quarters, [[9, 10, 11, np.nan, np.nan]] * 3, atol=1e-12)


def test_a_member_that_stops_in_the_discard_has_no_records(tmp_path):
    study = SPRINGS | EQUAL | {"duration": 3, "discard": 0.5, "stop": "x < 0", "record": "max(x)"}
    result = teetotum.run(study, output=tmp_path / "a.nc")
    assert (result.status == 1).all()
    assert_allclose(result.x_max, [np.cos(0.5), np.cos(1.25), np.nan], atol=1e-10)
    assert group(tmp_path / "a.nc", "statistics").n.sel(output="x_max") == 2


def test_a_mean_rate_begins_after_the_discard():
    top = {"model": "top", "method": "split8", "step": 0.02, "start_time": 3}
    early = teetotum.run(top | {"duration": -1.5})
    whole = teetotum.run(top | {"duration": -4, "discard": 1.5, "record": "mean(phi_dot)"})
    assert_allclose(whole.phi_dot_mean, (whole.phi - early.phi) / -2.5, rtol=1e-10)


@pytest.mark.parametrize("plan", PLANS)
def test_members_are_saved_at_the_same_times_since_their_start(plan, tmp_path):
    study = SPRINGS | plan | {"duration": "-7/w", "start_time": "w", "save": {"every": 0.25}}
    teetotum.run(study, output=tmp_path / "a.nc")
    saved = group(tmp_path / "a.nc", "trajectory")
    since = np.arange(29) * 0.25
    assert_allclose(saved.time, since, atol=1e-15)
    assert_allclose(saved.t, W[:, None] - since, atol=1e-15)
    wanted = np.where(since <= 7 / W[:, None], np.cos(W[:, None] * since), np.nan)
    assert_allclose(saved.x, wanted, atol=1e-8)


def test_shared_times_are_true_times(tmp_path, command):
    study = tmp_path / "a.yaml"
    study.write_text(
        "model: oscillator\nstep: 0.1\nstart_time: 5\nduration: -1\nsave: {every: 0.5}"
    )
    assert "from t = 5 s to t = 4 s" in command("run", study, "-o", tmp_path / "a.csv")
    with (tmp_path / "a.trajectory.csv").open() as rows:
        assert [float(row["t"]) for row in csv.DictReader(rows)] == [5, 4.5, 4]
    assert teetotum.replay(study, member=0, every=0.5).time.values.tolist() == [5, 4.5, 4]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"duration": 0}, "duration must be positive, or negative to run backward, but is 0"),
        ({"duration": "x"}, "duration is fixed for a member"),
        ({"step": "-k"}, "step must be positive, but is -1"),
        ({"discard": -1}, "discard must be 0 or more"),
        ({"discard": "duration"}, "a discard of 2 leaves nothing"),
        ({"start_time": "1/c"}, "start_time must be finite"),
        ({"save": {"every": "k"}}, "all members are saved at the same times"),
    ],
)
def test_refusals(keys, words):
    with pytest.raises(teetotum.InputError, match=words):
        teetotum.run({"model": "oscillator", "duration": 2, "step": 0.1} | keys)
