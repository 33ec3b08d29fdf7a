"""What to say where there is no screen, or no console. Qt would abort at the one, and Python fail at the other."""

import ctypes
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from cutline.cli import refuse
from cutline.errors import CutlineError

# What Qt needs of a Linux system, with the package that holds it on Debian and Ubuntu.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxkbcommon.so.0": "libxkbcommon0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
}
WITHOUT_A_WINDOW = "cutline evaluate and cutline report work without a window."


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def lacking_libraries() -> CutlineError | None:
    lacking = [library for library in LIBRARIES if not _loads(library)] if sys.platform == "linux" else []
    if not lacking:
        return None
    return CutlineError(
        f"The window needs system libraries that are missing: {', '.join(lacking)}. Install them with\n"
        f"  Debian, Ubuntu:  sudo apt install {' '.join(LIBRARIES[library] for library in lacking)}\n"
        f"  Fedora, RHEL:    sudo dnf install {' '.join(repr(f'{library}()(64bit)') for library in lacking)}\n"
        + WITHOUT_A_WINDOW
    )


@contextmanager
def explaining_failure() -> Iterator[None]:
    """Around the making of the QApplication, which ends the process if it finds no screen."""
    from PySide6.QtCore import QtMsgType, qInstallMessageHandler

    def listen(kind: QtMsgType, _: object, text: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            no_screen = CutlineError(f"There is no screen to open the window on. {WITHOUT_A_WINDOW}")
            status = refuse(lacking_libraries() or no_screen)
            sys.stderr.flush()
            os._exit(status)

    qInstallMessageHandler(listen)
    try:
        yield
    finally:
        qInstallMessageHandler(None)


@contextmanager
def shown_if_no_console() -> Iterator[None]:
    """A windowed program on Windows has nowhere to print, so what it prints in here is shown in a dialog."""
    said = io.StringIO()
    try:
        with redirect_stdout(sys.stdout or said), redirect_stderr(sys.stderr or said):
            yield
    finally:
        if said.getvalue():
            _show(said.getvalue())


def _show(printed: str) -> None:
    from PySide6.QtGui import QFontDatabase
    from PySide6.QtWidgets import QApplication, QDialog, QDialogButtonBox, QLabel, QPlainTextEdit, QVBoxLayout

    _application = QApplication.instance() or QApplication(sys.argv[:1])
    QApplication.setStyle("Fusion")
    console = "cutline-console" if getattr(sys, "frozen", False) else "cutline"
    dialog, text = QDialog(), QPlainTextEdit(printed, readOnly=True, tabChangesFocus=True)
    text.setAccessibleName("What the command printed")
    text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
    close = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok)
    close.accepted.connect(dialog.accept)
    layout = QVBoxLayout(dialog)
    for part in (QLabel(f"This program has no console. To have this printed in one, run {console}."), text, close):
        layout.addWidget(part)
    dialog.setWindowTitle("Cutline's command line")
    dialog.resize(860, 460)
    dialog.exec()
