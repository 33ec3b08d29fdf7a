"""The figure editor: a preview with its caption, and the fields that change it. An edit only redraws."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSettings, Signal
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from cutline.errors import CutlineError
from cutline.exhibits.catalogue import offered, panel_figure
from cutline.exhibits.figure import Figure, Panels, Size, letter
from cutline.exhibits.styling import caption_of, model_of
from cutline.export.composing import joined
from cutline.progress import Progress
from cutline.project.style_file import styles_from
from cutline.setup.styles import MOST_PANELS, Panel, Styles
from cutline.study.study import Study
from cutline.work import Work
from cutline_gui.dialogs.dialog import Dialog, ask_for_file, tell
from cutline_gui.dialogs.figure_editor.draft import Draft
from cutline_gui.dialogs.figure_editor.forms import AxesForm, LegendForm, LinesForm, PageForm
from cutline_gui.dialogs.figure_editor.preview import Preview
from cutline_gui.jobs import Errand
from cutline_gui.recent import last_folder
from cutline_gui.widgets.basics import (
    STRETCH,
    Choice,
    button,
    column,
    holder,
    is_enter,
    label,
    literal,
    named,
    row,
    scrolling,
)

SIDE = 330


class FigureEditor(Dialog):
    """Accepting it keeps the styles. `wants_export` then tells whether a file is to be written too."""

    save_requested = Signal(object)  # Styles, for a file of their own

    def __init__(
        self,
        parent: QWidget,
        figure: Figure,
        study: Study | None,
        styles: Styles,
        work_for: Callable[[Progress], Work],
        settings: QSettings,
    ) -> None:
        super().__init__(parent, f"Figure: {figure.name}", "figure_dialog", "Export…")
        self.draft, self.preview, self.errand = Draft(self, figure, study, styles), Preview(), Errand(self)
        self._work_for, self._settings, self.wants_export = work_for, settings, True
        self._drawn: tuple[Styles, list[Figure]] | None = None
        self._page = PageForm(self.draft, str(settings.value("figure_format")))
        self._forms = self._page, AxesForm(self.draft), LinesForm(self.draft), LegendForm(self.draft)
        body = row(self._picture(), self._fields(), spacing=16, stretch=[1, 0])
        self.setLayout(column(body, self._footer(), spacing=10, margin=14, stretch=[1, 0]))
        self.draft.changed.connect(self._draw)
        self.preview.drawn.connect(self._follow_preview)
        self.preview.panel_clicked.connect(self.draft.choose)
        for keys, by in ((QKeySequence.StandardKey.Undo, -1), (QKeySequence.StandardKey.Redo, 1)):
            QShortcut(keys, self).activated.connect(partial(self.draft.step, by))
        self.fit_on_screen(1180, 700)
        self._draw()
        self.tabs.setFocus()

    def _picture(self) -> QWidget:
        self._caption = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "figure_caption", "Caption")
        self._caption.setFixedHeight(5 * self.fontMetrics().lineSpacing() + 14)
        self._copy = button("&Copy caption", self._copy_caption, "link", "figure_copy_caption")
        heading = row(label("Caption", bold=True), STRETCH, self._copy)
        return holder(column(self.preview, heading, self._caption, spacing=4, stretch=[1]))

    def _fields(self) -> QWidget:
        self._panel = Choice("figure_panel", "The panel to edit")
        self._panel.on_choice(self.draft.choose)
        self._add = button("&Add panel", name="figure_add_panel")
        self._add.setMenu(menu := QMenu(self._add))
        self._remove = button("Remove", self._remove_panel, "link", "figure_remove_panel")
        self._earlier = button("Move earlier", self._move_panel, "link", "figure_move_panel")
        self._model = Choice("figure_panel_model", "What this panel is of", 6)
        self._model.on_choice(self._set_model)
        self._of_panel = holder(row(self._model, STRETCH, self._earlier, self._remove, stretch=[3]))
        if study := self.draft.study:
            for kind, title in offered(study).items():
                menu.addAction(literal(title)).triggered.connect(partial(self._add_panel, kind))
        self._add.setVisible(study is not None)
        self.tabs, stack = named(QTabBar(expanding=False), "figure_tabs", "What to change"), QStackedWidget()
        for form in self._forms:
            self.tabs.addTab(form.title)
            form.setContentsMargins(0, 4, 4, 0)
            stack.addWidget(scrolling(form))
        self.tabs.currentChanged.connect(stack.setCurrentIndex)
        side = holder(column(row(self._panel, self._add, stretch=[1]), self._of_panel, self.tabs, stack))
        side.setFixedWidth(SIDE)
        return side

    def _footer(self) -> QWidget:
        styles = button("St&yles", name="figure_styles")
        styles.setMenu(menu := QMenu(styles))
        menu.addAction("Take from a style file or project…").triggered.connect(self._ask_for_styles)
        menu.addAction("Save to a style file…").triggered.connect(lambda: self.save_requested.emit(self.draft.styles))
        menu.addAction("Reset this figure").triggered.connect(self.draft.reset)
        self._undo = button("&Undo", partial(self.draft.step, -1), name="figure_undo")
        self._status = label(role="muted")
        keep = button("&Keep", self._keep, name="figure_keep")
        keep.setToolTip("Close, and keep these styles for the project and its report")
        keep.setVisible(self.draft.study is not None)
        return holder(row(styles, self._undo, self._status, STRETCH, keep, self.buttons()))

    @property
    def kind(self) -> str:
        return str(self._page.kind.value)

    @property
    def is_busy(self) -> bool:
        return self.errand.job is not None or self.preview.is_busy

    def composed(self) -> tuple[Panels, Size]:
        return joined(self.draft.figures, self.draft.study, self.draft.styles)

    def _draw(self) -> None:
        draft = self.draft
        self._describe_missing()
        panels, size = self.composed()
        if (now := (draft.styles, draft.figures)) != self._drawn:
            self._drawn = now
            self.preview.show_figure(panels, size)
            self._caption.setPlainText(caption_of(panels))
            self._copy.setText("&Copy caption")
        self.preview.mark(draft.chosen)
        for form in self._forms:
            form.fill(panels, size, draft.is_typing)
        self._fill_panels()
        self._undo.setEnabled(draft.can_undo)
        self._offer_export()

    def _offer_export(self) -> None:
        self.confirm.setEnabled(self.errand.job is None and not self.preview.refusal)

    def _follow_preview(self) -> None:
        self._offer_export()
        if self.preview.page and not self.preview.is_busy and not self.preview.refusal:
            self._page.show_height(self.preview.page.height)

    # Panels

    def _describe_missing(self) -> None:
        """Only a new panel takes any working out."""
        study, described, work_for = self.draft.study, self.draft.described, self._work_for
        missing = [panel for panel in self.draft.page.joined if panel not in described]
        if study is None or not missing or self.errand.job:
            return

        def describe(progress: Progress) -> dict[Panel, Figure | None]:
            work = work_for(progress)
            return {panel: panel_figure(study, panel, work) for panel in missing}

        def arrived(figures: dict[Panel, Figure | None]) -> None:
            described.update(figures)
            self._status.setText("" if all(figures.values()) else "These data leave nothing to draw for a panel.")
            self._draw()

        self._status.setText("Working out the panel…")
        self.errand.start("Preparing", describe, arrived, lambda _: arrived(dict.fromkeys(missing)))

    def _fill_panels(self) -> None:
        draft, study = self.draft, self.draft.study
        several = len(draft.figures) > 1
        titles = (study.words(own.name) if study else own.name for own in draft.figures)
        names = {at: f"{letter(at)}: {title}" if several else title for at, title in enumerate(titles)}
        self._panel.offer(names, draft.chosen)
        self._panel.setEnabled(several)
        self._add.setEnabled(len(draft.figures) < MOST_PANELS and self.errand.job is None)
        self._of_panel.setVisible(draft.chosen > 0)
        self._earlier.setVisible(draft.chosen > 1)
        if study and draft.chosen:
            models = {study.setup.columns.names.column_behind(name): name for name in study.subjects}
            own = draft.panels[draft.chosen - 1].model
            self._model.offer(models, own if own in models else self._usual_model())
            self._model.setVisible(len(models) > 1)

    def _usual_model(self) -> str:
        study = self.draft.study
        assert study is not None
        first = model_of(self.draft.first, study)
        return first.key if first else study.setup.columns.names.column_behind(study.active.name)

    def _add_panel(self, kind: str) -> None:
        panels = [*self.draft.panels, Panel(kind, self._usual_model())]
        self.draft.join(panels, len(panels))

    def _remove_panel(self) -> None:
        panels = self.draft.panels
        del panels[self.draft.chosen - 1]
        self.draft.join(panels, self.draft.chosen - 1)

    def _move_panel(self) -> None:
        panels, at = self.draft.panels, self.draft.chosen - 1
        panels.insert(at - 1, panels.pop(at))
        self.draft.join(panels, at)

    def _set_model(self, model: str) -> None:
        panels, at = self.draft.panels, self.draft.chosen - 1
        panels[at] = Panel(panels[at].kind, model, panels[at].metric)
        self.draft.set_page(joined=tuple(panels))

    # In and out

    def _copy_caption(self) -> None:
        QGuiApplication.clipboard().setText(self._caption.toPlainText())
        self._copy.setText("&Copied")

    def _ask_for_styles(self) -> None:
        folder, kinds = last_folder(self._settings), "Styles and projects (*.json *.cutline)"
        ask_for_file(self, "Take the styles from", folder, self._take_styles, kinds)

    def _take_styles(self, path: Path) -> None:
        try:
            self.draft.set(styles_from(path))
        except CutlineError as error:
            tell(self, "Styles", str(error))

    def _keep(self) -> None:
        self.wants_export = False
        self.accept()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter ends what is typed into a field, and does not export."""
        if not (is_enter(event) and isinstance(self.focusWidget(), QLineEdit | QAbstractSpinBox)):
            super().keyPressEvent(event)

    def done(self, result: int) -> None:
        self.errand.cancel()
        if result:
            self._settings.setValue("figure_format", self.kind)
        super().done(result)
