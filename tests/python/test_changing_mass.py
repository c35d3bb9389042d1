"""Bodies whose mass and inertia change, and one that carries wheels."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp
from scipy.spatial.transform import Rotation

import teetotum

pytestmark = pytest.mark.filterwarnings("ignore::teetotum.FailureWarning")

SHAPE = {"A": 1500, "B": 3000, "C": 3500, "loss": 1, "motor": 0}
ROCKET = {
    "body": {
        "motion": "free",
        "mass": "m",
        "inertia": [["A + loss*m/2", "P", 0], ["P", "B - loss*50*burnt", 0], [0, 0, "C"]],
    },
    "parameters": {"flow": 10, "burn": 60, "thrust": 25000, "arm": 0, "skew": 0} | SHAPE,
    "states": {
        "fuel": {"start": 600, "rate": "if(t < burn, -flow, 0)"},
        "spin": {"rate": "motor"},
        "angle": {"rate": "spin - omega_z"},
    },
    "define": {"m": "400 + fuel", "burnt": "min(t, burn)/10", "P": "skew*t"},
    "loads": [
        {"force": "if(t < burn, body(0, 0, thrust), 0)", "at": "body(arm, 0, 0)"},
        {"force": "world(0, 0, -9.81*m)"},
        {"torque": "-body(0, 0, motor) - cross(omega, body(0, 0, spin))"},
    ],
}
TUMBLING = {"arm": 0.02, "skew": 100, "burn": 1.234, "omega_x_0": 1, "omega_z_0": 2, "vz_0": 50}
STATE = ["qw", "qx", "qy", "qz", "omega_x", "omega_y", "omega_z", "x", "y", "z", "vx", "vy", "vz"]


@pytest.fixture
def fly():
    """A prepared study estimates no error, so it has only one kernel to compile."""
    study = {"model": ROCKET, "method": "lie4", "step": "h", "duration": "span"}
    study["derivatives"] = {"of": ["omega_x", "vz"], "by": ["fuel_0"]}
    usual = dict.fromkeys([*TUMBLING, "spin_0"], 0) | SHAPE
    usual |= {"h": 0.25, "span": 2, "burn": 60, "fuel_0": 600}
    with teetotum.prepare(study, usual) as prepared:
        yield prepared.run


def test_a_rocket_follows_tsiolkovsky(fly):
    speed, height = 2500 * np.log(2.5) - 60 * 9.81, 2500 * (60 - 40 * np.log(2.5)) - 1800 * 9.81
    result = fly(span=[60, 60 + speed / 9.81])
    assert_allclose(result.vz, [speed, 0], rtol=0, atol=1e-7)
    assert_allclose(result.z, [height, height + speed**2 / (2 * 9.81)], rtol=1e-10)
    assert_allclose(result.dvz_dfuel_0, 2500 * (1 / 1000 - 1 / 400), rtol=1e-9)


def test_a_mass_that_runs_out_flags_its_member(fly):
    ok, invalid, diverged = 0, 2, 3
    result = fly(span=150, burn=[60, 200, 60], fuel_0=[600, 601, -400])
    assert result.status.tolist() == [ok, diverged, invalid]
    assert result.t[1] == 100


def tumble(t, state, burning):
    q, omega, fuel = state[:4], state[4:7], state[13]
    m, burnt, thrust = 400 + fuel, (t if burning else 1.234) / 10, [0, 0, 25000 * burning]
    inertia = np.array([[1500 + m / 2, 100 * t, 0], [100 * t, 3000 - 50 * burnt, 0], [0, 0, 3500]])
    torque = np.cross([0.02, 0, 0], thrust) - np.cross(omega, inertia @ omega)
    turning = [-q[1:] @ omega / 2, *(q[0] * omega + np.cross(q[1:], omega)) / 2]
    push = Rotation.from_quat(np.roll(q, -1)).apply(thrust) / m - [0, 0, 9.81]
    return [*turning, *np.linalg.solve(inertia, torque), *state[10:13], *push, -10 * burning]


def test_a_tumbling_body_keeps_its_methods_order_and_its_derivatives(fly):
    state = [1, 0, 0, 0, 1, 0, 2, 0, 0, 0, 0, 0, 50, 600]
    for span, burning in [((0, 1.234), 1), ((1.234, 2), 0)]:
        state = solve_ivp(tumble, span, state, "DOP853", args=[burning], rtol=1e-12, atol=1e-12).y
        state = state[:, -1]
    values = TUMBLING | {"fuel_0": [600 - 1e-3, 600, 600 + 1e-3]}
    coarse, fine = (fly(h=step, **values) for step in (0.1, 0.05))
    errors = [np.abs([run[name][1] for name in STATE] - state[:13]).max() for run in (coarse, fine)]
    assert errors[1] < 1e-4 and 3.8 < np.log2(errors[0] / errors[1]) < 4.2
    assert 3.8 < np.log2(coarse.energy_error[1] / fine.energy_error[1]) < 4.2
    for name in ("omega_x", "vz"):
        slope = (coarse[name][2] - coarse[name][0]) / 2e-3
        assert_allclose(coarse[f"d{name}_dfuel_0"][1], slope, rtol=1e-7)


@pytest.mark.parametrize(
    ("body", "method", "message"),
    [
        ({"mass": "2 - z"}, "lie2", "not the body's own motion"),
        ({"inertia": [1, 1, "1 + omega_x"]}, "lie2", "not the body's own motion"),
        ({"inertia": [[1, "t", 0], [0, 1, 0], [0, 0, 1]]}, "lie2", "must stay symmetric"),
        ({"inertia": [1, 1, "3 - t"]}, "lie2", "no body has this inertia"),
        ({"mass": "t - 1"}, "lie2", "must be positive, but is -1"),
        ({"mass": "2 - t"}, "split4", "mass or inertia of the study's model changes; use lie4"),
    ],
)
def test_refusals(body, method, message):
    model = {"body": {"motion": "free", "mass": 1, "inertia": [1, 1, 1]} | body}
    with pytest.raises(teetotum.InputError, match=message):
        teetotum.run({"model": model, "method": method, "step": 0.1, "duration": 1})


def test_a_dual_spin_satellite(fly):
    """Its wheel has unit inertia, and starts at rest on the body."""
    satellite = {"A": 10, "B": 10, "C": 6, "loss": 0, "motor": 0.2, "spin_0": 1, "burn": -1}
    result = fly(span=20, h=0.01, omega_x_0=0.1, omega_z_0=1, **satellite)
    across = 0.1 * np.exp(1j * (20**2 / 60 - 0.3 * 20))
    found = [result.omega_x, result.omega_y, result.omega_z, result.spin - result.omega_z]
    assert_allclose(found, [across.real, across.imag, 1 / 3, 14 / 3], rtol=1e-8)
    assert_allclose(result.angle, 140 / 3, rtol=1e-8)
