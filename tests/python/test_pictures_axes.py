"""What leads a picture, and `x`, `y` and `colour`. The oscillator's motion is x_0 cos(√k t)."""

import numpy as np
import pytest
from matplotlib.figure import Figure

import teetotum
from teetotum.pictures import main
from teetotum.pictures.placing import placing_of
from teetotum.pictures.sources import draw

pytestmark = pytest.mark.filterwarnings("ignore::teetotum.FailureWarning")

STROBE = {"strobe": {"every": 0.5, "save": 4}}
SPRINGS = {"from": 4, "to": 1, "count": 25}
WELLS = {
    "coordinates": ["x", "y"],
    "lagrangian": "(x'^2 + y'^2)/2 - (x^2 + y^2)/2",
    "observe": {"third": "if(x < -0.2, 1, if(x < 0.2, 2, 3))", "one": "1 + 0*x"},
}


def run(values, output=None, **keys):
    study = {"model": "oscillator", "method": "gauss4", "step": 0.02, "duration": 2}
    values = {"x_0": 1, "m": 1} | values
    return teetotum.run(study | {"values": values} | keys, output=output, progress=False)


def picture(source, member=None, **axes):
    figure = Figure()
    draw(figure, source, None, member, None, placing_of(**axes))
    return figure


def labels(axes):
    return axes.get_xlabel().split()[0], axes.get_ylabel().split()[0]


def bars(figure):
    return [a.get_ylabel().split()[0] for a in figure.axes if a.get_label() == "<colorbar>"]


@pytest.fixture(scope="module")
def wells():
    span = {"from": -1, "to": 1, "count": 9}
    keys = {"method": "rk8", "record": ["max(y)"], "stop": "t > 6.28"}  # rk8 needs no second kernel
    study = {"model": WELLS, "step": 0.1, "duration": 7, "values": {"y_0": span, "x_0": span}}
    return teetotum.run(study | keys, progress=False)


@pytest.fixture(scope="module")
def grid():
    return run({"k": SPRINGS, "x_0": [1, 2, 3]})


def test_an_observable_leads_in_its_own_colours_unless_it_is_constant(wells):
    figure = picture(wells)
    assert bars(figure) == ["third", "y_max", "t", "energy_error"]
    assert figure.axes[0].collections[0].cmap.N == 3
    assert picture(wells, member=0).axes[0].get_ylabel() == "third"


def test_a_map_takes_its_sides_and_limits(wells):
    figure = picture(wells, x="x_0", y={"y_0": (-1, 0.5)}, colour="x=-0.5:2")
    axes, (mesh,) = figure.axes[0], figure.axes[0].collections
    assert labels(axes) == ("x_0", "y_0") and axes.get_ylim() == (-1, 0.5)
    np.testing.assert_array_equal(mesh.get_array(), wells.x)
    assert (mesh.norm.vmin, mesh.norm.vmax, mesh.colorbar.extend) == (-0.5, 2, "min")
    assert axes.get_aspect() == 1
    assert labels(picture(wells, y="y_0").axes[0]) == ("x_0", "y_0")
    assert bars(picture(wells, colour="y,x")) == ["y", "x"]


def test_an_output_against_an_axis_is_a_line_for_each_point_of_the_other(grid):
    figure = picture(grid, y="x")
    (lines,) = figure.axes[0].collections
    k, x = np.array(lines.get_segments())[:, 0].T
    assert labels(figure.axes[0]) == ("k", "x") and bars(figure) == ["x_0"]
    np.testing.assert_allclose(k[:24], np.linspace(1, 4, 25)[:-1])
    np.testing.assert_allclose(x, (1 + lines.get_array()) * np.cos(2 * np.sqrt(k)), atol=1e-6)


def test_outputs_against_each_other_are_dots_without_the_failures():
    result = run({"m": {"normal": [1, 1]}, "k": {"uniform": [1, 2]}}, samples=60)
    sound = result.where(result.status < 2, drop=True)
    (dots,) = picture(result, x="x", y="x_dot", colour="k").axes[0].collections
    np.testing.assert_array_equal(dots.get_offsets().T, [sound.x, sound.x_dot])
    np.testing.assert_array_equal(dots.get_array(), sound.k)
    (crosses,) = picture(result, x="m", y="k", colour="x").axes[0].lines
    np.testing.assert_array_equal(crosses.get_xdata(), result.m[result.m <= 0])


def test_firings_take_axes_and_the_colour_of_a_members_output():
    result = run({"k": SPRINGS}, events=STROBE)
    k, rate = picture(result, y="x_dot").axes[0].lines[0].get_data()
    phase = np.sqrt(k) * np.tile([0.5, 1, 1.5, 2], 25)
    np.testing.assert_allclose(rate, -np.sqrt(k) * np.sin(phase), atol=1e-6)
    (dots,) = picture(result, x="t", y="x", colour="energy").axes[0].collections
    np.testing.assert_allclose(dots.get_array(), k / 2, rtol=1e-6)
    assert len(picture(result, y="energy").axes[0].lines[0].get_xdata()) == 25


def test_a_trajectory_takes_several_pairs(wells):
    figure = picture(wells, member=8, x="x,x_dot", y=["y", "y_dot"])
    (x, y), (u, v) = (line.get_data() for line in figure.axes[0].lines)
    np.testing.assert_allclose([y, v, x * x + u * u], [-x, -u, 1 + 0 * x], atol=3e-3)
    assert [text.get_text() for text in figure.legends[0].texts] == ["x, y", "x_dot, y_dot"]
    assert labels(picture(teetotum.replay(wells), y="x,y").axes[0]) == ("t", "x,")


def test_points_off_a_shell_are_blank_and_a_derived_value_can_be_drawn():
    span = {"from": 0.1, "to": 2, "count": 9}
    result = run({"E": span, "x_0": span, "x_dot_0": "sqrt(2*E - x_0^2)", "k": "1 + 0*E"})
    figure = picture(result, colour="x_dot_0")
    (mesh,) = figure.axes[0].collections  # and no grey one over it
    np.testing.assert_array_equal(mesh.get_array().mask.T, result.x_0**2 > 2 * result.E)
    assert not figure.axes[0].lines and "FAILED" not in figure.get_suptitle()
    assert f"{mesh.get_array().mask.sum()} invalid" in figure.get_suptitle()
    (dots,) = picture(result, x="x_0", y="x_dot_0", colour="E").axes[0].collections
    np.testing.assert_allclose((dots.get_offsets() ** 2).sum(axis=1) / 2, dots.get_array())
    assert bars(picture(result, colour="k")) == ["k"]


def test_a_member_is_drawn_on_its_own_clock():
    period = "2*pi/sqrt(k)"
    result = run({"k": [1, 1e6]}, duration=f"-50*{period}", step=f"{period}/40", start_time=1)
    figure = picture(result, member=1, y="x")
    t, x = figure.axes[0].lines[0].get_data()
    assert len(t) > 2000 and t[-1] == pytest.approx(1 - 0.1 * np.pi)
    np.testing.assert_allclose(x, np.cos(1000 * (t - 1)), atol=1e-3)
    assert f"-50*{period} by gauss4 in steps of {period}/40" in figure.get_suptitle()


def test_a_range_stands_for_its_names():
    assert placing_of(y="q[9..11]_dot,t").y.names == ("q9_dot", "q10_dot", "q11_dot", "t")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("--y enrgy", "did you mean 'energy'"),
        ("--x x,k --y x,x_dot,t", "x has 2 names and y has 3"),
        ("--y x=1", "two numbers"),
        ("--y x=2:1", "finite and rise"),
        ("--y x=0:1 --y t=0:2", "limits once"),
        ("--y x --color t,k", "one name"),
        ("--y q[1..9999]", "from 1 to 512"),
        ("--y ,", "from 1 to 512"),
        ("--y x --outputs x", "does not go with"),
        ("--y k --member 0", "no output 'k'"),
        ("--x x_0=0:1", "named cells"),
    ],
)
def test_bad_axes_are_refused(tmp_path, capsys, words, cause):
    run({"k": [1, 2], "x_0": [1, 2]}, tmp_path / "r.nc")
    assert main([str(tmp_path / "r.nc"), *words.split()]) == 2
    assert cause in capsys.readouterr().err and not list(tmp_path.glob("*.png"))
