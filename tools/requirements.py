"""Prints what the Python package needs, with the extras that are named, for pip's -r."""

import sys
import tomllib
from pathlib import Path

with (Path(__file__).parent.parent / "pyproject.toml").open("rb") as file:
    project = tomllib.load(file)["project"]
extras = (line for extra in sys.argv[1:] for line in project["optional-dependencies"][extra])
print(*project["dependencies"], *extras, sep="\n")
