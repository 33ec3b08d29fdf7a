"""Writing a figure, a table or the report to a file, in the format that its name asks for."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from cutline.errors import CutlineError
from cutline.exhibits.figure import Figure, Size
from cutline.exhibits.report import build_report
from cutline.exhibits.sheet import Flat, Sheet
from cutline.export import printing, spreadsheets
from cutline.export.pdf import as_pdf
from cutline.export.word import as_word
from cutline.progress import Progress, part
from cutline.saving import replacing
from cutline.study.study import Study
from cutline.text import listed
from cutline.work import Work

REPORT_FORMATS = {"pdf": "PDF", "docx": "Word document"}


def format_of(path: Path, formats: Mapping[str, str]) -> str:
    if (kind := path.suffix.lower().removeprefix(".")) not in formats:
        endings = listed((f".{ending}" for ending in formats), quote=False, last="or")
        raise CutlineError(f"The name {path.name} must end in {endings}.")
    return kind


def export_figure(figure: Figure, size: Size, path: Path, protected: Iterable[Path]) -> None:
    with replacing(path, protected) as file:
        file.write(printing.render(figure, format_of(path, printing.FORMATS), size))


def export_table(progress: Progress, table: Sheet | Flat, path: Path, protected: Iterable[Path]) -> None:
    write = spreadsheets.write_csv if format_of(path, spreadsheets.FORMATS) == "csv" else spreadsheets.write_xlsx
    with replacing(path, protected) as file:
        write(progress, table.flat() if isinstance(table, Sheet) else table, file)


def export_report(progress: Progress, study: Study, work: Work, path: Path, protected: Iterable[Path] = ()) -> None:
    write = as_pdf if format_of(path, REPORT_FORMATS) == "pdf" else as_word
    with replacing(path, [*study.source_paths, *protected]) as file:
        file.write(write(part(progress, 1, 2), build_report(study, work)))
