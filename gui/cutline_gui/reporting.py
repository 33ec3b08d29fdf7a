"""Composing the report, and writing it in the background."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from cutline.export.report_files import REPORT_FORMATS, export_report
from cutline_gui.exporting import Exporter
from cutline_gui.project import Project


class Reporter(QObject):
    def __init__(self, window: QWidget, project: Project, exporter: Exporter) -> None:
        super().__init__(window)
        self._window, self._project, self._exporter = window, project, exporter

    def compose(self) -> None:
        self.write("pdf")

    def write(self, kind: str) -> None:
        study, work, protected = self._project.state.study, self._exporter.work_for(), self._project.protected
        formats = {kind: REPORT_FORMATS[kind]}
        self._exporter.write("Report", formats, lambda p, path: export_report(p, study, work(p), path, protected))
