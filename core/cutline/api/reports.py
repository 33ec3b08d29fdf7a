"""The report, from Python."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Unpack

from cutline.api.tables import Tables
from cutline.api.threads import one_blas_thread
from cutline.errors import CutlineError
from cutline.inputs import call_of
from cutline.keywords import Keywords
from cutline.report_run import Wishes, write_report


@one_blas_thread()
def report(
    table: Tables = None,
    output: str | os.PathLike[str] | None = None,
    *,
    validate: Tables = None,
    kind: str | None = None,
    title: str | None = None,
    authors: str | Sequence[str] | None = None,
    sections: str | Sequence[str] | None = None,
    add: str | Sequence[str] | None = None,
    without: str | Sequence[str] | None = None,
    table_metrics: Mapping[str, str | Sequence[str]] | None = None,
    text: Mapping[str, str] | None = None,
    decimals: int | None = None,
    decimal_mark: str | None = None,
    cautions: str | None = None,
    style: str | os.PathLike[str] | None = None,
    **options: Unpack[Keywords],
) -> None:
    """Write the report to `output`, a .pdf or .docx file.

    `kind` is "diagnostic", "validation" or "business". `sections` gives all of them in order, while `add` and `without`
    change the usual ones. `table_metrics` and `text` are by section. `decimal_mark` is "point" or "comma"; `cautions`
    is "first", "summary" or "notes"; `style` is a style file or a project. The rest is as for `evaluate`.
    """
    if not isinstance(output, str | os.PathLike):
        raise CutlineError('Name the file to write, as in output="report.pdf".')
    wishes = Wishes(
        kind, title, authors, sections, add, without, table_metrics, text, decimals, decimal_mark, cautions, style
    )
    write_report(*call_of(table, validate, options), Path(output).expanduser(), wishes)
