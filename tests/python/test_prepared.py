"""Studies that are prepared once and run many times."""

import gc
import json
import multiprocessing
import os
import pickle
import runpy
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest

import teetotum

SPRING = {"model": "oscillator", "step": 0.01, "duration": 5}
EVENTFUL = {
    "model": "oscillator",
    "duration": 8,
    "record": ["min(x)"],
    "events": {"up": {"when": "x > 0", "save": 3}},
    "stop": "x_dot > 2",
    "save": {"every": 0.37, "members": "all"},
}


def assert_same_bits(found, dataset):
    for name in set(found) - {"trajectory", "events/up"}:
        wanted = (
            dataset[name].broadcast_like(dataset.status) if "status" in dataset else dataset[name]
        )
        assert found[name].astype(float).tobytes() == wanted.values.astype(float).tobytes(), name


def assert_same_run(found, result):
    assert set(result.data_vars) <= set(found)
    assert_same_bits(found, result)
    for group in {"trajectory", "events/up"} & set(found):
        wanted = teetotum.open(result, group)
        assert set(wanted.data_vars) <= set(found[group])
        assert_same_bits(found[group], wanted)


def test_each_run_has_the_bits_of_an_ordinary_one():
    study = EVENTFUL | {"step": 0.01}
    prepared = teetotum.prepare(study, {"k": 1, "c": 0})
    many = np.linspace(0.5, 9, 70)
    for k, c in [(2, 0.1), (many, 0.3), (many[:3], many[:3] / 9), (2, 0.1)]:
        arrays = {"k": np.atleast_1d(k), "c": np.broadcast_to(c, np.size(k))}
        assert_same_run(prepared.run(k=k, c=c), teetotum.run(study, set=arrays))


def test_grids_draws_and_the_studys_own_arrays_stay():
    values = {"m": [1, 2], "x_0": np.array([1, 2, 3]), "c": {"uniform": [0, 1]}}
    study = EVENTFUL | {"step": 0.01, "values": values, "samples": 4}
    found = teetotum.prepare(study, {"k": 1}).run(k=3)
    assert found.trajectory.x.shape == (24, 23)
    assert_same_run(found, teetotum.run(study, set={"k": np.full(3, 3)}))


def test_derived_values_follow():
    """w is no value of the model's."""
    study = EVENTFUL | {"step": 0.01, "values": {"k": "w^2", "x_dot_0": "k/4"}}
    w = np.array([2, 3])
    found = teetotum.prepare(study, {"w": 1}).run(w=w)
    assert list(found.x_dot_0) == [1, 2.25]
    assert_same_run(found, teetotum.run(study, set={"w": w}))


@pytest.mark.parametrize(
    "times",
    [
        {"step": 0.01, "duration": "7/k", "save": None},
        {"step": "0.01/k", "start_time": "k - 1", "discard": "1/k"},
    ],
)
def test_members_own_times_follow(times):
    k = np.array([0.2, 3, 30])
    found = teetotum.prepare(EVENTFUL | times, {"k": 1}).run(k=k)
    assert_same_run(found, teetotum.run(EVENTFUL | times, set={"k": k}))


def test_derivatives_are_saved_with_the_trajectory(command, tmp_path):
    """x is cos(sqrt(k) t), and most of the save times fall between steps."""
    model = {"coordinates": ["x"], "parameters": {"k": 1}, "lagrangian": "x_dot^2/2 - k*x^2/2"}
    study = SPRING | {"model": model, "method": "rk8", "save": {"every": 0.373}}
    study |= {"values": {"x_0": 1, "k": [2, 3]}, "derivatives": {"of": ["x"], "by": ["k"]}}
    found = teetotum.prepare(study).run()
    t, w = found.trajectory.time, np.sqrt(found.k)[:, None]
    np.testing.assert_allclose(found.trajectory.dx_dk, -t * np.sin(w * t) / (2 * w), atol=1e-11)
    assert_same_run(found, teetotum.run(study))
    (tmp_path / "study.yaml").write_text(json.dumps(study))
    command("run", tmp_path / "study.yaml", "-o", tmp_path / "k.csv")
    rows = np.genfromtxt(tmp_path / "k.trajectory.csv", delimiter=",", names=True)
    assert list(rows["dx_dk"]) == list(found.trajectory.dx_dk.flat)


def test_save_times_need_one_duration():
    with pytest.raises(teetotum.InputError, match="duration must be the same"):
        teetotum.prepare(EVENTFUL | {"step": 0.01, "duration": "7/k"}, {"k": 1})


def test_shapes_and_values_that_are_left_out():
    prepared = teetotum.prepare(SPRING | {"save": {"every": 1}}, {"k": 4, "c": 0})
    prepared.run(k=9, c=1)
    lone, rows = prepared.run(), prepared.run({"c": [0]})
    assert (lone.x.shape, lone.trajectory.x.shape) == ((), (6,))
    assert (rows.x.shape, rows.trajectory.x.shape) == ((1,), (1, 6))
    np.testing.assert_allclose(lone.trajectory.x, np.cos(2 * lone.trajectory.time), atol=1e-3)
    assert pickle.loads(pickle.dumps(lone)).x == lone["x"]


def test_a_tolerance_is_verified_for_the_new_values():
    study = {"model": "oscillator", "duration": 5, "tolerance": 1e-8, "save": {"every": 1}}
    prepared = teetotum.prepare(study, {"k": 1})
    own, ordinary = prepared.run(), teetotum.run(study, set={"k": np.ones(1)})
    assert own.x == ordinary.x and own.estimated_error == ordinary.estimated_error
    stiff = prepared.run(k=400)
    assert stiff.estimated_error <= 1e-8 and stiff.steps_tried > 5 * own.steps_tried
    np.testing.assert_allclose(stiff.trajectory.x, np.cos(20 * np.arange(6)), rtol=0, atol=1e-8)


def test_what_is_not_verified_is_said():
    study = {"model": "oscillator", "duration": 5, "tolerance": 1e-14}
    with pytest.warns(teetotum.RunWarning, match="NOT met by 1 of 2 .* first is member 1"):
        teetotum.prepare(study, {"k": 1}).run(k=[1, 1e5])
    with pytest.warns(teetotum.RunWarning, match="only for the values that the study is prepared"):
        teetotum.prepare(study | {"tolerance": 1e-6, "verify": "sample"}, {"k": 1})


def test_nothing_is_inferred_from_a_value_that_may_change():
    """A splitting ignores loads that depend on velocity, and so serves only with no damping."""
    study = {"model": "rigid_body", "method": "split2", "step": 0.1, "duration": 1}
    with pytest.raises(teetotum.InputError, match="depends on velocity"):
        teetotum.prepare(study, {"damping": 0})
    with pytest.raises(teetotum.InputError, match=r"'c' cannot change.*: k$"):
        teetotum.prepare(SPRING, {"k": 1}).run(c=1)


def test_faults_leave_it_usable():
    with teetotum.prepare(SPRING, {"k": 1, "m": 1}) as prepared:
        wanted = prepared.run()
        with pytest.raises(teetotum.InputError, match="one length"):
            prepared.run(k=[1, 2], m=[1, 2, 3])
        with pytest.raises(teetotum.InputError, match="real numbers"):
            prepared.run(k="stiff")
        with pytest.warns(teetotum.FailureWarning, match="2 of 3 .* member 1, which is invalid"):
            assert list(prepared.run(m=[1, -1, np.nan]).status) == [0, 2, 2]
        assert prepared.run().x == wanted.x
    with pytest.raises(teetotum.InputError, match="closed"):
        prepared.run()


def test_the_kernel_is_released():
    def loaded():
        return sum("r-xp" in line for line in Path("/proc/self/maps").read_text().splitlines())

    model = {"coordinates": ["x"], "parameters": {"k": 1}, "lagrangian": "x_dot^2/2 - k*x^2/2"}
    prepared = teetotum.prepare(SPRING | {"model": model}, {"k": 1})
    gc.collect()
    before = loaded()
    del prepared
    assert loaded() == before - 1


def test_ctrl_c(monkeypatch):
    monkeypatch.setenv("TEETOTUM_INTERPRET", "1")  # which spares a compilation
    prepared = teetotum.prepare(SPRING | {"duration": 1e9, "stop": "x > 1.5"}, {"x_dot_0": 0})
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
            prepared.run()
    finally:
        signal.signal(signal.SIGINT, before)
    assert prepared.run(x_dot_0=2).x == pytest.approx(1.5)


def test_threads_and_a_forked_process():
    prepared = teetotum.prepare(SPRING, {"k": 1}, threads=2)
    stiffnesses = np.linspace(1, 2, 600)
    wanted = prepared.run(k=stiffnesses).x
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda k: prepared.run(k=k).x, stiffnesses[:40])) == list(wanted[:40])

    def check():
        assert np.array_equal(prepared.run(k=stiffnesses).x, wanted)

    child = multiprocessing.get_context("fork").Process(target=check, daemon=True)
    child.start()
    child.join(120)
    assert child.exitcode == 0


def test_the_example_recovers_its_parameters(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    example = runpy.run_path(str(root / "examples" / "fit.py"))
    plt.close("all")
    for name, truth in example["truth"].items():
        error = example["errors"][name]
        assert abs(example["found"][name] - truth) < 3 * error < truth / 10
    numbers, residuals = example["fit"].x, example["residuals"]
    differences = [
        (residuals(numbers + h) - residuals(numbers - h)) / 2e-6 for h in 1e-6 * np.eye(3)
    ]
    np.testing.assert_allclose(example["jacobian"](numbers).T, differences, rtol=0, atol=1e-6)
    assert (tmp_path / "fit.png").exists()
