"""Composing the report, and writing it in the background."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from cutline.export.report_files import REPORT_FORMATS, export_report
from cutline.progress import Progress
from cutline.work import Piece
from cutline_gui.dialogs.report import ReportDialog
from cutline_gui.exporting import Exporter
from cutline_gui.project import Project


class Reporter(QObject):
    def __init__(self, window: QWidget, project: Project, exporter: Exporter) -> None:
        super().__init__(window)
        self._window, self._project, self._exporter = window, project, exporter

    def compose(self) -> None:
        dialog = ReportDialog(self._window, self._project.state, self._exporter.work_for())
        dialog.saving.connect(lambda ending: self._write(ending, dialog.proof.done))
        self._project.state.outputs.said.connect(dialog.status.setText)  # it hides the window's own line
        dialog.open()

    def _write(self, ending: str, done: dict[Piece, Any]) -> None:
        """`done` is what the preview has worked out."""
        study, work_for, protected = self._project.state.study, self._exporter.work_for(), self._project.protected

        def write(progress: Progress, path: Path) -> None:
            work = work_for(progress)
            work.done.update(done)
            export_report(progress, study, work, path, protected)

        self._exporter.write("Report", {ending: REPORT_FORMATS[ending]}, write)
