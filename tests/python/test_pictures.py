"""What each picture shows, read back from its artists."""

import numpy as np
import pytest
import xarray as xr
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure

import teetotum
from teetotum.pictures import maps, points, sphere
from teetotum.pictures.scatter import ellipse
from teetotum.pictures.sources import draw
from teetotum.pictures.style import WholeNumbers

pytestmark = pytest.mark.filterwarnings("ignore::teetotum.FailureWarning")

TILTS = {"from": 0.4, "to": 1.2, "count": 12}
DRAWS = {"theta_0": {"normal": [0.7, 0.05]}, "psi_dot_0": {"normal": [5, 0.3]}}


def tops(values, output=None, **keys):
    study = {"model": "top", "step": 0.05, "duration": 2, "record": ["max(theta)"]}
    return teetotum.run(study | {"values": values} | keys, output=output, progress=False)


def picture(source, outputs=None, member=None):
    figure = Figure()
    draw(figure, source, outputs, member)
    return figure


def panel(figure, title):
    (axes,) = (axes for axes in figure.axes if title in axes.get_title())
    return axes


def meshes(axes):
    return [c.get_array() for c in axes.collections if isinstance(c, QuadMesh)]


def marks(axes, marker):
    return np.concatenate([li.get_xydata() for li in axes.lines if li.get_marker() == marker])


def test_a_curve_is_sorted_and_marks_failures_in_place_of_their_values():
    result = tops({"I1": [3, -1, 1, 2]})
    figure = picture(result)
    axes = figure.axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("I1 [kg m²]", "theta_max [rad]")
    x, y = axes.lines[0].get_data()
    np.testing.assert_array_equal(x, [-1, 1, 2, 3])
    np.testing.assert_array_equal(y, [np.nan, *result.theta_max.sel(I1=[1, 2, 3])])
    assert list(marks(axes, "x")[:, 0]) == [-1]
    assert "1 FAILED (1 invalid)" in figure.get_suptitle()


@pytest.mark.filterwarnings("error")
def test_curves_without_failures_fill_their_figure():
    figure = picture(tops({"l": [1, 2]}), ["theta", "phi"])
    figure.draw_without_rendering()
    assert all(axes.get_position().width > 0.35 for axes in figure.axes)


def test_a_heat_map_has_each_member_in_its_place_on_log_axes():
    masses = {"from": 1, "to": 0.01, "count": 9, "spacing": "log"}
    result = tops({"theta_0": TILTS, "m": masses})
    axes = picture(result, ["theta_max"]).axes[0]
    assert (axes.get_xscale(), axes.get_yscale()) == ("linear", "log")
    np.testing.assert_array_equal(meshes(axes)[0], result.theta_max.values.T[::-1])
    edges = axes.collections[0].get_coordinates()[:, 0, 1]
    np.testing.assert_allclose(np.sqrt(edges[1:] * edges[:-1]), result.m[::-1])


def test_thinning_hides_no_failure(monkeypatch):
    monkeypatch.setattr(maps, "MOST_CELLS_ALONE", 10)
    monkeypatch.setattr(points, "SLAB", 100)
    result = tops({"theta_0": TILTS | {"count": 30}, "l": TILTS | {"count": 29}})
    result["status"][16, 28] = 3
    figure = picture(result, ["theta_max"])
    values, failed = meshes(figure.axes[0])
    np.testing.assert_array_equal(values, result.theta_max[::3, ::3].T)
    assert np.argwhere(~failed.mask).tolist() == [[9, 5]]
    assert "1 in 3 points of l" in figure.get_suptitle()


def test_more_axes_are_sliced_under_one_colour_scale():
    result = tops({"g": [1, 2], "theta_0": TILTS, "m": [1, 2, 3], "l": TILTS})
    figure = picture(result, ["theta_max"])
    assert "at g = 2 m/s²" in figure.get_suptitle()
    axes = panel(figure, "m = 3 kg")
    np.testing.assert_array_equal(meshes(axes)[0], result.theta_max.sel(g=2, m=3).T)
    assert axes.collections[0].norm is panel(figure, "m = 1 kg").collections[0].norm


@pytest.mark.parametrize("rows", [slice(None), slice(1, None)], ids=["stored", "cut"])
def test_samples_on_a_grid_give_mean_deviation_and_failures(rows):
    values = {"theta_0": TILTS, "l": [1, 2, 3], "m": {"normal": [1, 1]}}
    result = tops(values, samples=20).isel(theta_0=rows)
    valid = result.theta_max.where(result.status < 2)
    mean, deviation, share = picture(result, ["theta_max"]).axes[:3]
    np.testing.assert_allclose(meshes(mean)[0], valid.mean("sample").T)
    np.testing.assert_allclose(meshes(deviation)[0], valid.std("sample", ddof=1).T)
    np.testing.assert_allclose(meshes(share)[0], 100 * (result.status >= 2).mean("sample").T)


def test_a_table_names_its_rows_in_plain_text(tmp_path):
    table = tmp_path / "rows.csv"
    table.write_text("label,I1\n$5 \\oops{ $6,1\n,-1\n")
    figure = picture(tops({}, table=str(table)), ["theta_max"])
    figure.draw_without_rendering()  # mathtext would raise
    ticks = [tick.get_text() for tick in figure.axes[0].get_yticklabels()]
    assert ticks == [r"\$5 \oops{ \$6", "row 1 (invalid)"]


def test_monte_carlo_shows_its_stored_statistics(tmp_path):
    path = tmp_path / "r.nc"
    result = tops(DRAWS, path, samples=6000, save={"every": 0.5}, sensitivity=["theta_max"])
    figure = picture(path, ["theta_max", "phi"])
    heights, edges, _ = panel(figure, "maximum of theta").patches[0].get_data()
    assert heights @ np.diff(edges) / np.diff(edges).mean() == pytest.approx(6000)
    assert (edges[0], edges[-1]) == (result.theta_max.min(), result.theta_max.max())
    dots, _, outer = panel(figure, "phi against theta_max").lines
    np.testing.assert_array_equal(dots.get_ydata(), result.phi[:5000])
    reach = 2.4477 * result.phi.std(ddof=1).item()
    assert np.ptp(outer.get_ydata()) / 2 == pytest.approx(reach, rel=1e-3)
    median = panel(figure, "tilt from").lines[0].get_ydata()
    assert median[-1] == pytest.approx(result.theta.median().item(), rel=1e-3)
    bars = panel(figure, "Sobol")
    total = teetotum.open(path, "sensitivity").total[0]
    names = [tick.get_text() for tick in bars.get_yticklabels()]
    assert [bar.get_width() for bar in bars.patches[2:]] == list(total.sel(input=names).values)


def test_an_edited_dataset_is_not_drawn_from_its_old_statistics():
    result = tops(DRAWS, samples=200, sensitivity=["theta_max"])
    assert panel(picture(result, ["theta_max"]), "Sobol")
    result["theta_max"] *= 100
    figure = picture(result, ["theta_max"])
    assert figure.axes[0].patches[0].get_data().edges[-1] == result.theta_max.max()
    assert not any("Sobol" in axes.get_title() for axes in figure.axes)


def test_failed_draws_are_placed_among_the_inputs():
    result = tops(DRAWS | {"I1": {"normal": [2, 2]}}, samples=200)
    axes = panel(picture(result), "failed")
    assert axes.get_xlabel().startswith("I1")
    np.testing.assert_array_equal(marks(axes, "x")[:, 0], result.I1[result.status >= 2])


@pytest.mark.parametrize(
    ("values", "keys"),
    [
        ({"I1": [-1, -2]}, {}),
        ({"I1": [-1, -2], "l": [1, 2]}, {}),
        (DRAWS | {"I1": [-1]}, {"samples": 4}),
    ],
)
def test_a_result_of_nothing_but_failures_says_so(values, keys):
    result = tops(values, **keys)
    figure = picture(result)
    figure.draw_without_rendering()
    assert f"{result.status.size} FAILED" in figure.get_suptitle()


def test_an_ellipse_holds_its_share_whatever_the_scales():
    covariance = np.array([[1e12, -0.9], [-0.9, 1e-12]])
    u, v = (ellipse(np.zeros(2), covariance, 0.95) / [1e6, 1e-6]).T
    np.testing.assert_allclose((u * u + 1.8 * u * v + v * v) / 0.19, 5.9915, rtol=1e-4)


def test_records_come_first_and_constants_are_left_out():
    values = {"k": {"from": 1, "to": 2, "count": 5}}
    study = {"model": "oscillator", "step": 0.1, "duration": 2, "values": values}
    result = teetotum.run(study | {"record": ["min(x_dot)"]}, progress=False)
    labels = [axes.get_ylabel().split()[0] for axes in picture(result).axes]
    assert labels == ["x_dot_min", "x", "x_dot", "energy_error"]


def test_a_record_is_known_by_its_formula_whatever_its_name():
    figure = picture(tops({"l": [1, 2]}, record={"low": "max(theta)"}))
    assert figure.axes[0].get_ylabel() == "low [rad]"
    assert "at the end" not in figure.axes[0].get_title()


def test_a_member_ends_where_the_ensemble_did():
    result = tops({"theta_0": TILTS}, stop="phi > 0.2")
    figure = picture(result, member=7)
    last = panel(figure, "tilt from").lines[0].get_xydata()[-1]
    assert list(last) == [result.t[7], result.theta[7]]
    assert "member 7" in figure.get_suptitle() and "stopped at" in figure.get_suptitle()
    assert panel(figure, "energy, less").get_ylabel() == "change [J]"
    assert "member 7" in picture(result.isel(theta_0=7), ["phi"]).get_suptitle()


def test_a_top_and_a_body_in_one_attitude_have_one_axis():
    values = {"phi_0": 0.3, "theta_0": 0.8, "psi_0": 1.1}
    studies = ({"model": m, "step": 0.1, "duration": 0.1} for m in ("top", "rigid_body"))
    top, body = (sphere.trace_of(teetotum.replay(s | {"values": values}))[0] for s in studies)
    np.testing.assert_allclose(top, body, atol=1e-14)
    assert top[2] == pytest.approx(np.cos(0.8))


def test_ticks_tell_close_values_apart():
    assert WholeNumbers().format_ticks([14.0000001, 14.0000002]) == ["14.0000001", "14.0000002"]
    assert WholeNumbers().format_ticks([1e-30, 2.5e-9]) == ["0", "2.5e\N{MINUS SIGN}9"]


def test_a_refusal_leaves_no_figure_open():
    from matplotlib import pyplot

    pyplot.switch_backend("agg")
    before = pyplot.get_fignums()
    with pytest.raises(teetotum.InputError, match="status"):
        teetotum.plot(xr.Dataset())
    assert pyplot.get_fignums() == before
    figure = teetotum.plot(tops({"l": [1, 2]}), outputs="theta")
    assert figure is pyplot.gcf() and len(figure.axes) == 1
    pyplot.close(figure)


def test_a_mixture_of_runs_is_not_headed_by_the_first_ones_step():
    first, finer = (tops({"l": [1, 2]}, step=step) for step in (0.05, 0.01))
    mixed = xr.concat([first, finer], "run").isel(run=1)
    assert "steps of" not in picture(mixed, ["theta"]).get_suptitle() and "step" in mixed.attrs
    with pytest.raises(teetotum.InputError, match="not those of its result file"):
        picture(mixed, member=0)


def test_a_lone_point_is_from_the_start_only_at_0():
    with pytest.raises(teetotum.InputError, match="invalid from the start"):
        picture(tops({"I1": [-1]}))
    with pytest.raises(teetotum.InputError, match="only point is at t = 2 s"):
        picture(teetotum.replay(tops({})).isel(time=[-1]))


def test_an_uneven_axis_gets_equal_cells_and_a_long_even_one_keeps_its_scale():
    speeds = [0.1, 0.2, 0.5, 1, 2, 50, 100, 200, 1000]
    result = tops({"theta_0": TILTS | {"count": 120}, "psi_dot_0": speeds}, duration=0.05)
    axes = picture(result, ["theta"]).axes[0]
    assert [float(tick.get_text()) for tick in axes.get_yticklabels()] == speeds
    assert set(np.diff(axes.collections[0].get_coordinates()[:, 0, 1])) == {1}
    assert axes.get_xlim() == pytest.approx((0.4, 1.2), abs=0.01)


def test_a_stacked_result_is_refused():
    with pytest.raises(teetotum.InputError, match="unstack"):
        picture(tops({"l": [1, 2], "m": [1, 2]}).stack(p=("l", "m")))


def test_the_landing_map_marks_violators_and_a_member_has_its_track():
    values = {"wind_x": {"normal": [0, 2]}, "wind_y": {"normal": [0, 2]}, "pitch_0": 0.2}
    study = {"model": "flight", "step": 0.05, "duration": 60, "stop": "z < 0", "values": values}
    result = teetotum.run(study | {"samples": 40, "check": {"a": "y < 200"}, "ellipse": ["x", "y"]})
    places = np.column_stack([result.x, result.y])
    axes = panel(picture(result), "where the members stopped; CEP")
    np.testing.assert_array_equal(marks(axes, "."), places)
    np.testing.assert_array_equal(marks(axes, "D"), places[result.y >= 200])
    (outline,) = (line for line in axes.lines if line.get_label() == "95% if normal")
    offsets = outline.get_xydata() - places.mean(axis=0)
    reach = (offsets @ np.linalg.inv(np.cov(places.T)) * offsets).sum(axis=1)
    np.testing.assert_allclose(reach, -2 * np.log(0.05))

    figure = picture(result, member=3)
    np.testing.assert_allclose(marks(panel(figure, "ground track"), "s"), places[[3]])
    end = marks(panel(figure, "flight path"), "s")
    np.testing.assert_allclose(end, [[np.hypot(*places[3]), 0]], atol=1e-9)
