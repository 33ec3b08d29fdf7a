"""Tables and options to a written report: the path that the command line and Python share."""

import os
from collections.abc import Sequence
from pathlib import Path

from cutline.errors import CutlineError
from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import TableLike, study_of
from cutline.work import Work


def write_report(given: Sequence[TableLike], options: Options, output: Path) -> None:
    from cutline.export.report_files import REPORT_FORMATS, export_report
    from cutline.export.writing import format_of

    format_of(output, REPORT_FORMATS)
    if options.metric:
        raise CutlineError("A report holds every metric that applies, so --metric does not apply.")
    read = [Path(table).expanduser() for table in given if isinstance(table, str | os.PathLike)]
    export_report(unwatched, study_of(given, options), Work(), output, read)
