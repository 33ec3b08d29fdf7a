"""Copying and exporting figures and tables, in the background."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLocale, QMimeData, QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QWidget

from cutline.exhibits.figure import Figure
from cutline.exhibits.sheet import Flat, Sheet
from cutline.export import printing, spreadsheets
from cutline.export.writing import export_figure, export_table
from cutline.progress import Progress
from cutline.text import counted
from cutline.work import Work
from cutline_gui.dialogs.dialog import ask_where
from cutline_gui.dialogs.figure import FigureDialog
from cutline_gui.project import Project
from cutline_gui.widgets.export_button import Export

CLIPBOARD_PIXELS = 5_000_000  # a larger picture would hold up the window


class Exporter(QObject):
    def __init__(self, window: QWidget, project: Project) -> None:
        super().__init__(window)
        self._window, self._project, self._state = window, project, project.state

    def export(self, request: Export) -> None:
        build, work = request.build, self.work_for()
        if request.kind == "figure" and request.to_clipboard:
            self._state.outputs.start("Copying", lambda progress: _as_picture(build(work(progress))), self._copy_figure)
        elif request.to_clipboard:
            decimal_mark = QLocale().decimalPoint()
            self._state.outputs.start(
                "Copying", lambda p: _as_clip(p, build(work(p)), decimal_mark), lambda found: self._copy_table(*found)
            )
        else:
            then: Any = self._choose_size if request.kind == "figure" else self._export_table
            self._state.outputs.start("Preparing", lambda progress: build(work(progress)), then)

    def work_for(self) -> Callable[[Progress], Work]:
        """Work that waits for each piece, and starts from what the window has worked out already."""
        done = {request: found for request, found in self._state.work.done.items() if not isinstance(found, Exception)}
        return lambda progress: Work(progress, done)

    def write(self, name: str, formats: Mapping[str, str], write: Callable[[Progress, Path], None]) -> None:
        def start(path: Path) -> None:
            self._project.remember_folder(path)
            outputs = self._state.outputs
            outputs.start(f"Writing {path.name}", lambda p: write(p, path), lambda _: outputs.say(f"Written: {path}"))

        ask_where(
            QApplication.activeModalWidget() or self._window,
            f"Export: {name}",
            self._project.proposed(name),
            formats,
            start,
        )

    def _choose_size(self, figure: Figure) -> None:
        dialog, protected = FigureDialog(self._window, figure, self._project.settings), self._project.protected

        def chosen() -> None:
            size, formats = dialog.chosen_size, {dialog.kind.value: dialog.kind.value.upper()}
            self.write(figure.name, formats, lambda _, path: export_figure(figure, size, path, protected))

        dialog.accepted.connect(chosen)
        dialog.open()

    def _export_table(self, table: Sheet | Flat) -> None:
        protected, formats = self._project.protected, spreadsheets.FORMATS
        if isinstance(table, Flat) and table.size > spreadsheets.EXCEL_ROWS:
            formats = {"csv": formats["csv"]}
        self.write(table.name, formats, lambda progress, path: export_table(progress, table, path, protected))

    def _copy_figure(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self._state.outputs.say("The figure is copied. Paste it into your document or slide.")

    def _copy_table(self, clip: spreadsheets.Clip, rows: int) -> None:
        content = QMimeData()
        content.setText(clip.text)
        if clip.html:
            content.setHtml(clip.html)
        QGuiApplication.clipboard().setMimeData(content)
        self._state.outputs.say(f"{counted(rows, 'row')} copied. Paste into Word or Excel.")


def _as_picture(figure: Figure) -> QImage:
    size = printing.usual_size(figure)
    most_dpi = printing.MM_PER_INCH * math.sqrt(CLIPBOARD_PIXELS / size.width / printing.height_for(figure, size))
    return QImage.fromData(printing.render(figure, "png", size._replace(dpi=min(size.dpi, int(most_dpi)))))


def _as_clip(progress: Progress, table: Sheet | Flat, decimal_mark: str) -> tuple[spreadsheets.Clip, int]:
    return spreadsheets.clip(progress, table, decimal_mark), table.size if isinstance(table, Flat) else len(table.rows)
