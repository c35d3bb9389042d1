"""The file that a picture or an animation goes to."""

import os
import shutil
from pathlib import Path

from ._errors import InputError


def check(target: Path, force: bool) -> None:
    if not target.parent.is_dir():
        raise InputError(f"{target}: there is no folder {target.parent}")
    if os.path.lexists(target):
        if not target.is_file():
            raise InputError(f"{target}: not a regular file")
        if not force:
            raise InputError(f"{target}: the file exists; --force replaces it")
        if not os.access(target, os.W_OK):
            raise InputError(f"{target}: the file is write-protected")
    if not os.access(target.resolve().parent, os.W_OK):
        raise InputError(f"{target}: the folder cannot be written")


def write(data: bytes, target: Path, force: bool) -> None:
    """Writes aside and renames, so that a full disk costs no earlier file."""
    real = target.resolve()
    aside = real.with_name(f"teetotum-picture.{os.getpid()}.part")
    try:
        aside.write_bytes(data)
        check(target, force)  # a file may have appeared while we drew
        if real.exists():
            shutil.copymode(real, aside)
        aside.replace(real)
    except OSError as error:
        raise OSError(f"{target}: {error.strerror}") from error
    finally:
        aside.unlink(missing_ok=True)
