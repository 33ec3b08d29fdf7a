"""Writing a file so that a failure, or being killed, leaves the one that was there whole."""

import errno
import glob
import os
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from cutline.errors import CutlineError

_CAUSES = {
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "your share of the disk is full",
    errno.EACCES: "you lack permission, or another program has it open",
    errno.ENOENT: "its folder does not exist",
    errno.EISDIR: "that is a folder",
    errno.EROFS: "the disk is read-only",
}


def is_same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return False


def refuse_to_replace(path: Path, protected: Iterable[Path]) -> None:
    if any(is_same_file(path, other) for other in protected):
        raise CutlineError(f"{path.name} holds the data of this study, and is never overwritten. Use another name.")


@contextmanager
def replacing(path: Path, protected: Iterable[Path] = (), wait_for_disk: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete."""
    target = Path(os.path.realpath(path))
    part = target.with_name(f".{target.name[:60]}.{secrets.token_hex(4)}.part")
    try:
        refuse_to_replace(target, protected)
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError(errno.EISDIR if target.is_dir() else errno.EACCES, "")
        remove_leftovers(target)
        with _unfinished(part) as file:
            yield file
            file.flush()
            if wait_for_disk:
                os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, part)
        _move(part, target)
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0) or error.strerror or str(error)
        kept = " The file that was there is unchanged." if os.path.isfile(target) else ""  # noqa: PTH113
        raise CutlineError(f"{path.name} could not be written: {cause}.{kept}") from None
    finally:
        with suppress(OSError):
            part.unlink()


def _move(part: Path, target: Path) -> None:
    """On Windows a virus scanner holds a new file for a moment, and a file that is held cannot move."""
    for pause in (0.01, 0.03, 0.05):
        with suppress(PermissionError):
            part.replace(target)
            return
        time.sleep(pause)
    part.replace(target)


def remove_leftovers(path: Path) -> None:
    """Of a write that was killed, on a system without nameless files."""
    for leftover in path.parent.glob(f".{glob.escape(path.name[:60])}.????????.part"):
        with suppress(OSError):
            leftover.unlink()


@contextmanager
def _unfinished(part: Path) -> Iterator[BinaryIO]:
    """On Linux the file has no name until it is complete, so that being killed leaves no data behind."""
    try:
        descriptor = os.open(part.parent, os.O_TMPFILE | os.O_WRONLY, 0o666)
    except (AttributeError, OSError):
        with part.open("xb") as named:
            yield named
        return
    with os.fdopen(descriptor, "wb") as nameless:
        yield nameless
        # With a descriptor given, Python follows the link in /proc; the path being absolute, it is not used.
        os.link(f"/proc/self/fd/{descriptor}", part, src_dir_fd=descriptor)
