"""Measures Teetotum beside its peers, and prints the figures as Markdown."""

import argparse
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from . import (
    body,
    chain,
    chaos,
    curves,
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
    results,
    scaling,
    separable,
    splitting,
    sweeps,
    typed,
    verification,
)
from .session import BENCH, BenchmarkError, Session

# The races at equal error, which are all that the quick form runs.
RACES: dict[str, Callable[[Session], list[results.Standing]]] = {
    "splitting": splitting.run,
    "body": body.run,
    "separable": separable.run,
    "pendulum": pendulum.run,
    "sweeps": sweeps.run,
    "events": events.run,
    "mixed": mixed.run,
}
# They run in this order. The first three measure peak memory, before the driver has grown.
BENCHMARKS: dict[str, Callable[[Session], list[results.Standing] | None]] = {
    "midpoint": midpoint.run,
    "dispersion": dispersion.run,
    "scaling": scaling.run,
    "typed": typed.run,
    "chain": chain.run,
    "curves": curves.run,
    **RACES,
    "chaos": chaos.run,
    "verification": verification.run,
    "host": host.run,
    "python": python.run,
    "pictures": pictures.run,
    "explorer": explorer.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    names = ", ".join(BENCHMARKS)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {names}; by default, all")
    parser.add_argument(
        "--quick",
        action="store_true",
        help="smaller sizes and no repeats; by default, only the races",
    )
    studies = sorted(
        path.stem for path in [*BENCH.glob("mixed/*.yaml"), *BENCH.glob("sweeps/*.yaml")]
    )
    parser.add_argument(
        "--only",
        action="append",
        default=[],
        choices=studies,
        metavar="STUDY",
        help=f"in verification, mixed and sweeps, one of {', '.join(studies)}; it may be repeated",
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
        wanted = arguments.names or (RACES if arguments.quick else BENCHMARKS)
        found = [run(session) or [] for name, run in BENCHMARKS.items() if name in wanted]
        if any(found):
            results.sum_up([standing for standings in found for standing in standings])


if __name__ == "__main__":
    try:
        main()
    except (BenchmarkError, OSError) as error:
        sys.exit(f"bench/run: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
