"""Which reader a source needs. Its content decides: lab systems name text files .xls."""

import re
from collections.abc import Collection
from pathlib import Path

from cutline.errors import CutlineError
from cutline.progress import Progress, part
from cutline.reading.arrays import ArrayTable, is_numpy
from cutline.reading.arrow import ArrowTable
from cutline.reading.delimited import DelimitedTable
from cutline.reading.elements import with_elements
from cutline.reading.folders import tables_in
from cutline.reading.source import Source
from cutline.reading.statistical import StatisticalTable
from cutline.reading.table import Table, protected, refusing_failures
from cutline.reading.whole import FrameTable, JsonTable
from cutline.reading.wide import WideTable
from cutline.reading.workbook import WorkbookTable

PROJECT_SUFFIX, MANIFEST = ".cutline", "project.json"  # a project is a zip file that starts with its manifest
_ARROW = {
    rb"PAR1[\0-\x1f]": "parquet",
    rb"ARROW1\0": "feather",
    rb"FEA1\0": "feather 1",
    rb"(?s)\xff{4}...\0": "stream",
}
_STATISTICAL = {
    rb"\$FL[23]": "sav",
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\0": "dta",
    rb"\0{12}\xc2\xea\x81\x60": "sas7bdat",
    rb"HEADER RECORD\*{7}LIB": "xport",
}
_NOT_TABLES = {
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"\{\\rtf": "a text document",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)": "a web page or XML",
    rb"SQLite format": "a database",
    rb"RD[XA]\d\n|X\n\0\0\0": "an R data file",
    rb"\x80[\x02-\x05]": "a Python pickle",
    rb"7z\xbc\xaf|Rar!|BZh\d1AY|\xfd7zXZ|PK\x05\x06": "an archive",
    rb"\x28\xb5\x2f\xfd|\x04\x22\x4d\x18": "packed with Zstandard or LZ4",
    rb"\x89HDF|MATLAB \d\.\d MAT-file": "an HDF5 or MATLAB file",
    rb"ORC[\0-\x08\x11]|Obj\x01": "an ORC or Avro file",
    rb"\0{12}\xc2\xea\x81\x63": "a SAS catalogue of labels",
    rb"\*\*COMPRESSED\*\*": "a SAS CPORT file",
    rb"\x09[\0\x02\x04][\x04\x06]\0": "a sheet of Excel 4 or earlier",
}


def is_project(path: Path) -> bool:
    """By its name too, so that a damaged project is reported as one."""
    try:
        with path.open("rb") as file:
            return file.read(30 + len(MANIFEST))[30:] == MANIFEST.encode() or path.suffix.lower() == PROJECT_SUFFIX
    except OSError:
        return False


def open_table(progress: Progress, source: Source, named: Collection[str] = ()) -> Table:
    """`named` are columns that the user has asked for; they help to find the sheet and the header."""
    if shape := source.layout.shape:
        parts = source.parts
        tables = [open_table(part(progress, at, 2 * len(parts)), one, shape.values) for at, one in enumerate(parts)]
        return WideTable(part(progress, 1, 2), tables, shape, named)
    if source.held:
        return with_elements(FrameTable(source.held.frame, source, source.name), named)
    return with_elements(_opened(progress, source, named), named)


def _opened(progress: Progress, source: Source, named: Collection[str]) -> Table:
    if source.path and is_project(source.path):
        raise CutlineError(f"{source.name} is a project, which is opened on its own and not as a table.")
    with refusing_failures(source.name):
        if source.path and source.path.is_dir():  # Windows would report a lack of permission
            tables_in(source.path)  # refuses one that holds a table in parts
            raise CutlineError(f"{source.name} is a folder. Open a file inside it.")
        with source.open() as file:
            start = file.read(512)
        if is_numpy(start):
            return ArrayTable(progress, source, named)
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return WorkbookTable(progress, source, named)
        for signature, kind in _ARROW.items():
            if re.match(signature, start):
                return ArrowTable(source, kind)
        if b"ENCRYPTEDSAV" in start[:32] or start.startswith(b"PARE\x15"):
            raise protected(source.name)
        for signature, kind in _STATISTICAL.items():
            if re.match(signature, start):
                return StatisticalTable(source, kind)
        for signature, what in _NOT_TABLES.items():
            if re.match(signature, start):
                raise CutlineError(
                    f"{source.name} is {what}, not a table that Cutline reads. Save the table as CSV or xlsx."
                )
        text = re.sub(rb"^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*", b"", start.replace(b"\0", b""))
        is_named_json = source.name.lower().endswith((".json", ".jsonl"))
        if re.match(rb'\[\s*[\[\]{]|\{\s*["}]', text) or (is_named_json and re.search(rb"^\[|\{", text)):
            return JsonTable(progress, source)
        return DelimitedTable(progress, source, named)
