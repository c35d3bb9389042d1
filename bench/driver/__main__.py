"""Measures Teetotum beside its peers, and prints the figures as Markdown."""

import argparse
import sys
import tempfile
from pathlib import Path

from . import (
    body,
    dispersion,
    events,
    explorer,
    host,
    midpoint,
    mixed,
    pendulum,
    pictures,
    python,
    report,
    scaling,
    separable,
    splitting,
    typed,
    verification,
)
from .session import BENCH, BenchmarkError, Session

# They run in this order. The first three measure peak memory, before the driver has grown.
BENCHMARKS = {
    "midpoint": midpoint.run,
    "dispersion": dispersion.run,
    "scaling": scaling.run,
    "typed": typed.run,
    "separable": separable.run,
    "pendulum": pendulum.run,
    "splitting": splitting.run,
    "body": body.run,
    "events": events.run,
    "verification": verification.run,
    "mixed": mixed.run,
    "host": host.run,
    "python": python.run,
    "pictures": pictures.run,
    "explorer": explorer.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    names = ", ".join(BENCHMARKS)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {names}; by default, all")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, as a smoke test")
    studies = sorted(path.stem for path in (BENCH / "mixed").glob("*.yaml"))
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        choices=studies,
        metavar="STUDY",
        help=f"in verification and mixed, one of {', '.join(studies)}; it may be repeated",
    )
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in BENCHMARKS:
            parser.error(f"there is no benchmark '{name}'; choose from {names}")

    # Results run to gigabytes, and /tmp may be held in memory.
    with tempfile.TemporaryDirectory(dir=arguments.build) as scratch:
        session = Session(
            arguments.build, Path(scratch), arguments.quick, frozenset(arguments.only)
        )
        report.machine(session)
        for name, run in BENCHMARKS.items():
            if name in arguments.names or not arguments.names:
                run(session)


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"bench/run: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
