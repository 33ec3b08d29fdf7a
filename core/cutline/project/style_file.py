"""Styles in a file of their own, or taken from a project, for use in another."""

import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import msgspec

from cutline.errors import CutlineError
from cutline.project.file import UNREADABLE
from cutline.reading.formats import MANIFEST, is_project
from cutline.reading.limits import STREAMED_BYTES, check_size
from cutline.reading.table import refusing_failures
from cutline.saving import replacing
from cutline.setup.styles import Styles

MOST_BYTES = 2**20


def styles_from(path: Path) -> Styles:
    """Of a project, only the setup is read."""
    path = path.expanduser()
    with refusing_failures(path.name), path.open("rb") as file:
        try:
            if is_project(path):
                with zipfile.ZipFile(file) as archive:
                    check_size(path.name, archive.getinfo(MANIFEST).file_size, STREAMED_BYTES)
                    written = msgspec.json.decode(archive.read(MANIFEST))["setup"].get("styles", {})
            else:
                written = msgspec.json.decode(file.read(MOST_BYTES).removeprefix(b"\xef\xbb\xbf"))
            styles = msgspec.convert(written, Styles)
        except (*UNREADABLE, AttributeError) as error:
            raise CutlineError(f"{path.name} is neither a style file nor a project ({str(error)[:160]}).") from None
    if unknown := next(_unknown(written, msgspec.to_builtins(styles)), None):
        raise CutlineError(f'{path.name} has "{unknown[:80]}", which is no part of a style.')
    return styles


def _unknown(written: Any, read: Any) -> Iterator[str]:
    """A misspelt key would otherwise do nothing, silently."""
    if isinstance(written, dict):
        for key, value in written.items():
            yield from _unknown(value, read[key]) if key in read else [key]
    elif isinstance(written, list):
        for pair in zip(written, read, strict=True):
            yield from _unknown(*pair)


def write_styles(styles: Styles, path: Path, protected: Iterable[Path]) -> None:
    with replacing(path, protected) as file:
        file.write(msgspec.json.format(msgspec.json.encode(styles)) + b"\n")
