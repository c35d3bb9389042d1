"""How the Python entry point and the C command hand over to each other."""

import os
import shutil
import subprocess
import sys

import pytest


def launch(*words, **options):
    return subprocess.run(words, capture_output=True, text=True, **options)


def test_python_becomes_the_command(command):
    module = (sys.executable, "-m", "teetotum")
    assert launch(*module, "models", "top").stdout == command("models", "top")
    assert launch(*module, "run", "absent.yaml").returncode == 2


def test_says_when_there_is_no_library():
    done = launch(sys.executable, "-m", "teetotum", env=os.environ | {"TEETOTUM_LIBRARY": ""})
    assert done.returncode == 1
    assert "set TEETOTUM_LIBRARY" in done.stderr


def test_importing_loads_nothing_heavy():
    script = "import sys, teetotum.__main__; print('numpy' in sys.modules)"
    assert launch(sys.executable, "-c", script).stdout == "False\n"


def make_python(folder, script):
    folder.mkdir(parents=True)
    (folder / "python3").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "python3").chmod(0o755)


@pytest.fixture
def hand_over(tmp_path, program):
    """A copy of the command, away from build/venv, with only `bin` on its PATH."""
    copy = shutil.copy(program, tmp_path)
    environment = os.environ | {"PATH": str(tmp_path / "bin")}
    return lambda *words: launch(copy, *words, env=environment)


def test_the_command_becomes_python(tmp_path, hand_over):
    make_python(tmp_path / "bin", '[ "$2" = -c ] || { printf "%s|" "$@"; exit 3; }')
    done = hand_over("plot", "a b; $c.nc", "--help")
    assert (done.stdout, done.returncode) == ("-P|-m|teetotum|plot|a b; $c.nc|--help|", 3)

    make_python(tmp_path / "venv" / "bin", '[ "$2" = -c ] || echo own')
    assert hand_over("explore").stdout == "own\n"


def test_the_command_says_how_to_get_the_package(tmp_path, hand_over):
    make_python(tmp_path / "bin", "echo No module named teetotum >&2; exit 1")
    done = hand_over("explore", "study.yaml")
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "pip install" in done.stderr
