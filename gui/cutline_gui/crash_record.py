"""The file that keeps a window's setup in case of a crash, and those that other windows left behind."""

import secrets
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile

from cutline.errors import CutlineError
from cutline.project.recovery import Recovery, recorded
from cutline.saving import remove_leftovers, replacing


class CrashRecord:
    def __init__(self, folder: Path) -> None:
        self._path = folder / f"{secrets.token_hex(8)}.json"
        self._lock = _lock_for(self._path)
        self._written: bytes | None = None
        self._is_closed = False

    def keep(self, content: bytes | None) -> None:
        """None: there is nothing to lose."""
        if self._is_closed or content == self._written:
            return
        with suppress(OSError, CutlineError):  # a full disk must not stop the work itself
            if content is None:
                self._path.unlink(missing_ok=True)
            else:
                self._claim()
                with replacing(self._path, wait_for_disk=False) as file:  # this runs at every key press
                    file.write(content)
            self._written = content

    def take_over(self, left_behind: Path) -> None:
        """It stays until a newer one has been written."""
        with suppress(OSError):
            self._claim()
            left_behind.replace(self._path)
            self._written = self._path.read_bytes()

    def _claim(self) -> None:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)

    def interrupted(self) -> tuple[Path, Recovery] | None:
        """The latest setup that a window left behind without closing."""
        with suppress(OSError):
            for path in sorted(self._path.parent.glob("*.json"), key=lambda path: -path.stat().st_mtime):
                if path != self._path and not _is_in_use(path):
                    if found := recorded(path):
                        remove_leftovers(Path(found.project or path))
                        return path, found
                    path.unlink()
        return None

    def close(self) -> None:
        self.keep(None)
        self._is_closed = True
        self._lock.unlock()


def _is_in_use(record: Path) -> bool:
    lock = _lock_for(record)
    if lock.tryLock(0):
        lock.unlock()
        return False
    return lock.error() == QLockFile.LockError.LockFailedError  # on a full disk no lock can be made


def _lock_for(record: Path) -> QLockFile:
    lock = QLockFile(str(record.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process has gone
    return lock
