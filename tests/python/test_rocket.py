"""The built-in rocket, as a model that others include."""

import numpy as np
from numpy.testing import assert_allclose
from scipy.integrate import solve_ivp

import teetotum

MOTOR = [[0, 0], [0.5, 1000], [2, 1000], [2.5, 0]]


def ascent(t, state):
    """Straight up, with the default airframe, this motor and a constant drag coefficient."""
    z, speed, m = state
    temperature = 288.15 - 0.0065 * 6356766 * z / (6356766 + z)
    density = 101325 * (temperature / 288.15) ** 5.255876 / (287.0531 * temperature)
    thrust = np.interp(t, *np.transpose(MOTOR))
    drag = density * np.pi * 0.1**2 / 8 * 0.5 * speed**2
    rising = (thrust - drag) / m - 9.80665 * (6371000 / (6371000 + z)) ** 2
    return [speed, rising if z > 0.001 else max(rising, 0), -1.4 * thrust / 2000]


def test_a_flight_with_ones_own_motor_and_drag(tmp_path):
    curves = {"thrust": {"points": MOTOR}, "cd": {"points": [[0, 0.5], [1, 0.5]]}}
    model = {"include": "rocket", "curves": curves, "parameters": {"impulse": 2000}}
    model["define"] = {"gusts": 0}  # which would double the time to compile
    model["observe"] = {"knots": "airspeed*3600/1852"}
    table = tmp_path / "rows.csv"
    table.write_text("rail_elevation (deg),wind_x\n90,0\n90,3\n80,0\n")
    study = {"model": model, "method": "rk8", "tolerance": {"apogee_z": 0.001}, "duration": 300}
    study |= {"values": {"latitude": "90 deg", "rail_azimuth": 1}, "table": str(table)}
    result = teetotum.run(study)
    wrong = teetotum.run(study | {"values": {"impulse": 1000}}).squeeze()
    assert (wrong.impulse_exceeded_count == 1).all()
    assert_allclose(wrong.t, 0.5 + (1010 - 250) / 1000, atol=1e-3)
    replayed, result = teetotum.replay(result, member=1), result.squeeze()
    assert replayed.x[-1] == result.x[1]

    def top(t, state):
        return state[1] if t > 1 else 1

    top.terminal = True
    wanted = solve_ivp(ascent, (0, 30), [0, 0, 10.4], events=top, rtol=1e-9, atol=1e-9)
    assert_allclose([result.apogee_t[0], result.apogee_z[0]], [wanted.t[-1], wanted.y[0, -1]], 1e-5)
    assert_allclose(result.propellant, 0, atol=1e-3)
    assert_allclose(result.drogue_t - result.apogee_t, 1, rtol=1e-12)
    assert_allclose(result.vz, -np.sqrt(2 * 9 * 9.80665 / (1.225 * 4)), rtol=1e-3)
    assert_allclose(result.knots, result.airspeed * 3600 / 1852)
    assert result.apogee_z[1] < result.apogee_z[0] - 1 and result.x[1] > 100
    assert_allclose(np.arctan2(result.x[2], result.y[2]), 1, atol=0.01)
    assert np.hypot(result.x[0], result.y[0]) < 1e-6


def test_it_is_listed_and_keeps_its_units_when_included(command, tmp_path):
    assert "\nrocket " in command("models")
    (path := tmp_path / "mine.yaml").write_text("include: rocket\nparameters: {diameter: 0.25}")
    lines = [line.split()[:3] for line in command("models", path).splitlines()]
    assert ["diameter", "m", "0.25"] in lines
