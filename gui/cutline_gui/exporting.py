"""Copying and exporting figures and tables, in the background."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLocale, QMimeData, QObject
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QApplication, QWidget

from cutline.exhibits.figure import WHOLE, Figure, Frame
from cutline.exhibits.sheet import Flat, Sheet
from cutline.exhibits.styling import styled
from cutline.export import printing, spreadsheets
from cutline.export.lettering import MM_PER_INCH
from cutline.export.writing import export_figure, export_table
from cutline.progress import Progress
from cutline.project.style_file import write_styles
from cutline.setup.styles import Styles
from cutline.study.study import Study
from cutline.text import counted
from cutline.work import Work
from cutline_gui.dialogs.dialog import ask_where
from cutline_gui.dialogs.figure_editor.dialog import FigureEditor
from cutline_gui.dialogs.figure_editor.draft import zoomed
from cutline_gui.project import Project
from cutline_gui.views.figure_view import FigureView
from cutline_gui.widgets.export_button import Export

CLIPBOARD_PIXELS = 5_000_000  # a larger picture would hold up the window


class Exporter(QObject):
    def __init__(self, window: QWidget, project: Project) -> None:
        super().__init__(window)
        self._window, self._project, self._state = window, project, project.state

    def export(self, request: Export) -> None:
        build, work = request.build, self.work_for()
        if request.kind == "figure" and request.to_clipboard:
            study, zooms = self._study, self._zooms()
            self._state.outputs.start("Copying", lambda p: _as_picture(build(work(p)), study, zooms), self._copy_figure)
        elif request.to_clipboard:
            decimal_mark = QLocale().decimalPoint()
            self._state.outputs.start(
                "Copying", lambda p: _as_clip(p, build(work(p)), decimal_mark), lambda found: self._copy_table(*found)
            )
        else:
            then: Any = self._edit if request.kind == "figure" else self._export_table
            self._state.outputs.start("Preparing", lambda progress: build(work(progress)), then)

    def work_for(self) -> Callable[[Progress], Work]:
        """Work that waits for each piece, and starts from what the window has worked out already."""
        done = self._state.work.results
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

    @property
    def _study(self) -> Study | None:
        return self._state.settled if self._state.is_open else None

    def _zooms(self) -> dict[str, Frame]:
        """Of the plots in view, by the names of their figures."""
        plots = (plot for plot in self._window.findChildren(FigureView) if plot.isVisible())
        return {plot.figure.name: plot.frame for plot in plots if plot.figure}

    def _edit(self, figure: Figure) -> None:
        study, protected = self._study, self._project.protected
        styles = zoomed(figure, self._zooms().get(figure.name, WHOLE), study)
        parent = QApplication.activeModalWidget() or self._window
        editor = FigureEditor(parent, figure, study, styles, self.work_for(), self._project.settings)

        def accepted() -> None:
            (panels, size), kind = editor.composed(), editor.kind
            if study and self._state.is_open:
                self._state.set(styles=editor.draft.styles)
            if editor.wants_export:
                formats = {kind: printing.FORMATS[kind]} | ({"tif": "TIFF"} if kind == "tiff" else {})
                self.write(panels.name, formats, lambda _, path: export_figure(panels, size, path, protected))

        def save(styles: Styles) -> None:
            self.write("Styles", {"json": "Style file"}, lambda _, path: write_styles(styles, path, protected))

        editor.accepted.connect(accepted)
        editor.save_requested.connect(save)
        editor.open()

    def _export_table(self, table: Sheet | Flat) -> None:
        protected, formats = self._project.protected, spreadsheets.FORMATS
        if isinstance(table, Flat) and table.size > spreadsheets.EXCEL_ROWS:
            formats = {"csv": formats["csv"]}
        self.write(table.name, formats, lambda progress, path: export_table(progress, table, path, protected))

    def _copy_figure(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self._state.outputs.say(
            "The figure is copied. Paste it into your document or slide. Export figure… has its caption."
        )

    def _copy_table(self, clip: spreadsheets.Clip, rows: int) -> None:
        content = QMimeData()
        content.setText(clip.text)
        if clip.html:
            content.setHtml(clip.html)
        QGuiApplication.clipboard().setMimeData(content)
        self._state.outputs.say(f"{counted(rows, 'row')} copied. Paste into Word or Excel.")


def _as_picture(figure: Figure, study: Study | None, zooms: Mapping[str, Frame]) -> QImage:
    figure = styled(figure, study, zoomed(figure, zooms.get(figure.name, WHOLE), study))
    size = printing.usual_size(figure)
    most_dpi = MM_PER_INCH * math.sqrt(CLIPBOARD_PIXELS / size.width / printing.height_for(figure, size))
    dpi = min(size.dpi, int(most_dpi))
    pixels = printing.as_pixels(figure, size._replace(dpi=dpi))  # Qt would hold up the window to decode a PNG
    height, width, _ = pixels.shape
    image = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888).convertedTo(QImage.Format.Format_RGB32)
    dots_per_metre = round(1000 * dpi / MM_PER_INCH)
    image.setDotsPerMeterX(dots_per_metre)
    image.setDotsPerMeterY(dots_per_metre)
    return image


def _as_clip(progress: Progress, table: Sheet | Flat, decimal_mark: str) -> tuple[spreadsheets.Clip, int]:
    return spreadsheets.clip(progress, table, decimal_mark), table.size if isinstance(table, Flat) else len(table.rows)
