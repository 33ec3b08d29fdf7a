"""The menu bar, which follows what is open."""

from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from itertools import zip_longest
from typing import Any, Protocol

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import (
    QAction,
    QActionGroup,
    QKeySequence,
)
from PySide6.QtWidgets import QMainWindow, QMenu, QMessageBox

from cutline.exhibits.catalogue import named_figure, offered
from cutline.vocabulary import Vocabulary
from cutline_gui import theme
from cutline_gui.dialogs.dialog import tell
from cutline_gui.dialogs.names import VOCABULARIES
from cutline_gui.exporting import Exporter
from cutline_gui.opening import Opener
from cutline_gui.pages.binary.rules import offer_rules
from cutline_gui.project import Project
from cutline_gui.reporting import Reporter
from cutline_gui.state import State
from cutline_gui.views.plot import KEYS_HELP
from cutline_gui.widgets.basics import literal
from cutline_gui.widgets.export_button import Export, ExportButton
from cutline_gui.workspace import Workspace
from cutline_resources import samples

Keys = QKeySequence.StandardKey
ABOUT = "Choose a threshold and compare prediction models. It works offline: nothing leaves this computer."
CONTROLS = (
    "Drag either line or the point on a plot, or click a curve. Escape cancels a drag, and Undo takes it back. "
    "Drag a line out of the plot to flag everyone or no one.\n\nScroll to zoom, and drag the background to pan.\n\n"
    f"Tab reaches every plot and table. On a plot: {KEYS_HELP} In a table, Enter explains a number or lists its cases."
    "\n\nCtrl+C copies the plot or table that has the focus; a right click offers to export it."
)


class Commands(Protocol):
    """What the menus need of the session."""

    window: QMainWindow
    state: State
    project: Project
    opener: Opener
    exporter: Exporter
    reporter: Reporter
    workspace: Workspace

    def choose_theme(self, choice: str) -> None: ...
    def edit_method(self) -> None: ...
    def edit_filter(self) -> None: ...
    def plan_study(self) -> None: ...
    def edit_names(self) -> None: ...
    def choose_vocabulary(self, words: Vocabulary) -> None: ...
    def show_guide(self, advice: bool) -> None: ...


class Menus(QObject):
    def __init__(self, session: Commands, file: QMenu, edit: QMenu, view: QMenu, about: QMenu) -> None:
        super().__init__(session.window)
        self._session = session
        self._needs_study: list[QAction] = []
        self._build_file(file, session)
        self._build_edit(edit, session)
        self._build_view(view, session)
        self._build_help(about, session)
        session.workspace.sidebar.adding.offer_in_the_list(session.edit_names)

    def _build_file(self, file: QMenu, session: Commands) -> None:
        self._add(file, "&Open…", session.opener.browse, Keys.Open)
        self._recent, sample_menu = file.addMenu("Open &recent"), file.addMenu("Open a sa&mple")
        for sample in samples():
            self._add(sample_menu, sample.title, partial(session.opener.open_sample, sample))
        self._add(file, "&Type in counts…", session.opener.type_counts)
        self._add(file, "Pla&n a study…", session.plan_study)
        adding = self._add(file, "", lambda: session.opener.edit_columns(True), needs_study=True)
        session.state.keep_worded(adding.setText, "&Add models from another file…")
        self._reload = self._add(file, "Re&load source", session.opener.reload, "F5")
        file.addSeparator()
        self._add(file, "&Save project", session.project.save, Keys.Save, needs_study=True)
        self._add(file, "Save project as…", session.project.save_as, "Ctrl+Shift+S", needs_study=True)
        file.addSeparator()
        self._add(file, "Re&port…", session.reporter.compose, "Ctrl+R", needs_study=True)
        session.workspace.report_button.clicked.connect(session.reporter.compose)
        self._figures = file.addMenu("&Figure")
        self._figures.aboutToShow.connect(self._list_figures)
        self._exports = file.addMenu("Copy or &export")
        self._rules = QMenu("The rule", session.window)
        offer_rules(self._rules, session.state)
        self._exports.aboutToShow.connect(self._list_exports)
        self._needs_study += [self._figures.menuAction(), self._exports.menuAction()]
        file.addSeparator()
        close = partial(session.project.unless_unsaved, partial(session.project.start, None))
        self._add(file, "&Close", close, "Ctrl+W", needs_study=True)
        self._add(file, "&Quit", session.window.close, "Ctrl+Q")

    def _build_edit(self, edit: QMenu, session: Commands) -> None:
        self._undo = self._add(edit, "&Undo", session.state.undo, Keys.Undo)
        self._redo = self._add(edit, "&Redo", session.state.redo, ["Ctrl+Shift+Z", "Ctrl+Y"])
        edit.addSeparator()
        self._add(edit, "&Paste cells as a new table", session.opener.paste, Keys.Paste)
        self._add(edit, "&Columns…", session.opener.edit_columns, "Ctrl+L", needs_study=True)
        self._add(edit, "&Filter the rows…", session.edit_filter, needs_study=True)
        self._add(edit, "&Names…", session.edit_names, needs_study=True)
        speaking, one_vocabulary = edit.addMenu("&Vocabulary"), QActionGroup(self)
        self._needs_study.append(speaking.menuAction())
        self._vocabularies = {
            words: one_vocabulary.addAction(self._add(speaking, f"&{name}", partial(session.choose_vocabulary, words)))
            for words, (name, _) in VOCABULARIES.items()
        }
        for action in self._vocabularies.values():
            action.setCheckable(True)
        self._add(edit, "&Statistics…", session.edit_method, needs_study=True)

    def _build_view(self, view: QMenu, session: Commands) -> None:
        self._pages = [
            self._add(view, "", partial(self._show_page, at), f"Ctrl+{at + 1}", needs_study=True) for at in range(9)
        ]
        view.addSeparator()
        themes, one_of = view.addMenu("&Theme"), QActionGroup(self)
        for choice in theme.CHOICES:
            action = one_of.addAction(self._add(themes, f"&{choice}", partial(session.choose_theme, choice)))
            action.setCheckable(True)
            action.setChecked(choice == session.project.settings.value("theme", "System"))

    def _build_help(self, about: QMenu, session: Commands) -> None:
        def show(title: str, text: str) -> None:
            tell(session.window, title, text, QMessageBox.Icon.NoIcon)

        self._add(about, "&Guide to the metrics", partial(session.show_guide, False), Keys.HelpContents)
        self._add(about, "&Which metric should I use?", partial(session.show_guide, True))
        self._add(about, "&Mouse and keyboard", lambda: show("Mouse and keyboard", session.state.words(CONTROLS)))
        self._add(about, "&About", lambda: show("About", f"Cutline {version('cutline')}\n\n{ABOUT}"))

    def _add(
        self, menu: QMenu, text: str, run: Callable[[], object], keys: Any = None, needs_study: bool = False
    ) -> QAction:
        action = menu.addAction(text)
        action.triggered.connect(lambda: run())
        if keys is not None:
            action.setShortcuts(keys if isinstance(keys, Keys | list) else [keys])
        if needs_study:
            self._needs_study.append(action)
        return action

    def _list_figures(self) -> None:
        """Every one that the study has, also those that no page shows."""
        study, export = self._session.state.study, self._session.exporter.export
        self._figures.clear()
        for kind, title in offered(study).items():
            request = Export("figure", False, partial(named_figure, study, kind))
            self._add(self._figures, f"{literal(title)}…", partial(export, request))

    def _list_exports(self) -> None:
        """What the cards of the page in view offer, and the active model's rule."""
        self._exports.clear()
        for exports in self._session.workspace.page.findChildren(ExportButton):
            if exports.isVisible():
                title = self._session.state.words(exports.objectName().removeprefix("export:"))
                self._exports.addMenu(exports.menu()).setText(title)
        if self._session.workspace.sidebar.threshold.isVisible():
            self._exports.addMenu(self._rules)

    def _show_page(self, at: int) -> None:
        self._session.workspace.show_page(self._session.workspace.offered[at])

    def show_recent(self) -> None:
        paths = self._session.opener.recent
        self._recent.clear()
        self._recent.setEnabled(bool(paths))
        for path in paths:
            self._add(self._recent, literal(path.name), partial(self._session.opener.open_paths, [path]))
        self._recent.addSeparator()
        self._add(
            self._recent,
            "Forget these",
            lambda: QTimer.singleShot(0, self, self._session.opener.forget_paths),
        )

    def draw(self) -> None:
        state = self._session.state
        is_free = state.errand.job is None  # an edit would be lost when the rows that are being rebuilt arrive
        for action in self._needs_study:
            action.setEnabled(state.is_open and is_free)
        self._vocabularies[state.words].setChecked(True)
        self._undo.setEnabled(state.can_undo and is_free)
        self._redo.setEnabled(state.can_redo and is_free)
        tables = state.study.cohort.dataset.files.tables if state.is_open and is_free else ()
        self._reload.setEnabled(bool(tables) and all(table.source.path for table in tables))
        for action, page in zip_longest(self._pages, self._session.workspace.offered if state.is_open else []):
            action.setVisible(page is not None)
            action.setText(literal(state.words(page.title)) if page else "")
