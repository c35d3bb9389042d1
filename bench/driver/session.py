"""Running whole processes, and measuring them from outside."""

import csv
import os
import re
import shlex
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

BENCH = Path(__file__).parent.parent
SOME_MEMBERS_FAILED = 3  # Teetotum's exit status

Member = dict[str, str]  # a row of a result


class BenchmarkError(Exception):
    """A program failed, or gave results that are not worth timing."""


@dataclass(frozen=True)
class Outcome:
    output: str
    seconds: float
    # Linux carries the driver's own peak, under 20 MB, into this.
    peak_megabytes: float


class MembersFailed(BenchmarkError):
    """Teetotum finished its run, but not every member."""

    def __init__(self, message: str, outcome: Outcome) -> None:
        super().__init__(message)
        self.outcome = outcome


@dataclass(frozen=True)
class Setting:
    """Where Teetotum computes."""

    backend: str = "cpu"
    precision: str = "double"
    threads: int = 1


ONE_THREAD = Setting()


@dataclass(frozen=True)
class Study:
    """A study file, and what `--set` changes in it."""

    path: Path
    changes: dict[str, str] = field(default_factory=dict)

    def but(self, **changes: object) -> "Study":
        return Study(self.path, self.changes | {key: str(value) for key, value in changes.items()})


@contextmanager
def conversation(command: list[str], **environment: str) -> Iterator[Callable[[str], str]]:
    """With a program that answers each line with a line, and ends when its input does."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, text=True, env=os.environ | environment
    ) as process:

        def ask(question: str) -> str:
            assert process.stdin and process.stdout
            print(question, file=process.stdin, flush=True)
            if answer := process.stdout.readline():
                return answer
            raise BenchmarkError(f"{shlex.join(command)} ended with status {process.wait()}")

        yield ask


@dataclass(frozen=True)
class Session:
    build: Path
    scratch: Path
    quick: bool
    only: frozenset[str] = (
        frozenset()
    )  # of the studies in bench/mixed and bench/sweeps; if empty, all

    def wants(self, name: str) -> bool:
        return name in self.only or not self.only

    def measure(self, command: list[str], stdin: str = "", **environment: str) -> Outcome:
        with (
            tempfile.TemporaryFile("w+") as given,
            tempfile.TemporaryFile("w+") as output,
            tempfile.TemporaryFile("w+") as errors,
        ):
            given.write(stdin)
            given.seek(0)
            began = time.perf_counter()
            with subprocess.Popen(
                command, stdin=given, stdout=output, stderr=errors, env=os.environ | environment
            ) as process:
                _, status, usage = os.wait4(process.pid, 0)
                process.returncode = os.waitstatus_to_exitcode(status)
            seconds = time.perf_counter() - began
            output.seek(0)
            errors.seek(0)
            outcome = Outcome(output.read(), seconds, usage.ru_maxrss * 1024 / 1e6)
            status = process.returncode
            if status == 0:
                return outcome
            message = f"{shlex.join(command)} ended with status {status}\n{errors.read()}"
            if status == SOME_MEMBERS_FAILED:
                raise MembersFailed(message, outcome)
            raise BenchmarkError(message)

    def peer(self, name: str) -> str:
        return str(self.build / "bench" / name)

    def teetotum(
        self, *words: str, setting: Setting | None = None, cache: Path | None = None
    ) -> Outcome:
        command = [str(self.build / "teetotum"), *words]
        if setting is None:
            return self.measure(command)
        threads = str(setting.threads)
        command += ["--backend", setting.backend, "--precision", setting.precision]
        return self.measure(
            [*command, "--threads", threads],
            TEETOTUM_CACHE=str(cache or self.build / "kernels"),
            POCL_CACHE_DIR=str(self.build / "pocl"),
            # PoCL keeps threads of its own, and renamed their limit in version 4.
            POCL_MAX_PTHREAD_COUNT=threads,
            POCL_CPU_MAX_CU_COUNT=threads,
        )

    def run(
        self, study: Study, *words: str, setting: Setting = ONE_THREAD, cache: Path | None = None
    ) -> Outcome:
        changes = (word for item in study.changes.items() for word in ("--set", "=".join(item)))
        return self.teetotum("run", str(study.path), *changes, *words, setting=setting, cache=cache)

    def run_despite_failures(self, study: Study, *words: str) -> Outcome:
        try:
            return self.run(study, *words)
        except MembersFailed as failure:
            return failure.outcome

    def seconds(self, study: Study, setting: Setting = ONE_THREAD) -> float:
        """Of the whole process, with no result file."""
        return self.run(study, setting=setting).seconds

    def solve(self, study: Study, setting: Setting = ONE_THREAD) -> list[Member]:
        return list(csv.DictReader(self.run(study, "-o", "-", setting=setting).output.splitlines()))

    def nanoseconds_at_peak(self, setting: Setting, model: str, method: str) -> float:
        """What a member's step would take if its arithmetic ran at the measured FMA peak."""
        text = self.teetotum("bench", setting=setting).output
        peak = re.search(r"^FMA peak +([\d.]+) GFLOP/s", text, re.MULTILINE)
        row = re.search(rf"^{model} +{method} +([\d.]+) +([\d.]+) ", text, re.MULTILINE)
        if not peak or not row:
            raise BenchmarkError(f"teetotum bench gave no figures for {model}, {method}:\n{text}")
        flops = float(row[1]) * float(row[2])
        return flops / float(peak[1])
