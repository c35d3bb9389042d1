"""Discrete and Weibull draws, beside SciPy's distributions."""

import numpy as np
import pytest
from scipy import stats

import teetotum

FREE = {"model": "oscillator", "step": 1, "duration": 1}
DICE = {"discrete": [5, -1, 2, 9], "weights": [1, 3, 4, 0]}
COIN = {"discrete": [0, 1]}


def drawn(x_0, x_dot_0, **keys):
    return teetotum.run(FREE | {"values": {"k": 0, "x_0": x_0, "x_dot_0": x_dot_0}} | keys)


@pytest.mark.parametrize("sampler", ["random", "lhs", "sobol"])
def test_each_is_the_inverse_of_its_distribution_function(sampler):
    shares = drawn({"uniform": [0, 1]}, {"uniform": [0, 1]}, samples=512, sampler=sampler)
    result = drawn({"weibull": [1.7, 6]}, DICE, samples=512, sampler=sampler)
    np.testing.assert_allclose(result.x_0, stats.weibull_min.ppf(shares.x_0, 1.7, scale=6))
    dice = stats.rv_discrete(values=([-1, 2, 5], [3 / 8, 4 / 8, 1 / 8]))
    np.testing.assert_array_equal(result.x_dot_0, dice.ppf(shares.x_dot_0))
    assert teetotum.replay(result, 7, every=1).x[-1] == result.x[7]


@pytest.mark.parametrize(
    ("a", "b"), [({"weibull": [1.7, 6]}, DICE), (COIN, {"normal": [0, 1]}), (COIN, DICE)]
)
def test_correlations_are_as_given(a, b):
    result = drawn(a, b, samples=1 << 15, sampler="sobol", correlations=[["x_0", "x_dot_0", -0.6]])
    assert np.corrcoef(result.x_0, result.x_dot_0)[0, 1] == pytest.approx(-0.6, abs=3e-3)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ({"weibull": [0, 1]}, "the shape must be from"),
        ({"weibull": [2, -1]}, "the scale must not be negative"),
        ({"discrete": []}, "a list of 1 to 10000 values"),
        (COIN | {"weights": [1]}, "a list of 2 weights"),
        (COIN | {"weights": [1, -1]}, "must not be negative"),
        (COIN | {"weights": [0, 0]}, "are all 0"),
        (COIN, "can only be given a correlation from -0.74"),
    ],
)
def test_refusals(value, message):
    with pytest.raises(teetotum.InputError, match=message):
        drawn(value, COIN, samples=2, correlations=[["x_0", "x_dot_0", 0.9]])
