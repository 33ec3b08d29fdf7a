"""The encoding and unpacked size of a text source."""

import codecs
import encodings
import io
import pkgutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import cast

import chardet

from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.reading import limits
from cutline.reading.source import Source

ENCODING_NAMES = {
    "utf-8": "UTF-8",
    "utf-8-sig": "UTF-8 (Excel)",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16 LE",
    "utf-16-be": "UTF-16 BE",
    "utf-32": "UTF-32",
    "cp1252": "Western (1252)",
    "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "mac-roman": "Mac Roman",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "cp949": "Korean (949)",
}
BLOCK_BYTES = 2**17
_NOT_FOR_FILES = {"charmap", "idna", "mbcs", "oem", "punycode", "raw_unicode_escape", "undefined", "unicode_escape"}
_MARKING, _MARK = "cutline-mark", "\ud800"  # an error handler, and what it puts in place of bytes: no text holds that

codecs.register_error(_MARKING, lambda error: (_MARK, cast(UnicodeDecodeError, error).end))


@cache
def all_encodings() -> dict[str, str]:
    """Each one that Python has, with the name to show: the usual ones first."""
    names = set()
    for module in pkgutil.iter_modules(encodings.__path__):
        if module.name not in _NOT_FOR_FILES:
            with suppress(LookupError):  # not an encoding of text
                b"a".decode(module.name, "ignore")
                names.add(codecs.lookup(module.name).name)
    return ENCODING_NAMES | {name: name for name in sorted(names - ENCODING_NAMES.keys())}


def survey(progress: Progress, source: Source, size_limit: int) -> tuple[str, int]:
    size, sample, on_disk = 0, b"", (source.stamp() or (0, 0))[0]
    limits.check_size(source.name, on_disk, size_limit)
    with source.open() as file:
        while block := file.read(BLOCK_BYTES):
            # Plain ASCII says nothing, and the first accent may be a million rows down.
            if not sample and (not block.isascii() or (not size and b"\0" in block)):
                sample = block = block + file.read(BLOCK_BYTES)
            size += len(block)
            limits.check_size(source.name, size, size_limit)
            progress(size / max(size, on_disk))
    encoding = (
        source.layout.encoding
        or chardet.detect(sample, max_bytes=2 * BLOCK_BYTES, include_encodings=ENCODING_NAMES)["encoding"]
    )
    if encoding is None:
        raise CutlineError(f"{source.name} is not a table: it is neither text nor a format that Cutline reads.")
    return codecs.lookup(encoding).name, size


@contextmanager
def refusing_undecodable(source: Source, encoding: str) -> Iterator[None]:
    """A decoder does not know the line that it fails in, so the source is then read again to find it."""
    try:
        yield
    except UnicodeDecodeError:
        with io.TextIOWrapper(source.open(), encoding, _MARKING) as text:
            number = next((number for number, line in enumerate(text, 1) if _MARK in line), None)
        if number is None:
            raise
        raise CutlineError(
            f"{source.name} is not text in the encoding {encoding} throughout: see line {number}.",
            "Mend that line, or name the file's encoding with --encoding.",
            field="layout",
        ) from None
