"""Checks, ellipses, quantiles and binomial bounds, beside SciPy's on the same members."""

import json

import numpy as np
import pytest
from scipy import stats

import teetotum

pytestmark = pytest.mark.filterwarnings("ignore::teetotum.FailureWarning")

# A free mass, which ends at x_0 + x_dot_0.
FREE = {"model": "oscillator", "step": 0.5, "duration": 1}
VALUES = {"k": 0, "x_0": {"normal": [0, 1]}, "x_dot_0": {"exponential": 0.3}}


def exact(count, n):
    return tuple(stats.binomtest(int(count), int(n)).proportion_ci(method="exact"))


def bounds(found, low="low", high="high"):
    return pytest.approx((float(found[low]), float(found[high])), rel=1e-7, abs=1e-11)


def test_an_output_of_0_or_1_has_binomial_bounds():
    record = {"never": "max(x > 99)", "rare": "max(x > 2)", "always": "max(x < 99)"}
    result = teetotum.run(FREE | {"values": VALUES, "samples": 100, "record": record})
    found = teetotum.open(result, "statistics")
    assert 0 < result.rare.sum() < 10
    for name in record:
        assert exact(result[name].sum(), 100) == bounds(
            found.sel(output=name), "mean_low", "mean_high"
        )
    assert found.mean_interval.sel(output="never") == pytest.approx(1 - 0.025**0.01)
    assert found.mean_high.sel(output=["t", "x", "energy_error"]).isnull().all()
    assert "0.0362167" in teetotum.summary(result)


def test_a_value_that_many_members_share_is_their_quantile():
    grid = {"k": 0, "x_0": {"from": -1, "to": 2, "count": 20_000}}
    record = {"cut": "max(min(max(x, 0), sqrt(2)))", "step": "max(if(abs(x - 0.5) < 0.2, 0.3, x))"}
    result = teetotum.run(FREE | {"values": grid, "record": record})
    found = teetotum.open(result, "statistics")
    cut = found.sel(output="cut", probability=[0.001, 0.25, 0.9])
    assert list(cut.quantiles) == [0, 0, 2**0.5]
    assert cut.quantile_error[0] == 0
    assert found.quantiles.sel(output="step", probability=0.5) == 0.3


def test_an_output_that_varies_by_rounding_has_no_indices():
    values = {"attitude_0": "uniform", "omega_x_0": 1, "omega_y_0": 2}
    study = {"model": "rigid_body", "duration": 10, "values": values, "samples": 64}
    result = teetotum.run(study | {"sensitivity": ["energy", "Lz"]})
    total = teetotum.open(result, "sensitivity").total
    assert np.ptp(result.energy.values) > 0
    assert total.sel(output="energy").isnull().all()
    assert total.sel(output="Lz").sum() > 0.9


def test_checks_count_their_violators_and_find_the_cause():
    values = VALUES | {"m": {"normal": [3, 1.3]}, "limit": 2.2}  # some masses are negative
    check = {"near": "abs(x) < limit", "sure": "x < 99", "both": "near and x_dot_0 < 1"}
    result = teetotum.run(FREE | {"values": values, "samples": 3000, "check": check})
    good = result.status.values < 2
    failed, violates = np.count_nonzero(~good), good & (abs(result.x.values) >= 2.2)
    np.testing.assert_array_equal(result.near, np.where(good, ~violates, np.nan))
    np.testing.assert_array_equal(result.both[good], (~violates & (result.x_dot_0 < 1))[good])

    found = teetotum.open(result, "statistics/checks")
    near, count = found.sel(check="near"), violates.sum()
    assert failed > 0
    assert (near.violations, near.n, near.failed) == (count, 3000, failed)
    assert near.first_member == np.argmax(violates)
    assert (exact(count, 3000)[0], exact(count + failed, 3000)[1]) == bounds(near)
    assert (0, exact(failed, 3000)[1]) == bounds(found.sel(check="sure"))
    assert found.first_member.sel(check="sure") == -1
    for name in ("x_0", "x_dot_0", "m"):
        column, own = result[name].values, near.sel(input=name)
        test = stats.ks_2samp(column[violates], column[good & ~violates], method="asymp")
        assert own.distance.item() == pytest.approx(test.statistic)
        in_order = violates[good][np.argsort(column[good])]
        n, j = in_order.size, np.arange(1, in_order.size)
        terms = (n * in_order.cumsum()[:-1] - j * count) ** 2 / (j * (n - j))  # Pettitt (1976)
        assert own.anderson_darling.item() == pytest.approx(terms.sum() / count / (n - count))
        assert own.violators_mean.item() == pytest.approx(column[violates].mean())
    assert near.anderson_darling.idxmax() == "x_0"
    assert teetotum.replay(result, near.first_member.item(), every=1).near[-1] == 0


def test_a_check_of_an_event_that_never_fired_is_violated():
    events = {"out": {"when": "x > 0.5"}}
    study = FREE | {"values": {"k": 0, "x_0": 0, "x_dot_0": [0.1, 1]}, "events": events}
    check = {"soon": "out_t < 0.7", "not_late": "not (out_t > 0.7)"}
    result = teetotum.run(study | {"check": check, "verify": "each"})
    assert list(result.soon) == list(result.not_late) == [0, 1]


def test_a_summary_says_how_many_of_the_checked_had_not_stopped():
    study = FREE | {"values": {"k": 0, "x_0": 0, "x_dot_0": [0.1, 0.2, 1]}, "stop": "x > 0.5"}
    summary = teetotum.summary(teetotum.run(study | {"check": {"near": "x < 2"}}))
    assert "this counts 2 that had not stopped" in summary


def test_a_check_may_call_a_curve_and_a_derivative_is_no_share():
    model = {
        "states": {"x": {"start": 0, "rate": 1}},
        "curves": {"limit": {"points": [[0, 2], [1, 0]]}},
    }
    study = {"model": model, "values": {"x_0": {"uniform": [0, 1]}}, "samples": 20}
    study |= {"step": 1, "duration": 1}
    study |= {"check": {"under": "x < limit(x_0)"}, "derivatives": {"of": "x"}}
    result = teetotum.run(study)
    assert np.array_equal(result.under, result.x_0 < 1 / 3)
    high = teetotum.open(result, "statistics").mean_high
    assert high.sel(output="dx_dx_0").isnull()
    assert high.sel(output="under") > result.under.mean() > 0


def test_members_that_share_their_draws_are_one_trial():
    study = FREE | {"values": VALUES | {"m": [1, 2, 3]}, "samples": 200, "check": {"a": "x < 1"}}
    found = teetotum.open(teetotum.run(study), "statistics/checks").sel(check="a")
    assert exact(found.violations / 3, 200) == bounds(found)


@pytest.mark.parametrize(("samples", "error"), [(500, 1e-12), (40_000, 2e-3)])
def test_the_ellipse_and_quantiles_are_the_members_own(samples, error):
    record = {"a": "max(0*x + x_0 + 3*x_dot_0 + 50)", "b": "max(0*x - x_0^2 - x_0)"}
    asked = {"ellipse": ["a", "b"], "quantiles": [0.99865, 0.5], "record": record}
    result = teetotum.run(FREE | {"values": VALUES, "samples": samples} | asked)
    found = teetotum.open(result, "statistics/ellipse")
    points = np.array([result.a, result.b])
    offsets = points - points.mean(axis=1, keepdims=True)
    radii = np.quantile(np.hypot(*offsets), [0.5, 0.95, 0.99])
    assert found.cep.item() == pytest.approx(radii[0], rel=error)
    np.testing.assert_allclose(found.radius, radii, rtol=1e-12, atol=found.radius_error.item())
    np.testing.assert_allclose(found.centre, points.mean(axis=1))

    variances, vectors = np.linalg.eigh(np.cov(points))
    squares = stats.chi2.ppf(found.probability, 2)
    np.testing.assert_allclose(
        [found.semi_minor, found.semi_major], np.outer(variances, squares) ** 0.5
    )
    assert found.angle.item() == pytest.approx(np.arctan(vectors[1, 1] / vectors[0, 1]))
    reach = ((vectors.T @ offsets) ** 2 / variances[:, None]).sum(axis=0)
    np.testing.assert_allclose(found.inside, [(reach <= s).mean() for s in squares], atol=error)

    x = teetotum.open(result, "statistics").sel(output="x")
    assert x.sizes["probability"] == 14
    distance = abs(x.quantiles - np.quantile(result.x, x.probability.values))
    assert (distance <= x.quantile_error + 1e-14).all()


def test_threads_shards_and_the_file_give_one_summary(command, tmp_path):
    asked = {"check": {"near": "abs(x) < 3"}, "ellipse": ["a", "b"], "quantiles": [0.99865]}
    record = {"a": "max(x)", "b": "min(x)"}
    study = tmp_path / "study.yaml"
    values = VALUES | {"x_dot_0": {"normal": [0, 1]}}
    study.write_text(
        json.dumps(FREE | {"values": values, "samples": 40_000, "record": record} | asked)
    )

    def summary(*words):
        found = json.loads(command(*words, "--json"))
        return [found[key] for key in ("outputs", "probability", "checks", "ellipse")]

    alone = summary("run", study, "--threads", 1)
    near = alone[2]["near"]
    assert exact(near["violations"], near["n"]) == bounds(near)
    assert summary("run", study, "--threads", 3) == alone
    shards = [tmp_path / f"{k}.nc" for k in range(3)]
    for k, shard in enumerate(shards):
        command("run", study, "--shard", f"{k}/3", "-o", shard)
    assert summary("merge", *shards[::-1], "-o", tmp_path / "all.nc") == alone
    assert summary("show", tmp_path / "all.nc") == alone
    text = command("show", tmp_path / "all.nc")
    assert f"VIOLATED by {near['violations']} of 40000" in text
    assert "CEP" in text
    assert "99.865%" in text


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"check": "x < 1"}, "each check needs a name"),
        ({"check": {"a": "x + 1"}}, "must compare outputs or values"),
        ({"check": {"x": "x < 1"}}, "cannot name a check"),
        ({"check": {"a": "xx < 1"}}, "xx"),
        ({"check": {f"a{i}": "x < 1" for i in range(65)}}, "at most 64 checks"),
        ({"ellipse": ["x"]}, "expected two outputs"),
        ({"ellipse": ["x", "x"]}, "names x twice"),
        ({"ellipse": ["x", "x_dot"]}, "in one unit"),
        ({"quantiles": [95]}, "between 0 and 1"),
        ({"quantiles": [i / 13 for i in range(1, 13)]}, "at most 11 quantiles"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(teetotum.InputError, match=message):
        teetotum.run(FREE | keys)
