"""The pictures of where a tolerance is not met, and of what members cost."""

import numpy as np
import pytest
from matplotlib.colors import LogNorm
from test_pictures import DRAWS, TILTS, marks, meshes, panel, picture

import teetotum
from teetotum.pictures import maps, points
from teetotum.pictures import result as results

pytestmark = [
    pytest.mark.filterwarnings("ignore::teetotum.FailureWarning"),
    pytest.mark.filterwarnings("error::RuntimeWarning:teetotum"),
]

ERROR, COST, BOTH = "estimated error", "steps taken", ["estimated_error", "steps_tried"]
TOLERANCE = 1e-6
SPINS = {"normal": [5, 0.3]}
LAYOUTS = {
    "curve": ({"theta_0": TILTS}, {}),
    "curves": ({"theta_0": TILTS | {"count": 21}, "l": [1, 2]}, {}),
    "sampled curve": ({"theta_0": TILTS, "psi_dot_0": SPINS}, {"samples": 3}),
    "map": ({"theta_0": TILTS, "l": TILTS}, {}),
    "sampled map": ({"theta_0": TILTS, "l": TILTS, "psi_dot_0": SPINS}, {"samples": 3}),
    "slices": ({"theta_0": TILTS, "l": TILTS, "m": [1, 2]}, {}),
    "short table": ({"l": np.linspace(1, 2, 5)}, {}),
    "sampled table": ({"l": np.linspace(1, 2, 5), "psi_dot_0": SPINS}, {"samples": 3}),
    "long table": ({"l": np.linspace(1, 2, 50)}, {}),
    "draws": (DRAWS, {"samples": 100, "save": {"every": 1}}),
}


def verified(values, output=None, **keys):
    study = {"model": "top", "duration": 2, "verify": "each", "values": values}
    study |= {} if "step" in keys else {"tolerance": TOLERANCE}
    return teetotum.run(study | keys, output=output, progress=False)


def with_misses(result, over, unbounded):
    """Tops meet the tolerance, so this says which members do not."""
    result.estimated_error.values.flat[[over, unbounded]] = 1e-3, np.inf
    return result


def pendulums(output):
    """The low ones are regular, and the high ones chaotic."""
    lagrangian = "a'^2 + b'^2/2 + a'*b'*cos(a - b) + 2*cos(a) + cos(b)"
    model = {"coordinates": ["a", "b"], "lagrangian": lagrangian}
    values = {"a_0": [0.1, 0.2, 0.3, 2.6, 2.7, 2.8], "b_0": 0.5}
    return verified(values, output, model=model, duration=400)


def labels(figure):
    return " ".join(f"{axes.get_xlabel()} {axes.get_ylabel()}" for axes in figure.axes)


def keys(figure):
    return [text.get_text() for legend in figure.legends for text in legend.get_texts()]


def test_chaos_is_shown_unasked(tmp_path):
    result = pendulums(tmp_path / "r.nc")
    missed = result.a_0[result.estimated_error > TOLERANCE].values
    assert 0 < len(missed) < 6
    figure = picture(tmp_path / "r.nc")
    assert f"tolerance of 1e-06 NOT met by {len(missed)}" in figure.get_suptitle()
    axes = panel(figure, ERROR)
    assert sorted([*marks(axes, "o")[:, 0], *marks(axes, "^")[:, 0]]) == list(missed)
    np.testing.assert_array_equal(panel(figure, COST).lines[0].get_ydata(), result.steps_tried)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_has_them_by_name_or_after_a_miss(layout, tmp_path):
    values, more = LAYOUTS[layout]
    path = tmp_path / "r.nc"
    result = verified(values, path, **more)
    usual = picture(path)
    assert "NOT met" not in usual.get_suptitle()
    assert not any(name in labels(usual) for name in BOTH)
    named, mixed = picture(path, BOTH), picture(path, ["steps_tried", "theta", "estimated_error"])
    missed = picture(with_misses(result, 1, 3))
    for figure in (named, mixed, missed, picture(result, BOTH)):
        assert all(name in labels(figure) for name in BOTH)
    assert "NOT met by 2" in missed.get_suptitle() and "too large to estimate" in keys(missed)
    missed.draw_without_rendering()


def test_a_curve_tells_misses_failures_and_zeros_apart():
    result = with_misses(verified({"I1": [-1, 1, 2, 3, 4]}), 2, 3)
    result.estimated_error.values[[1, 4]] = 0, 1e-8
    axes = picture(result, ["estimated_error"]).axes[0]
    assert axes.get_yscale() == "log"
    np.testing.assert_array_equal(axes.lines[0].get_ydata(), [np.nan, 1e-8, 1e-3, np.nan, 1e-8])
    assert [list(marks(axes, marker)[:, 0]) for marker in "xo^"] == [[-1], [2], [3]]
    (rule,) = (line for line in axes.lines if line.get_linestyle() == "--")
    assert rule.get_ydata()[0] == TOLERANCE


def test_a_map_changes_hue_at_the_tolerance():
    result = with_misses(verified({"theta_0": TILTS, "l": TILTS}), 1, 14)
    axes = picture(result, ["estimated_error"]).axes[0]
    mesh = axes.collections[0]
    assert isinstance(mesh.norm, LogNorm)
    met, unmet = mesh.to_rgba(np.array([1, 1.001]) * TOLERANCE)
    assert met[2] > met[0] and unmet[0] > unmet[2]
    assert np.argwhere(~meshes(axes)[1].mask).tolist() == [[2, 1]]


@pytest.mark.parametrize("samples", [1, 5])
def test_neither_thinning_nor_samples_hide_a_miss(monkeypatch, samples):
    for name in ("MOST_CELLS", "MOST_CELLS_ALONE"):
        monkeypatch.setattr(maps, name, 4)
    monkeypatch.setattr(points, "SLAB", 100)
    result = verified({"theta_0": TILTS, "l": TILTS}, samples=samples)
    errors = result.estimated_error.values.reshape(12, 12, samples)
    errors[7, 11, -1], errors[7, 10, 0] = 1e-3, np.nan
    (drawn,) = meshes(picture(result, ["estimated_error"]).axes[0])
    assert np.argwhere(drawn > TOLERANCE).tolist() == [[3, 2]] and drawn[3, 2] == 1e-3


def test_a_miss_outside_the_subsample_is_placed_among_the_inputs(monkeypatch):
    monkeypatch.setattr(results, "SUBSAMPLE", 50)
    monkeypatch.setattr(results, "SLAB", 64)
    result = with_misses(verified(DRAWS, samples=200), 150, 7)
    axes = panel(picture(result), "miss the tolerance")
    inputs = [result[label.split()[0]] for label in (axes.get_xlabel(), axes.get_ylabel())]
    for marker, member in (("o", 150), ("^", 7)):
        assert marks(axes, marker).tolist() == [[values[member] for values in inputs]]


def test_a_ridge_finds_its_input():
    result = verified(DRAWS, samples=400)
    ridge = np.exp(-(((result.psi_dot_0.values - 5) / 0.2) ** 2))
    result["steps_tried"].values[:] = 100 + 1000 * ridge
    assert picture(result, ["steps_tried"]).axes[0].get_xlabel().startswith("psi_dot_0")


@pytest.mark.parametrize("layout", ["curve", "map", "draws"])
def test_a_step_has_no_tolerance_to_miss(layout):
    values, more = LAYOUTS[layout]
    result = with_misses(verified(values, step=0.05, **more), 1, 3)
    assert "estimated_error" not in labels(picture(result))
    assert keys(picture(result, BOTH)) == ["too large to estimate"]


@pytest.mark.parametrize("values", [{}, {"l": [1, 2]}, {"l": np.linspace(1, 2, 50)}])
def test_nothing_but_failures_can_still_be_drawn(values):
    inertias = np.full(50, -1.0) if len(values.get("l", ())) > 2 else [-1, -2]
    figure = picture(verified(values | {"I1": inertias}), BOTH)
    figure.draw_without_rendering()
    assert "FAILED" in figure.get_suptitle()


def test_a_study_s_own_column_is_an_ordinary_output():
    result = verified(DRAWS, samples=100, record={"estimated_error": "max(theta)"})
    figure = picture(result)
    assert "NOT met" not in figure.get_suptitle()
    assert panel(figure, "maximum of theta").patches


def test_a_result_without_them_says_how_to_get_them():
    with pytest.raises(teetotum.InputError, match="verify: each"):
        picture(verified({"l": [1, 2]}, verify="sample"), ["steps_tried"])
