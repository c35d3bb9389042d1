"""Counts the floating-point work in each case of `teetotum bench`, and writes src/bench/counts.c.

usage: python3 tools/count_operations.py BUILD_FOLDER

Callgrind tells how often each instruction of the AVX2 kernels runs, and objdump what it is. So the
counts leave out whatever the compiler drops, and include iterations, which go on until the slowest
member of a block is done. It needs valgrind, and a processor with AVX2.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

TABLE = Path(__file__).resolve().parent.parent / "src" / "bench" / "counts.c"
HEAD = """/* Written by tools/count_operations.py: flops and operations, in double and in single. */
#include "bench/cases.h"

const tt_operation_count tt_counts[][TT_PRECISIONS] = {
"""
TAIL = "};\n\nconst size_t tt_counted_cases = TT_COUNT(tt_counts);\n"

CALLGRIND = [
    *("valgrind", "--quiet", "--tool=callgrind", "--dump-instr=yes", "--dump-line=no"),
    *("--compress-pos=no", "--compress-strings=no"),
    *("--toggle-collect=tt_batch_advance", "--dump-after=tt_batch_advance"),
]

FLOPS = {"add": 1, "sub": 1, "mul": 1, "div": 1, "sqrt": 1, "f": 2, "cmp": 0, "min": 0, "max": 0}
ARITHMETIC = re.compile(
    rf"^ *(?P<address>\w+):\s+v(?P<kind>{'|'.join(FLOPS)})\w*(?P<form>[ps][sd]) (?P<operands>.*)",
    re.MULTILINE,
)


class Work(NamedTuple):
    flops: float
    operations: float


@cache
def arithmetic_in(binary: str) -> dict[int, Work]:
    """By address."""
    command = ["objdump", "--disassemble", "--no-show-raw-insn", binary]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    found = {}
    for line in ARITHMETIC.finditer(listing):
        vector_bytes = 32 if "ymm" in line["operands"] else 16
        lanes = {"pd": vector_bytes // 8, "ps": vector_bytes // 4}.get(line["form"], 1)
        found[int(line["address"], 16)] = Work(lanes * FLOPS[line["kind"]], lanes)
    return found


def executions(profile: Path) -> Iterator[tuple[str, int, int]]:
    """Each instruction's file and address, and how often it ran."""
    binary = ""
    lines = iter(profile.read_text(encoding="utf-8").splitlines())
    for line in lines:
        if line.startswith("ob="):
            binary = line.removeprefix("ob=")
        elif line.startswith("calls="):
            next(lines)  # the cost of the call, which is also listed where it arose
        elif line.startswith("0x") and Path(binary).is_file():
            address, times = line.split()
            yield binary, int(address, 16), int(times)


def work_in(profile: Path, steps: int) -> Work:
    flops = operations = 0.0
    for binary, address, times in executions(profile):
        work = arithmetic_in(binary).get(address, Work(0, 0))
        flops += times * work.flops
        operations += times * work.operations
    return Work(flops / steps, operations / steps)


def count(program: Path, precision: str) -> dict[str, Work]:
    """For one member's step of each case."""
    environment = {**os.environ, "TEETOTUM_ISA": "avx2"}
    with tempfile.TemporaryDirectory() as folder:
        command = [*CALLGRIND, f"--callgrind-out-file={folder}/profile", str(program), precision]
        output = subprocess.check_output(command, env=environment, text=True)
        cases = (line.split(maxsplit=1) for line in output.splitlines())
        return {
            name: work_in(Path(folder, f"profile.{2 * number}"), int(steps))
            for number, (steps, name) in enumerate(cases, start=1)
        }


def main(build: Path) -> None:
    subprocess.run(["cmake", "--build", build, "--target", "run_cases"], check=True)
    double, single = (count(build / "src/bench/run_cases", name) for name in ("double", "single"))

    def row(name: str) -> str:
        pairs = (f"{{{w.flops:.0f}, {w.operations:.0f}}}" for w in (double[name], single[name]))
        return f"    /* {name} */ {{{', '.join(pairs)}}},\n"

    TABLE.write_text(HEAD + "".join(map(row, double)) + TAIL, encoding="utf-8")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
