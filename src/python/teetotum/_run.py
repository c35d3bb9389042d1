"""Running an ensemble."""

import os
from contextlib import nullcontext
from pathlib import Path

import xarray as xr

from . import _results, _study
from ._errors import FailureWarning, InputError, MachineError, warn
from ._job import Progress, carry_out
from ._library import FIRST_FAILURE, STATUSES, Handle, PathLike, handle, library, scratch

_RESUME_HINT = "; the work so far is kept, and --resume goes on from it"


def _check_output(output: PathLike | None, resume: bool, checkpoint: float | None) -> None:
    if output is None and (resume or checkpoint is not None):
        raise InputError("resume and checkpoint need an output, since the work is kept beside it")
    if output is not None and not os.fspath(output).lower().endswith(".nc"):
        raise InputError(
            f"output must end in .nc, not '{os.fspath(output)}'; for CSV, use the command or "
            "result.to_dataframe().to_csv()"
        )


def _warn_of_failures(counts: list[int]) -> None:
    failures = dict(zip(STATUSES[FIRST_FAILURE:], counts[FIRST_FAILURE:], strict=True))
    if failed := sum(failures.values()):
        kinds = ", ".join(f"{count} {name}" for name, count in failures.items() if count)
        warn(
            FailureWarning(
                f"{failed} of {sum(counts)} members failed ({kinds}); leave them out of an output "
                "as in result.energy.where(result.status < 2), and see teetotum.summary(result) "
                "for a remedy"
            )
        )


def run(
    study: _study.Study,
    *,
    set: _study.Settings | None = None,
    output: PathLike | None = None,
    force: bool = False,
    resume: bool = False,
    checkpoint: float | None = None,
    progress: Progress = None,
    backend: str | None = None,
    device: int | None = None,
    threads: int | None = None,
    precision: str | None = None,
) -> xr.Dataset:
    """Runs a study, and gives its members as the netCDF result lays them out.

    `study` is a study file's path, or a dict with the same keys. As a model's value, a list is a
    grid axis and a NumPy array is a column with a number for each member. `set` replaces keys or
    values as --set does, and the options after it are also the command's.

    `progress` is True, False, or a function of the members done and their total. By default it is
    shown if standard error is a terminal or a notebook.
    """
    _check_output(output, resume, checkpoint)

    def task(options: Handle) -> list[int]:
        with _study.opened(study, set) as made, handle("summary", "tt_run", made, options) as ended:
            return [library().tt_summary_count(ended, code) for code in range(len(STATUSES))]

    with scratch("result.nc") if output is None else nullcontext(Path(output)) as path:
        choices = {
            "output": path,
            "force": "true" if force else None,
            "resume": "true" if resume else None,
            "checkpoint": checkpoint,
            "backend": backend,
            "device": device,
            "threads": threads,
            "precision": precision,
        }
        try:
            counts = carry_out(task, choices, progress)
        except MachineError as error:
            if output is None:  # the checkpoint goes with the scratch folder
                raise MachineError(str(error).removesuffix(_RESUME_HINT)) from None
            raise
        result = _results.load(path, temporary=output is None)
    _warn_of_failures(counts)
    return result
