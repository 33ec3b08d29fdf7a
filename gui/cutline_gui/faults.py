"""What the user sees of an error that nobody foresaw."""

import platform
import sys
import traceback
from importlib.metadata import version
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, QTimer, Signal, qVersion
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QApplication, QPlainTextEdit, QWidget

from cutline.errors import NO_MEMORY
from cutline_gui.dialogs.dialog import Dialog, tell
from cutline_gui.widgets.basics import STRETCH, button, column, label, named, row

EXPLANATION = (
    "Cutline met an error that it did not expect, so the last step may not have happened and the page may be out of "
    "date. Your work is still open: undo the step if the page looks wrong, and save the project.\n\n"
    "The details below help to mend it. They hold none of your data, and are not sent anywhere."
)


def details_of(error: BaseException) -> str:
    """Without the error's own message, which may quote a cell."""
    lines = [f"Cutline {version('cutline')}, Python {platform.python_version()}, Qt {qVersion()}, {platform.system()}"]
    lines.append(f"{type(error).__module__}.{type(error).__qualname__}")
    for frame in traceback.extract_tb(error.__traceback__):
        lines.append(f"  {'/'.join(Path(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}")
    return "\n".join(lines)


class FaultDialog(Dialog):
    def __init__(self, parent: QWidget, details: str) -> None:
        super().__init__(parent, "Something went wrong", "fault_dialog", "Go on")
        text = named(QPlainTextEdit(details, readOnly=True), "fault_details", "Details")
        text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        copy = button("Copy the details", lambda: QGuiApplication.clipboard().setText(details), name="copy_details")
        footer = row(copy, STRETCH, self.buttons(cancel=False))
        self.setLayout(column(label(EXPLANATION, wrap=True), text, footer, margin=14))
        self.fit_on_screen(620, 400)


class Faults(QObject):
    """`report` is for `sys.excepthook`."""

    _caught = Signal(str, bool)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._showing: set[str] = set()
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)  # not in the middle of what failed

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.exit(130)
        elif (details := details_of(error)) not in self._showing:
            self._showing.add(details)
            if sys.stderr:
                print(details, file=sys.stderr)
            self._caught.emit(details, isinstance(error, MemoryError))

    def _show(self, details: str, lacks_memory: bool) -> None:
        parent = QApplication.activeModalWidget() or self._window
        if lacks_memory:
            dialog = tell(parent, "Not enough memory", NO_MEMORY)
        elif parent.objectName() != "fault_dialog":
            dialog = FaultDialog(parent, details)
            dialog.open()
        else:
            return
        # Closing it repaints the page. An error in that is the same one, and must not bring it straight back.
        dialog.finished.connect(lambda: QTimer.singleShot(1000, self, self._showing.clear))
