"""The window and its start screen. It imports nothing heavy, so that it appears at once; the session follows."""

from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QIcon, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget, QWidget

from cutline_gui import theme
from cutline_gui.pages.start import StartPage
from cutline_gui.widgets.basics import scrolling
from cutline_gui.widgets.focus import ring_the_focus
from cutline_resources import ICON

if TYPE_CHECKING:
    from cutline_gui.session import Session

PREFERRED_SIZE = QSize(1366, 768)


class MainWindow(QMainWindow):
    def __init__(self, settings: QSettings, recovery_folder: Path) -> None:
        super().__init__()
        self._settings, self._recovery_folder = settings, recovery_folder
        self._may_close = False
        self._apply_theme()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        QApplication.instance().focusChanged.connect(self._mark_focus)  # type: ignore[union-attr]
        self.setWindowTitle("Cutline")
        self.setWindowIcon(QIcon(str(ICON)))
        self.setAcceptDrops(True)
        self.start, self._screens = StartPage(settings), QStackedWidget()
        self._screens.addWidget(scrolling(self.start))
        self.setCentralWidget(self._screens)
        self._menus = [self.menuBar().addMenu(title) for title in ("&File", "&Edit", "&View", "&Help")]
        for menu in self._menus:
            menu.aboutToShow.connect(lambda: self.session)
        self.statusBar().setSizeGripEnabled(False)
        self.start.browse_requested.connect(lambda: self.session.opener.browse())
        self.start.paste_requested.connect(lambda: self.session.opener.paste())
        self.start.counts_requested.connect(lambda: self.session.opener.type_counts())
        self.start.plan_requested.connect(lambda: self.session.plan_study())
        self.start.sample_chosen.connect(lambda sample: self.session.opener.open_sample(sample))
        self.start.path_chosen.connect(lambda path: self.session.opener.open_paths([path]))
        self.setMinimumSize(900, 480)
        self.resize(PREFERRED_SIZE)
        geometry: Any = settings.value("geometry")
        if geometry:
            self.restoreGeometry(geometry)
        elif PREFERRED_SIZE.boundedTo(self.screen().availableSize() - QSize(10, 40)) != PREFERRED_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    @cached_property
    def session(self) -> "Session":
        from cutline_gui.session import Session

        session = Session(self, self._screens, self.start, self._menus, self._settings, self._recovery_folder)
        session.theme_chosen.connect(self.set_theme)
        return session

    @property
    def has_session(self) -> bool:
        return "session" in vars(self)

    def set_theme(self, choice: str) -> None:
        self._settings.setValue("theme", choice)
        self._apply_theme()

    def _apply_theme(self) -> None:
        apply = partial(theme.apply, str(self._settings.value("theme", "System")), self)
        if self.has_session:
            self.session.restyle(apply)
        else:
            apply()

    def _mark_focus(self, _: QWidget | None, now: QWidget | None) -> None:
        ring_the_focus(now)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Reached by these keys only in the first moment, before the menus have their shortcuts."""
        if not self.has_session and event.matches(QKeySequence.StandardKey.Open):
            self.start.browse_requested.emit()
        elif not self.has_session and event.matches(QKeySequence.StandardKey.Paste):
            self.start.paste_requested.emit()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped_paths(event):
            event.acceptProposedAction()
            self.start.set_ready_for_drop(True)

    def dragLeaveEvent(self, event: QEvent) -> None:
        self.start.set_ready_for_drop(False)

    def dropEvent(self, event: QDropEvent) -> None:
        self.start.set_ready_for_drop(False)
        if paths := _dropped_paths(event):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the file manager delete the source
            event.accept()
            self.session.opener.open_paths(paths)

    def close_unasked(self) -> None:
        self._may_close = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.has_session and not self._may_close and self.session.asks_before(self.close_unasked):
            event.ignore()
            return
        self._settings.setValue("geometry", self.saveGeometry())
        if self.has_session:
            self.session.end()
        super().closeEvent(event)


def _dropped_paths(event: QDropEvent) -> list[Path]:
    return [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
