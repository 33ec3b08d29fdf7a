"""The files that were opened or saved last, and where the sources of projects lie."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSettings

MOST = 8
PLACES = "sources"


def last_folder(settings: QSettings) -> Path:
    return Path(str(settings.value("folder", "")) or Path.home())


def recent_files(settings: QSettings) -> list[Path]:
    stored: Any = settings.value("recent", [], list)
    return [Path(path) for path in stored]


def set_recent_files(settings: QSettings, paths: Sequence[Path]) -> None:
    settings.setValue("recent", [str(path) for path in dict.fromkeys(paths)][:MOST])


def source_places(settings: QSettings) -> dict[str, Path]:
    """Where the sources of saved projects lie, by the keys that those projects hold."""
    keys = (key for key in settings.allKeys() if key.startswith(f"{PLACES}/"))
    return {key.removeprefix(f"{PLACES}/"): Path(str(settings.value(key))) for key in keys}


def remember_sources(settings: QSettings, paths: Sequence[Path]) -> None:
    for path in set(paths).difference(source_places(settings).values()):
        settings.setValue(f"{PLACES}/{secrets.token_hex(8)}", str(path))


def forget_sources(settings: QSettings) -> None:
    settings.remove(PLACES)
