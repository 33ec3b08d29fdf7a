"""The encoding and unpacked size of a text source."""

import codecs
import re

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


def survey(progress: Progress, source: Source, size_limit: int) -> tuple[str, int]:
    size, sample, on_disk = 0, b"", (source.stamp() or (0, 0))[0]
    limits.check_size(source.name, on_disk, size_limit)
    with source.open() as file:
        while block := file.read(2**17):
            if not sample and (not block.isascii() or (not size and b"\0" in block)):
                sample = block = block + (b"" if b"\0" in block else file.readline(2**17))  # ends on a whole letter
            size += len(block)
            limits.check_size(source.name, size, size_limit)
            progress(size / max(size, on_disk))
    # A table is mostly digits, which drown the few words that tell encodings apart.
    words = sample if b"\0" in sample else b" ".join(dict.fromkeys(re.findall(rb"[A-Za-z\x80-\xff]+", sample)))
    encoding = source.layout.encoding or chardet.detect(words, include_encodings=ENCODING_NAMES)["encoding"]
    if encoding is None:
        raise CutlineError(f"{source.name} is not a table: it is neither text nor a format that Cutline reads.")
    return codecs.lookup(encoding).name, size
