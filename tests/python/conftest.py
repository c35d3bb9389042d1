"""`./quickstart test` runs these. By hand, set TEETOTUM_LIBRARY to a built libteetotum.so."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = ROOT / "src" / "python"
LIBRARY = Path(os.environ.get("TEETOTUM_LIBRARY", ROOT / "build" / "libteetotum.so")).absolute()

# Also for the processes that tests start.
sys.path.insert(0, str(PACKAGE))
os.environ["PYTHONPATH"] = str(PACKAGE)
os.environ["TEETOTUM_LIBRARY"] = str(LIBRARY)
# Most tests have many models and few members. This compiler does not optimize, and changes no bit.
if (quick := LIBRARY.parent / "tests" / "quick_cc").exists():
    os.environ["TEETOTUM_CC"] = str(quick)


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def program():
    """The C command."""
    return LIBRARY.with_name("teetotum")


@pytest.fixture(scope="session")
def command(program):
    """Runs the C command, checks its exit status, and gives its standard output."""

    def run(*words, status=0):
        done = subprocess.run([program, *map(str, words)], capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stdout

    return run
