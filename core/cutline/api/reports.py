"""The report, from Python."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from cutline.api.tables import Tables
from cutline.errors import CutlineError
from cutline.inputs import call_of
from cutline.keywords import Keywords
from cutline.report_run import write_report

if TYPE_CHECKING:
    pass


def report(
    table: Tables = None,
    output: str | os.PathLike[str] | None = None,
    *,
    validate: Tables = None,
    **options: Unpack[Keywords],
) -> None:
    """Write the report to `output`, a .pdf or .docx file. The rest is as for `evaluate`."""
    if not isinstance(output, str | os.PathLike):
        raise CutlineError('Name the file to write, as in output="report.pdf".')
    write_report(*call_of(table, validate, options), Path(output).expanduser())
