"""Progress, Ctrl-C, threads and processes."""

import io
import multiprocessing
import os
import signal
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest

import teetotum

TOP = {"model": "top", "step": 0.01, "duration": 14, "values": {"l": {"uniform": [1, 2]}}}
ENDLESS = TOP | {"duration": 1e9}


class Stop(Exception):
    pass


def press_ctrl_c(done, total):
    os.kill(os.getpid(), signal.SIGINT)


@pytest.fixture
def ctrl_c():
    """A shell starts a background job with SIGINT ignored."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_stops_a_run_and_leaves_nothing(ctrl_c, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        teetotum.run(ENDLESS, progress=press_ctrl_c)
    assert not list(tmp_path.iterdir())


def test_ctrl_c_keeps_the_old_result(ctrl_c, tmp_path):
    old = teetotum.run(TOP, output=tmp_path / "top.nc")
    with pytest.raises(KeyboardInterrupt):
        teetotum.run(ENDLESS, output=tmp_path / "top.nc", force=True, progress=press_ctrl_c)
    assert teetotum.open(tmp_path / "top.nc").identical(old)
    assert not list(tmp_path.glob("*.part"))


def test_progress_ends_at_the_total():
    reports = []
    teetotum.run(TOP, set={"samples": 7}, progress=lambda *report: reports.append(report))
    assert reports[-1] == (7, 7)


class Terminal(io.StringIO):
    """Ends the run at the first line that it is shown."""

    def isatty(self):
        return True

    def flush(self):
        raise Stop


class Notebook(Terminal):
    __module__ = "ipykernel.iostream"

    def isatty(self):
        return False


@pytest.mark.parametrize("screen", [Terminal, Notebook])
def test_progress_is_shown_to_a_person(screen, monkeypatch):
    monkeypatch.setattr(sys, "stderr", screen())
    with pytest.raises(Stop):
        teetotum.run(ENDLESS)
    assert "% done" in sys.stderr.getvalue()


def final_tilts(seed):
    result = teetotum.run(TOP, set={"samples": 300, "seed": seed})
    assert teetotum.replay(result, 5, every=7).theta[-1] == result.theta[5]
    return result.theta.values.tolist()


def test_threads():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(final_tilts, range(8))) == list(map(final_tilts, range(8)))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes(method):
    studies = [TOP | {"samples": 300, "seed": seed} for seed in range(3)]
    wanted = list(map(teetotum.run, studies))  # first, since OpenMP can hang after a fork
    with multiprocessing.get_context(method).Pool(2) as pool:
        results = pool.map_async(teetotum.run, studies).get(timeout=120)
        with pytest.raises(teetotum.InputError, match="duration"):
            pool.apply_async(teetotum.run, [{"model": "top"}]).get(timeout=120)
    assert all(result.equals(other) for result, other in zip(results, wanted, strict=True))
    assert "300 ok" in teetotum.summary(results[0])
