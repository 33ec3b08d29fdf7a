"""Where a project's sources lie. A path often names its user, so the project holds only a key to it."""

import os
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath

from cutline.project.schema import StoredSource

Places = Mapping[str, Path]  # by random keys; kept on the user's own computer


def note_place(source: StoredSource, path: Path, folder: Path, places: Places) -> None:
    """For a project in `folder`."""
    source.path = path.name
    source.from_project = path.name if path.absolute().parent == folder else None
    source.place = next((key for key, known in places.items() if known == path), None)


def located(source: StoredSource, folder: Path, places: Places) -> Path | None:
    """Anyone may have written the project, and merely looking for a path on a server would contact that server.

    So a path in it is followed only within its own folder or the user's home.
    """
    if source.path is None:
        return None

    def followed(text: str | None) -> Path | None:
        path = Path(os.path.normpath(folder / (text or "")))
        is_near = path.is_relative_to(folder) or path.is_relative_to(Path.home())
        return path if text and is_near and os.path.isfile(path) else None  # noqa: PTH113

    beside = folder / PureWindowsPath(source.path).name  # which takes either kind of slash
    return followed(source.from_project) or places.get(source.place or "") or followed(source.path) or beside
