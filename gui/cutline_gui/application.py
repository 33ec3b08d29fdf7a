"""Starting the window."""

import gc
import importlib
import sys
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QSettings, QStandardPaths, QTimer, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from cutline.options import Options
from cutline.reading.source import Held
from cutline_gui.faults import Faults
from cutline_gui.main_window import MainWindow
from cutline_gui.process import share_with_workers
from cutline_gui.screen import explaining_failure


class Application(QApplication):
    """macOS names no file on the command line. It sends an event for each, also to a program that is running."""

    asked_to_open = Signal(list)

    def __init__(self) -> None:
        # macOS sends the words of a command line as files too, and Qt drops those that it was given.
        super().__init__([word for word in sys.argv if not word.startswith("-")])
        self._waiting: list[Path] = []

    def event(self, event: QEvent) -> bool:
        if not (isinstance(event, QFileOpenEvent) and event.file()):
            return super().event(event)
        self._waiting.append(Path(event.file()))
        QTimer.singleShot(0, self._pass_on)  # files that were chosen together open together
        return True

    def _pass_on(self) -> None:
        if self.activeModalWidget():  # its question comes first
            QTimer.singleShot(200, self._pass_on)
        elif self._waiting:
            paths, self._waiting = self._waiting, []
            self.asked_to_open.emit(paths)


def start_session(window: MainWindow) -> None:
    if not window.session.state.is_open:
        gc.freeze()  # the libraries' objects stay for good, and looking through them would make each collection a stall


def start_session_soon(window: MainWindow) -> None:
    """The start screen is up and answering while the libraries behind the analysis load."""
    loading = threading.Thread(target=importlib.import_module, args=["cutline.run"], daemon=True)
    timer = QTimer(window, interval=30)

    def step() -> None:
        if loading.ident is None:
            loading.start()
        elif not loading.is_alive():
            timer.stop()
            start_session(window)

    timer.timeout.connect(step)
    timer.start()


def run(files: Sequence[str | Held], options: Options, when_up: Callable[[], None] = lambda: None) -> int:
    with explaining_failure():
        application = Application()
    application.setApplicationName("Cutline")
    application.setDesktopFileName("cutline")
    own_folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.AppLocalDataLocation))
    _collector = share_with_workers()
    window = MainWindow(QSettings("Cutline", "Cutline"), own_folder / "recovery")
    sys.excepthook = Faults(window).report
    application.asked_to_open.connect(lambda paths: window.session.opener.open_paths(paths))
    window.show()
    when_up()
    if files:
        start_session(window)
        if any(isinstance(file, Held) for file in files):
            window.session.opener.open_held(files, options)
        else:
            window.session.opener.open_paths([Path(str(file)) for file in files], options)
    else:
        start_session_soon(window)
    return application.exec()
