"""Writing a figure or a table to a file, in the format that its name asks for."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from cutline.errors import CutlineError
from cutline.exhibits.figure import Printable, Size
from cutline.exhibits.sheet import Flat, Sheet
from cutline.export import printing, spreadsheets
from cutline.progress import Progress
from cutline.saving import replacing
from cutline.text import listed


def format_of(path: Path, formats: Mapping[str, str]) -> str:
    if (kind := path.suffix.lower().removeprefix(".")) not in formats:
        endings = listed((f".{ending}" for ending in formats), quote=False, last="or")
        raise CutlineError(f"The name {path.name} must end in {endings}.")
    return kind


def figure_format(path: Path) -> str:
    return "tiff" if path.suffix.lower() == ".tif" else format_of(path, printing.FORMATS)


def export_figure(figure: Printable, size: Size, path: Path, protected: Iterable[Path]) -> None:
    with replacing(path, protected) as file:
        file.write(printing.render(figure, figure_format(path), size))


def export_table(progress: Progress, table: Sheet | Flat, path: Path, protected: Iterable[Path]) -> None:
    write = spreadsheets.write_csv if format_of(path, spreadsheets.FORMATS) == "csv" else spreadsheets.write_xlsx
    with replacing(path, protected) as file:
        write(progress, table.flat() if isinstance(table, Sheet) else table, file)
