"""Values that depend on values."""

import threading

import numpy as np
import pytest
import xarray as xr
from numpy.testing import assert_allclose, assert_array_equal

import teetotum
from teetotum.explorer.solver import solve
from teetotum.explorer.source import Source
from teetotum.explorer.subject import prepare

pytestmark = pytest.mark.filterwarnings("ignore::teetotum.FailureWarning")

SPRING = {"model": "oscillator", "method": "gauss8", "step": 0.1, "duration": 1}
SHELL = {"x_dot_0": "sqrt(2*E - x_0^2)", "E": [0.5, 2], "x_0": [0, 0.5, 1.5]}
DECAY = {
    "parameters": {"rate": "1/life", "life": 2, "discard": 1},
    "define": {"half": "life*log(2)"},
    "states": {"n": {"start": "discard*life", "rate": "-rate*n"}},
}


def test_an_energy_shell_stays_a_grid():
    result = teetotum.run(SPRING | {"values": SHELL})
    assert result.x_dot_0.dims == result.x.dims == ("E", "x_0")
    assert result.x_dot_0.attrs["expression"] == SHELL["x_dot_0"]
    assert result.status.values.tolist() == [[0, 0, 2], [0, 0, 0]]
    assert_allclose(result.energy, [[0.5, 0.5, np.nan], [2, 2, 2]], rtol=1e-13)
    trajectory = teetotum.replay(result, member=4)
    assert trajectory.x_dot_0 == np.sqrt(3.75)
    assert trajectory.x[-1] == result.x[1, 1]


def test_the_error_is_estimated_on_members_that_lie_on_the_shell():
    values = SHELL | {"E": 0.5, "x_0": {"from": -100, "to": 100, "count": 10000}}
    result = teetotum.run(SPRING | {"values": values})
    assert (result.status == 0).sum() == 100
    assert result.attrs["estimated_error_tried"] >= 16


def test_a_models_defaults_follow_its_parameters_unless_they_are_given():
    study = SPRING | {"model": DECAY, "duration": "half"}
    result = teetotum.run(study | {"values": {"life": [1, 3]}})
    assert_allclose(result.rate, [1, 1 / 3], rtol=1e-15)
    assert_allclose(result.n, [0.5, 1.5], rtol=1e-13)
    assert teetotum.replay(result, member=1).n[-1] == result.n[1]
    assert_allclose(teetotum.run(study | {"values": {"rate": 1, "n_0": 8}}).n, 2, rtol=1e-13)
    assert_allclose(teetotum.run(study, set={"discard": 5}).n, 5, rtol=1e-13)  # not the key


def test_extra_values_come_from_tables_arrays_and_draws(tmp_path):
    (tmp_path / "rows.csv").write_text("level,period [ms]\n0.5,4000\n-0.5,2000\nnan,1000\n")
    study = SPRING | {"stop": "x < level", "record": {"top": "max(gain*x)"}, "samples": 2}
    values = {"k": "(2*pi/period)^2", "gain": {"uniform": [1, 2]}}
    result = teetotum.run(study | {"values": values, "table": tmp_path / "rows.csv"})
    assert result.status.values.tolist() == [[1, 1], [1, 1], [2, 2]]
    assert_allclose(result.t[:2], 2 / 3, rtol=1e-8)
    assert_allclose(result.top[0], result.gain, rtol=1e-15)
    arrays = {"level": result.level.values, "period": result.period.values}
    assert_array_equal(teetotum.run(study | {"values": values | arrays}).x, result.x)


def test_sensitivity_is_to_the_independent_values(tmp_path):
    draws = {"a": {"normal": [0, 1]}, "b": {"normal": [0, 1]}, "x_0": "a + 2*b"}
    study = SPRING | {"values": draws, "samples": 4096, "sampler": "sobol", "sensitivity": ["x"]}
    teetotum.run(study, output=tmp_path / "a.nc")
    indices = xr.load_dataset(tmp_path / "a.nc", group="sensitivity")
    assert_allclose(indices.first_order.values.ravel(), [0.2, 0.8], atol=0.01)


def test_the_explorer_has_sliders_for_the_independent_values():
    study = SPRING | {"values": SHELL | {"T": 2}, "duration": "T", "start_time": 5}
    subject = prepare(Source(study, {}), 0, {})
    assert "values.E" in subject.start
    assert not {"values.x_dot_0", "values.T"} & subject.start.keys()
    solution = solve(subject, subject.start | {"values.E": 8}, threading.Event())
    assert_allclose(solution.columns["x"][-1], 4 * np.sin(2), rtol=1e-12)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"values": {"m": "k", "k": "2*E", "E": "m"}}, "circular: m needs k needs E needs m"),
        ({"values": {"m": "m"}}, "circular: m needs m"),
        ({"model": DECAY, "values": {"life": "1/rate"}}, "circular: rate needs life needs rate"),
        (
            {"model": DECAY | {"parameters": {"rate": "life", "life": "rate", "discard": 1}}},
            "circular",
        ),
        ({"values": {"x_dot0": 1}}, "did you mean 'x_dot_0'.*no expression uses this one"),
        ({"values": {"kk": np.ones(2)}}, "did you mean 'k'.*no expression uses this one"),
        ({"values": {"k": "2*omega"}}, "unknown name 'omega'"),
        ({"values": {"k": "x"}}, "k is fixed for a member"),
        ({"values": {"x": 1}, "stop": "x > 1"}, "did you mean 'x_0'"),
        ({"values": {"m": "-k"}}, "requires m > 0"),
    ],
)
def test_refusals(keys, words):
    with pytest.raises(teetotum.InputError, match=words):
        teetotum.run(SPRING | keys)
