"""The library's statistics, beside NumPy's and SALib's on the same members."""

import numpy as np
import pytest
from SALib import ProblemSpec

import teetotum

FREE = {"model": "oscillator", "step": 0.5, "duration": 1, "samples": 20_000}


@pytest.mark.filterwarnings("ignore::teetotum.FailureWarning")
@pytest.mark.parametrize(
    "values",
    [
        {"x_0": {"lognormal": [0, 1]}, "m": {"normal": [3, 1]}},  # some masses are negative
        {"x_0": {"normal": [1e9, 1e-3]}, "k": 0},
    ],
)
def test_agree_with_numpy(values):
    result = teetotum.run(FREE | {"values": values})
    statistics = teetotum.open(result, "statistics")
    good = result.status.values < 2
    assert good.all() == ("m" not in values)
    x, ours = result.x.values[good], statistics.sel(output="x")
    shifted = x - x[0]  # exact near 1e9, where NumPy's own mean would lose digits

    assert (ours.n, ours["min"], ours["max"]) == (x.size, x.min(), x.max())
    assert result.x[ours.max_member.item()] == x.max()
    assert ours["mean"].item() == pytest.approx(
        x[0] + shifted.mean(), rel=0, abs=4 * np.spacing(x.max())
    )
    assert ours["std"].item() == pytest.approx(shifted.std(ddof=1), rel=1e-10, abs=0)
    covariance = np.cov(shifted, result.x_dot.values[good])[0, 1]
    assert ours.covariance.sel(other_output="x_dot").item() == pytest.approx(covariance, rel=1e-10)

    distance = abs(ours.quantiles - np.quantile(x, statistics.probability.values))
    assert (distance <= ours.quantile_error + np.spacing(x.max())).all()
    assert ours.quantile_error.max() < 0.05 * shifted.std()
    np.testing.assert_array_equal(ours.histogram, np.histogram(x, ours.edges.values)[0])


def test_a_salib_design_finds_known_indices():
    """A free mass ends at x_0 + x_dot_0, so the shares of the variance are 1/5 and 4/5."""
    design = ProblemSpec(names=["x_0", "x_dot_0"], bounds=[[0, 1], [0, 2]])
    design.sample_sobol(1024, seed=1)
    columns = dict(zip(design["names"], design.samples.T, strict=True))
    result = teetotum.run(FREE, set={"samples": 1, "k": 0, **columns})
    design.set_results(result.x.values).analyze_sobol(seed=1)
    assert design.analysis["S1"] == pytest.approx([0.2, 0.8], abs=0.01)
