"""The explorer with no display: its sliders, its solutions, its picture and its GIF."""

import math
import threading
import time

import numpy as np
import pytest
from matplotlib.backend_bases import MouseEvent
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

import teetotum
from teetotum import _attitude
from teetotum.explorer import film, main, ranges, solids, space, trace
from teetotum.explorer.board import new_figure
from teetotum.explorer.live import Explorer
from teetotum.explorer.solver import solve
from teetotum.explorer.source import Source
from teetotum.explorer.subject import prepare

TOP = {"model": "top", "step": 0.01, "duration": 2}
BODY = {"model": "rigid_body", "step": 0.01, "duration": 2}


def subject_of(study, member=0, ranges=None, **values):
    return prepare(Source({**study, "values": values}, {}), member, ranges or {})


def spans(subject):
    return {c.name: (c.span.low, c.span.high) for c in subject.controls}


def solution_of(subject, **changes):
    return solve(subject, subject.start | changes, threading.Event())


class Driver:
    """An explorer off screen, whose clock is turned by hand."""

    def __init__(self, subject):
        self.canvas = FigureCanvasAgg(new_figure())
        self.explorer = Explorer(self.canvas, subject, frames_a_second=1000, loops=False)
        self.board, self.controls = self.explorer.board, {c.name: c for c in subject.controls}
        self.explorer.toggle()
        self.settle()

    def click(self, x, y):
        for name in ("button_press_event", "button_release_event"):
            self.canvas.callbacks.process(name, MouseEvent(name, self.canvas, x, y, 1))

    def slide(self, name, share):
        self.click(*self.board.sliders.pixel_of(self.controls[name], share))

    def settle(self):
        self.explorer.tick()
        while self.board.notice.get_text() == "Solving…":
            time.sleep(0.01)
            self.explorer.tick()

    def inked(self, columns):
        return (np.asarray(self.canvas.buffer_rgba())[:, columns, :3] < 250).any()


@pytest.fixture(autouse=True)
def short_films(monkeypatch):
    monkeypatch.setattr(film, "FRAMES_A_SECOND", 1)


@pytest.fixture(scope="module")
def top():
    return subject_of(TOP, ranges={"duration": (2, 1e8)})


@pytest.fixture
def study_file(tmp_path):
    path = tmp_path / "study.yaml"
    path.write_text("{model: top, step: 0.01, duration: 2, values: {I1: [2, -1]}}")
    return str(path)


def test_sliders_span_the_axes_and_draws_of_a_study_too_large_to_run():
    subject = subject_of(
        {**TOP, "samples": 1000},
        theta_0={"from": 1, "to": 0.5, "count": 30000},
        l={"from": 0.1, "to": 10, "count": 10000, "spacing": "log"},
        I3=[1, 3, 2],
        g={"normal": [10, 1], "bounds": [9, "inf"]},
        m={"triangular": [1, 2, 4]},
        phi_dot_0={"uniform": [-1, 3]},
        I1={"lognormal": [0, 0.1]},
        psi_dot_0=-4,
    )
    expected = {
        "theta_0": (0.5, 1),
        "l": (0.1, 10),
        "I3": (1, 3),
        "g": (9, 13),
        "m": (1, 4),
        "phi_dot_0": (-1, 3),
        "I1": (math.exp(-0.3), math.exp(0.3)),
        "psi_dot_0": (-8, 8),
        "step": (0.001, 0.1),
        "duration": (0.2, 20),
    }
    for name, ends in expected.items():
        assert spans(subject)[name] == pytest.approx(ends)
    assert [c.value_at(0.5) for c in subject.controls if c.name == "l"] == [1]


def test_a_slider_spans_its_column():
    subject = subject_of(TOP, member=2, l=np.array([3, 1, 2.5]), m=[1, 2])
    assert spans(subject)["l"] == (1, 3)
    assert subject.start["values.l"] == 2.5


def test_a_slider_spans_a_tables_column(tmp_path):
    table = tmp_path / "rows #1.csv"
    table.write_text("l\n3\n1\n")
    subject = prepare(Source(TOP, {"table": str(table)}), 1, {})
    assert spans(subject)["l"] == (1, 3) and not solution_of(subject).failed


def test_a_sliders_ends_are_expressions_or_any_two_numbers():
    subject = subject_of(TOP, ranges={"theta_0": ("0 deg", "90 deg"), "l": np.array([1.0, 2])})
    assert (spans(subject)["theta_0"], spans(subject)["l"]) == ((0, math.pi / 2), (1, 2))
    for ends in (1, "12", (1, 2, 3), (None, 1)):
        with pytest.raises(teetotum.InputError, match="a low end and a higher one"):
            subject_of(TOP, ranges={"l": ends})


def test_the_plan_is_the_runs_when_a_tolerance_covers_records():
    records = ["mean(phi_dot)", "std(theta)"]  # without which the pilot picks split6
    study = {"model": "top", "tolerance": 1e-6, "duration": 14, "record": records}
    values = {"psi_dot_0": [2, 20], "theta_0": [0.2, 1]}
    result, subject = teetotum.run({**study, "values": values}), subject_of(study, **values)
    assert (subject.method, subject.start["step"]) == (result.method, result.step)


def test_a_local_tolerance_gives_way_to_equal_steps():
    study = {"model": "top", "duration": 3}
    subject = subject_of({**study, "step": {"local_tolerance": 1e-10}})
    plain = subject_of({**study, "tolerance": 1e-6, "method": "variational"})
    assert (subject.method, subject.start["step"]) == (plain.method, plain.start["step"])


def test_a_step_that_was_shortened_says_so(top):
    assert "step used is 0.025 s" in solution_of(top, step=0.045, duration=0.05).message
    assert not solution_of(top).message


def test_the_number_shown_is_the_number_solved_for():
    control = ranges.Control("values.x", "m", 1000, ranges.Range(1000, 1000.1))
    for share in np.linspace(0, 1, 37):
        value = control.value_at(share)
        assert float(control.text(value).removesuffix(" m")) == value
        assert control.share(value) == pytest.approx(share, abs=0.005)


def test_the_solution_is_the_members_own_bit_for_bit():
    study = {"model": "top", "tolerance": 1e-6, "duration": 3, "samples": 9}
    values = {"theta_0": [0.4, 0.9], "psi_dot_0": {"normal": [5, 1]}}
    result = teetotum.run({**study, "values": values}).isel(theta_0=1, sample=4)
    solution = solution_of(subject_of(study, member=int(result.member), **values))
    for name in ("t", "phi", "theta", "psi", "energy"):
        assert solution.columns[name][-1] == float(result[name])


def test_a_body_has_sliders_for_what_is_set_or_named():
    subject = subject_of(BODY, ranges={"damping": (0, 2), "yaw_0": None}, omega_y_0=5)
    assert list(spans(subject)) == ["damping", "yaw_0", "omega_y_0", "step", "duration"]
    assert subject.units["damping"] == "N m s"
    turned = solution_of(subject, **{"values.yaw_0": 1})
    assert turned.columns["qz"][0] == pytest.approx(math.sin(0.5))


def test_a_uniform_attitude_becomes_three_sliders():
    subject = subject_of(BODY, attitude_0="uniform")
    assert spans(subject)["theta_0"] == (0, math.pi)
    assert not solution_of(subject).failed


def test_a_value_that_the_method_cannot_take_is_refused_in_the_librarys_words():
    subject = subject_of({**BODY, "method": "split4"}, ranges={"damping": None})
    assert not solution_of(subject).failed
    refused = solution_of(subject, **{"values.damping": 0.5})
    assert refused.failed and "split4" in refused.message and not len(refused.times)


def test_the_box_has_the_bodys_inertia_and_its_attitude_gives_the_librarys_momentum():
    solution = solution_of(subject_of(BODY, Ixy=0.3, Iyz=-0.2, omega_x_0=1, omega_z_0=2))
    tensor = np.array([[2, 0.3, 0], [0.3, 3, -0.2], [0, -0.2, 4]])
    corners = solids.box(solution.inertia).faces.reshape(-1, 3)
    drawn = np.trace(corners.T @ corners) * np.eye(3) - corners.T @ corners
    np.testing.assert_allclose(drawn * 9 / np.trace(drawn), tensor, atol=1e-12)
    last = {name: column[-1:] for name, column in solution.columns.items()}
    attitude = _attitude.from_quaternion(*(last[f"q{n}"] for n in "wxyz"))[0]
    momentum = attitude @ tensor @ [last[f"omega_{n}"] for n in "xyz"]
    np.testing.assert_allclose(momentum, [last[f"L{n}"] for n in "xyz"], atol=1e-12)


def test_a_typed_bodys_inertia_follows_its_expressions():
    model = {"body": {"motion": "pivot", "inertia": ["a", "2*a", 3]}, "parameters": {"a": 1}}
    solution = solution_of(subject_of({**BODY, "model": model}), **{"values.a": 1.25})
    np.testing.assert_allclose(solution.inertia, np.diag([1.25, 2.5, 3]))


def test_euler_angles_are_drawn_as_the_library_means_them():
    angles = {"phi_0": 0.3, "theta_0": 1.1, "psi_0": -2.0}
    columns = solution_of(subject_of(BODY, **angles)).columns
    np.testing.assert_allclose(
        _attitude.from_euler(*(np.array([angle]) for angle in angles.values())),
        _attitude.from_quaternion(*(columns[f"q{n}"][:1] for n in "wxyz")),
        atol=1e-12,
    )


def test_the_camera_is_no_mirror_and_sees_the_nearer_faces():
    assert np.linalg.det(space.Camera().see(np.eye(3))) == pytest.approx(1)
    box = solids.box(np.diag([2.0, 3, 4]))
    lit = space.shade(solids.Solid(space.Camera().see(box.faces), box.colours))
    assert len(lit.faces) == 3 and (lit.faces[..., 2].mean(axis=1) > 0).all()


def test_points_too_far_apart_are_not_joined():
    def circle(gap):
        return np.stack([np.cos(gap * np.arange(50)), np.sin(gap * np.arange(50))], axis=1)

    assert trace.is_sparse(circle(1)) and not trace.is_sparse(circle(0.1))


def test_a_refused_value_takes_the_picture_away_until_it_is_mended(top):
    driver, plots = Driver(top), slice(800, None)
    assert driver.inked(plots)
    driver.slide("I1", -0.02)
    driver.settle()
    assert driver.board.notice.get_text() == "No solution: I1 must be positive, but is 0"
    assert not driver.inked(plots)
    driver.explorer.reset()
    driver.settle()
    assert driver.inked(plots) and not driver.board.notice.get_text()


def test_a_slow_solution_shows_no_old_picture_and_gives_way(top):
    driver = Driver(top)
    driver.slide("duration", 1.02)  # 1e10 steps
    driver.explorer.tick()
    assert driver.board.notice.get_text() == "Solving…" and not driver.inked(slice(800, None))
    driver.slide("duration", -0.02)
    driver.settle()
    assert driver.board.solution.end == 2


def test_a_failed_member_says_so_and_is_drawn_only_until_then():
    values = {"theta_0": 1, "theta_dot_0": -3, "psi_dot_0": 0.01}
    driver = Driver(subject_of(TOP, **values))
    with pytest.warns(teetotum.FailureWarning):
        end = float(teetotum.run({**TOP, "values": values}).t)
    assert driver.board.status.get_text().startswith(f"Unresolved at t = {end:.5g} s.")
    assert 0 < driver.board.solution.end <= end
    assert not driver.board.solution.columns["status"].any()


def test_a_frame_is_the_same_however_it_was_reached(top):
    driver = Driver(top)
    first = np.array(driver.canvas.buffer_rgba())
    driver.click(*driver.board.plots.axes[0].transData.transform((1.5, 0)))
    time.sleep(0.002)
    driver.explorer.tick()
    assert driver.board.time == pytest.approx(1.5, abs=0.01)
    painted = np.array(driver.canvas.buffer_rgba())
    driver.board.redraw()
    assert (painted != first).any() and (painted == np.asarray(driver.canvas.buffer_rgba())).all()


def test_a_flight_is_drawn_to_scale_as_far_as_its_stop():
    study = {"model": "flight", "step": 0.05, "duration": 600, "stop": "z < 0"}
    driver = Driver(subject_of(study, pitch_0="10 deg"))
    columns = driver.board.solution.columns
    assert driver.board.status.get_text().startswith("Stopped at") and len(columns["t"]) > 500
    width, _, height = np.ptp(driver.board.scene.trace, axis=0)
    assert width / height == pytest.approx(np.ptp(columns["x"]) / np.ptp(columns["z"]))


def test_a_member_that_stops_at_once_is_drawn_at_its_start():
    driver = Driver(subject_of({"model": "flight", "step": 0.1, "duration": 1, "stop": "z <= 0"}))
    assert list(driver.board.solution.times) == [0] and driver.inked(slice(800, None))


def test_a_typed_model_gets_a_phase_portrait_with_its_own_words():
    model = {
        "name": r"$\oops$",
        "coordinates": ["on"],
        "parameters": {"step": 4},
        "lagrangian": "on'^2/2 - step*on^2/2",
        "units": {"on": r"$\frac$"},
        "observe": {"root": "sqrt(on)"},
    }
    subject = subject_of({"model": model, "step": 0.001, "duration": 0.7}, on_0=1)
    assert {"step", "values.step"} <= set(subject.start)
    (portrait,) = Driver(subject).board.scene.portraits
    assert portrait.axes.get_xlabel() == r"on [$\frac$]"
    np.testing.assert_allclose(portrait.points[-1], [math.cos(1.4), -2 * math.sin(1.4)], atol=1e-5)


def test_a_gif_moves_and_replaces_a_file_only_by_force(study_file, tmp_path, capsys):
    gif = tmp_path / "top.gif"
    gif.write_text("mine")
    gif.chmod(0o600)
    assert main([study_file, "-o", str(gif)]) == 2
    assert "--force" in capsys.readouterr().err and gif.read_text() == "mine"
    assert main([study_file, "-o", str(gif), "--force", "--slider", "l=1/2:pi"]) == 0
    with Image.open(gif) as image:
        first = np.array(image.convert("RGB"))
        image.seek(4)
        assert (np.array(image.convert("RGB")) != first)[:, 300:750].mean() > 0.01
    assert sorted(path.name for path in tmp_path.iterdir()) == ["study.yaml", "top.gif"]
    assert gif.stat().st_mode & 0o777 == 0o600


def test_the_button_saves_under_a_new_name(top, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "teetotum-1.gif").write_text("mine")
    driver = Driver(top)
    driver.explorer.ask_to_save()
    driver.explorer.tick()
    assert (tmp_path / "teetotum-1.gif").read_text() == "mine"
    assert (tmp_path / "teetotum-2.gif").read_bytes().startswith(b"GIF")


def test_a_gif_of_a_failed_member_ends_with_status_3(study_file, tmp_path, capsys):
    assert main([study_file, "--member", "1", "-o", str(tmp_path / "top.gif")]) == 3
    assert "I1 must be positive" in capsys.readouterr().err


def test_with_no_display_it_says_what_to_do(study_file, monkeypatch, capsys):
    monkeypatch.delenv("DISPLAY", raising=False)
    assert main([study_file]) == 1
    assert "-o FILE.gif" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--slider", "thet_0"], "theta_0"),
        (["--slider", "l=2:1"], "a low end and a higher one"),
        (["--slider", "l=2"], "NAME=LOW:HIGH"),
        (["--slider", "l=0:two"], "'two'"),
        (["--member", "2"], "there is no member 2"),
        (["--member", "-1"], "whole number from 0"),
        (["--set", "step"], "KEY=VALUE"),
        (["--set", "m=-1"], "m must not be negative"),
        (["-o", "top.png"], "must end in .gif"),
        (["-o", "missing/top.gif"], "no folder"),
    ],
)
def test_bad_input_gets_one_line(study_file, tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    assert main([study_file, "-o", "top.gif", *words]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and not (tmp_path / "top.gif").exists()
