"""Events and states: from Python, in pictures and in the explorer."""

import math
import threading

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import teetotum
from teetotum.explorer.board import Board, new_figure
from teetotum.explorer.solver import solve
from teetotum.explorer.source import Source
from teetotum.explorer.subject import prepare
from teetotum.pictures import firings, main, points
from teetotum.pictures import result as reading
from teetotum.pictures.sources import draw

pytestmark = pytest.mark.filterwarnings(
    "error::RuntimeWarning", "ignore::teetotum.FailureWarning", "ignore::teetotum.RunWarning"
)

OSCILLATOR = {"model": "oscillator", "method": "gauss4", "step": 0.05, "duration": 20}
UP = {"up": {"when": "x > 0", "save": 5}}
STROBE = {"strobe": {"every": 1, "save": 20}}
# From x = 0 with k = 1, the amplitude is the starting speed.
WALLS = {
    "right": {"when": "x > 1", "stop": True, "keep": ["x_dot"]},
    "left": {"when": "x < -1", "stop": True},
}
KICKS = {"x_0": 0, "x_dot_0": [-2, 0.5, 2]}
DRAWN_KICKS = {"x_0": 0, "x_dot_0": {"uniform": [-2, 3]}}
TANK = {
    "model": {
        "states": {"level": {"start": 1, "rate": "-level"}},
        "events": {"fill": {"when": "level < 0.5", "set": {"level": 1}, "once": False}},
    },
    "method": "gauss4",
    "step": 0.05,
    "duration": 3,
}


def run(events, values, output=None, **keys):
    study = OSCILLATOR | {"events": events, "values": values} | keys
    return teetotum.run(study, output=output, progress=False)


def span(low, high, count):
    return {"from": low, "to": high, "count": count}


def picture(source, outputs=None, member=None, event=None):
    figure = Figure()
    draw(figure, source, outputs, member, event)
    return figure


def first_panel(*given, **named):
    return picture(*given, **named).axes[0]


def labels(axes):
    return axes.get_xlabel().split(" [")[0], axes.get_ylabel().split(" [")[0]


def dots(axes):
    return np.concatenate([li.get_xydata() for li in axes.lines if li.get_marker() == "o"])


def texts(items):
    return [item.get_text() for item in items]


def named_cells(axes):
    mesh = axes.collections[0]
    names = np.array(texts(mesh.colorbar.ax.get_yticklabels()))
    return names[mesh.get_array().filled(0).astype(int)].tolist()


# ---- The API ----


def test_saved_firings_are_a_group_with_every_member():
    result = run(UP, {"k": [1, 4]})
    saved = teetotum.open(result, "events/up")
    expected = (1.5 + 2 * np.arange(5)) * np.pi / np.array([[1], [2]])
    np.testing.assert_allclose(saved.t, np.where(expected < 20, expected, np.nan), rtol=1e-6)
    assert saved.t.sel(member=result.member).dims == ("k", "occurrence")
    with pytest.raises(teetotum.InputError, match=r"it has .*events/up"):
        teetotum.open(result, "events")


@pytest.mark.parametrize("stored", [True, False], ids=["result", "study"])
def test_a_replay_has_stopped_by_as_its_result_does(stored):
    result = run(WALLS, KICKS)
    causes = result.stopped_by.flag_meanings.split()
    assert [causes[code] for code in result.stopped_by.values] == ["left", "none", "right"]
    study = OSCILLATOR | {"events": WALLS, "values": KICKS}
    flag = teetotum.replay(result if stored else study, 0).stopped_by
    assert flag.dtype == result.stopped_by.dtype
    np.testing.assert_equal(flag.attrs, result.stopped_by.attrs)
    assert not flag[:-1].any() and causes[int(flag[-1])] == "left"


def test_a_studys_own_stopped_by_is_an_ordinary_output():
    with pytest.raises(teetotum.InputError, match="has a column 'stopped_by'"):
        run(WALLS, KICKS, record={"stopped_by": "max(x)"})
    result = run(UP, KICKS, record={"stopped_by": "max(x)"})
    assert teetotum.replay(result, 1).stopped_by[-1] == result.stopped_by[1] != 0
    assert "stopped by" not in picture(result, member=0).get_suptitle()


def test_true_and_false_reach_the_library():
    for once, count in ((True, 1), (False, 3), (np.True_, 1)):
        assert run({"up": {"when": "x > 0", "once": once}}, {}).up_count == count


# ---- Saved firings ----


def test_a_section_is_the_default_and_has_each_firing():
    result = run(STROBE, {"x_0": [1, 2]})
    figure, saved = picture(result), teetotum.open(result, "events/strobe")
    assert labels(figure.axes[0]) == ("x", "x_dot")
    expected = np.column_stack([saved.x.values.ravel(), saved.x_dot.values.ravel()])
    np.testing.assert_array_equal(dots(figure.axes[0]), expected)
    assert texts(figure.legends[0].texts) == ["x_0 = 1", "x_0 = 2"]
    assert "Poincaré" in first_panel(result.isel(x_0=1)).get_title()
    np.testing.assert_array_equal(dots(first_panel(result.isel(x_0=1))), expected[20:])
    assert labels(first_panel(result, ["x"])) == ("x_0", "x")


@pytest.mark.parametrize("when", ["x > 0", "x > c", "abs(x) > 0.5"])
def test_a_pinned_variable_is_not_an_axis(when):
    result = run({"up": {"when": when, "save": 5}}, {"c": [0.02, 0.04, 0.06, 0.08, 0.1]})
    assert labels(first_panel(result)) == ("t", "x_dot")


def test_a_swept_parameter_gives_a_bifurcation_diagram_and_a_swept_start_does_not():
    result = run(UP, {"k": span(1, 4, 30)})
    axes = first_panel(result)
    k, speed = dots(axes).T
    assert labels(axes) == ("k", "x_dot") and len(k) == np.minimum(result.up_count, 5).sum()
    np.testing.assert_allclose(speed, np.sqrt(k), rtol=1e-5)
    assert labels(first_panel(run(STROBE, {"x_0": span(1, 4, 30)}))) == ("x", "x_dot")


def test_an_angle_that_winds_is_wrapped():
    study = {"model": "top", "step": 0.05, "duration": 20, "events": STROBE}
    axes = first_panel(teetotum.run(study, progress=False), ["psi", "theta"], event="strobe")
    assert labels(axes) == ("psi mod 2π", "theta") and np.abs(dots(axes)).max() <= math.pi


def test_many_firings_are_thinned_and_the_heading_says_so(monkeypatch):
    monkeypatch.setattr(firings, "MOST_DOTS", 100)
    monkeypatch.setattr(firings, "FEWEST_MEMBERS", 10)
    figure = picture(run(STROBE, {"k": span(1, 4, 40)}))
    k, x = dots(figure.axes[0]).T
    np.testing.assert_allclose(x, np.cos(np.sqrt(k) * np.tile(np.arange(1, 11), 10)), atol=1e-4)
    assert "10 of the members drawn; the first 10 firings" in figure.get_suptitle()


def test_failures_and_members_that_never_fire_are_told():
    figure = picture(run(UP, {"k": span(0.01, 1, 30), "x_0": [1], "m": 1}))
    assert "never fired for 2 of the 30" in figure.get_suptitle()
    assert figure.axes[0].get_xlim()[0] < 0.01
    axes = first_panel(run(UP, {"m": span(-0.15, 2.75, 30)}))
    (crosses,) = (line for line in axes.lines if line.get_marker() == "x")
    np.testing.assert_allclose(crosses.get_xdata(), [-0.15, -0.05])
    assert texts(first_panel(run(UP, {"k": [1, 2]}, duration=1)).texts) == ["up never fired"]


def test_the_command_chooses_an_event_and_refuses_what_it_cannot_draw(tmp_path, capsys):
    path = tmp_path / "r.nc"
    run(UP | STROBE, {"k": [1, 2]}, path)
    assert "of up" in first_panel(path).get_title()
    assert labels(first_panel(path, ["k", "t"], event="strobe")) == ("k", "t")
    assert main([str(path), "--event", "strobe"]) == 0 and (tmp_path / "r.strobe.png").exists()
    for words, message in (
        ("--event down", "choose from up, strobe"),
        ("--event up --outputs t,x,x_dot", "one or two"),
        ("--event up --outputs energy", "no output 'energy'"),
        ("--event up --member 0", "not both"),
    ):
        assert main([str(path), *words.split()]) == 2 and message in capsys.readouterr().err
    with pytest.raises(teetotum.InputError, match="no saved firings"):
        picture(run(WALLS, KICKS), event="left")


# ---- stopped_by, counts, and columns with no value ----


def test_a_map_leads_with_stopped_by_and_names_its_colours():
    figure = picture(run(WALLS, KICKS | {"m": [1, -1]}))
    assert named_cells(figure.axes[0])[1] == ["left", "none", "right"]
    assert figure.axes[0].collections[0].get_array().mask[0].all()  # failed, and not `none`


def test_a_map_of_counts_has_a_colour_for_each_and_tells_unfired_from_failed():
    result = run({"up": {"when": "x > 0"}}, {"k": [0.01, 1, 4], "x_0": [1, 2]})
    figure = picture(result, ["up_count", "up_t"])
    assert named_cells(figure.axes[0]) == [["0", "3", "6"]] * 2
    assert texts(figure.legends[0].texts) == ["the event never fired"]
    assert not picture(result.isel(k=[1, 2]), ["up_t"]).legends


def test_samples_give_the_commonest_cause_and_not_a_mean_of_codes(monkeypatch):
    monkeypatch.setattr(points, "SLAB", 30)
    values = {"x_0": 0, "k": [0.01, 100], "m": [1, 1.1], "x_dot_0": {"uniform": [-3, 1]}}
    result = run(WALLS, values, samples=50)
    axes = first_panel(result)
    assert named_cells(axes) == [["left", "none"]] * 2
    assert "commonest" in axes.get_title()
    assert not first_panel(result.isel(m=0), ["stopped_by", "t"]).collections  # no deviations


def test_curves_and_rows_name_the_causes_and_explain_their_gaps():
    figure = picture(run(WALLS, KICKS), ["stopped_by", "right_t"])
    names = texts(figure.axes[0].get_yticklabels())
    assert [names[int(y)] for y in figure.axes[0].lines[0].get_ydata()] == ["left", "none", "right"]
    assert "no value where right never fired" in figure.get_suptitle()
    table = run(WALLS, KICKS | {"x_dot_0": np.array([-2, 0.5, 2])})
    causes, times = picture(table, ["stopped_by", "right_t"]).axes
    assert texts(causes.get_xticklabels()) == names and texts(times.texts) == ["never fired"] * 2


@pytest.mark.parametrize("samples", [slice(None), slice(1, None)], ids=["stored", "cut"])
def test_monte_carlo_counts_causes_and_says_who_has_a_value(samples, monkeypatch):
    monkeypatch.setattr(reading, "SLAB", 64)
    result = run(WALLS, DRAWN_KICKS, samples=200).isel(sample=samples)
    figure = picture(result, ["stopped_by", "right_t", "left_t"])
    assert [bar.get_height() for bar in figure.axes[0].patches] == list(
        np.bincount(result.stopped_by)
    )
    assert f"in the {int(result.right_count.sum())} members" in figure.axes[1].get_title()
    scatters = [axes.get_title() for axes in figure.axes[3:]]
    assert scatters == [f"{n}_t against x_dot_0, where {n} fired" for n in ("right", "left")]


def test_a_member_shows_its_firings_and_what_stopped_it():
    result = run(WALLS | {"tick": {"every": 0.2}}, KICKS)
    figure = picture(result, member=2)
    assert "stopped by right at 0.523599 s" in figure.get_suptitle()
    (axes,) = (axes for axes in figure.axes if "firings" in axes.get_title())
    assert texts(axes.get_yticklabels()) == ["right (1)", "tick (2)", "left (0)"]
    assert [line[0, 0] for line in axes.collections[1].get_segments()] == pytest.approx([0.2, 0.4])
    unfired = picture(result, ["left_t", "tick_t", "stopped_by"], member=2).axes[0]
    assert texts(unfired.texts) == ["it never fired"]


# ---- States alone, and the explorer ----


def test_a_model_of_states_alone_has_no_panels_of_energy():
    result = teetotum.run(TANK | {"values": {"level_0": [1, 2, 3]}}, progress=False)
    assert result.fill_t[0] == pytest.approx(4 * math.log(2))
    assert {labels(axes)[1] for axes in picture(result).axes} == {"fill_count", "level"}
    assert [labels(axes)[1] for axes in picture(result, member=0).axes] == ["level", ""]


def explored(study):
    subject = prepare(Source(study, {}), 0, {})
    board = Board(FigureCanvasAgg(new_figure()), subject)
    board.show(subject.start, solve(subject, subject.start, threading.Event()))
    return board


def test_the_explorer_opens_a_model_of_states_alone():
    board = explored(TANK)
    assert [plot.name for plot in board.plots.plots] == ["level"]
    assert board.solution.columns["fill_count"][-1] == 4


def test_the_explorer_tells_states_from_coordinates_and_names_the_event_that_stops():
    model = {
        "coordinates": ["z"],
        "lagrangian": "z'^2/2 - z",
        "states": {"fuel": {"start": 1, "rate": -1}, "mode": {"start": 0}},
        "events": {"empty": {"when": "fuel < 0", "stop": True}},
    }
    board = explored({"model": model, "step": 0.1, "duration": 2})
    assert [portrait.names for portrait in board.scene.portraits] == [("z", "z_dot")]
    assert board.solution.message.startswith("Stopped at t = 1 s. The event empty fired.")


def test_the_explorer_keeps_a_studys_own_events():
    study = OSCILLATOR | {"events": WALLS, "values": KICKS}
    assert explored(study).solution.end == pytest.approx(math.pi / 6)
