"""Make the pictures in `docs/images` from the samples."""

import os
import tempfile
from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

import cutline
from cutline.metrics.goals import GOALS, Rule
from cutline.setup.setup import Limit
from cutline_gui.main_window import MainWindow
from cutline_gui.pages.binary.choose import ChoosePage
from cutline_gui.pages.binary.compare import CompareCurvesPage
from cutline_gui.pages.binary.threshold import ThresholdPage
from cutline_gui.pages.multiclass.classes import ClassesPage
from cutline_gui.pages.page import Page
from cutline_gui.pages.regression.errors import ErrorsPage
from cutline_gui.process import share_with_workers
from cutline_resources import samples

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
SHOTS: list[tuple[int, type[Page], str]] = [
    (0, ThresholdPage, "threshold"),
    (0, ChoosePage, "choose"),
    (0, CompareCurvesPage, "compare"),
    (2, ErrorsPage, "errors"),
    (3, ClassesPage, "classes"),
    (4, ThresholdPage, "follow-up"),
]


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application, _collector = QApplication([]), share_with_workers()
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(
            QSettings(str(Path(folder, "settings.ini")), QSettings.Format.IniFormat), Path(folder) / "recovery"
        )
        window.set_theme("Light")
        window.showNormal()
        window.resize(1366, 740)

        def settle() -> None:
            state = window.session.state
            while state.errand.job or state.steps.are_waiting or state.work.busy_seconds is not None:
                application.processEvents()
            for _ in range(5):
                application.processEvents()

        session = window.session
        for sample, page, name in SHOTS:
            session.project.start(None)
            session.opener.open_sample(samples()[sample])
            settle()
            if page is ChoosePage:
                session.workspace.pages.page_of(ChoosePage).apply(Rule(GOALS["assured-sensitivity"], 0.9))
            if page is ErrorsPage:
                session.state.ask(Limit(50))
            session.workspace.show_page(page)
            session.workspace.setFocus()  # takes the mark off the page's first field
            settle()
            window.grab().save(str(IMAGES / f"{name}.png"))
        window.close_unasked()
    relapse = samples()[4]
    panels = cutline.figure(["roc", "calibration"], relapse.path, **relapse.options)
    panels.savefig(IMAGES / "figure.png", dpi=180)


if __name__ == "__main__":
    main()
