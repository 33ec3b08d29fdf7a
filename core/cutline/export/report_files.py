"""Writing the report, in the format that its name asks for."""

from collections.abc import Iterable
from pathlib import Path

from cutline.exhibits.report import build_report
from cutline.export.pdf import as_pdf
from cutline.export.word import as_word
from cutline.export.writing import format_of
from cutline.progress import Progress, part
from cutline.saving import replacing
from cutline.study.study import Study
from cutline.work import Work

REPORT_FORMATS = {"pdf": "PDF", "docx": "Word document"}


def export_report(progress: Progress, study: Study, work: Work, path: Path, protected: Iterable[Path] = ()) -> None:
    write = as_pdf if format_of(path, REPORT_FORMATS) == "pdf" else as_word
    with replacing(path, [*study.source_paths, *protected]) as file:
        file.write(write(part(progress, 1, 2), build_report(study, work)))
