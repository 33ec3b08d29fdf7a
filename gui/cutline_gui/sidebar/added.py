"""The active added model: what it is, how it is judged, and the ways to edit or remove it."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from cutline.setup.added import AddedModel
from cutline.study.study import Study
from cutline.tasks.binary.fitted import FittedModel, equation
from cutline_gui.dialogs.added import AddedDialog, judging
from cutline_gui.sidebar.models import Models
from cutline_gui.state import State
from cutline_gui.widgets.basics import STRETCH, breakable, button, column, label, named, row, tooltip

MOST_CHARACTERS = 130  # of an equation, so that the threshold below it stays in view


def _added(study: Study, name: str) -> AddedModel | None:
    return next((own for own in study.setup.added if own.name == name), None)


class AddedPanel(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._equation = named(label(scale=0.92, wrap=True), "equation")
        self._judged = named(label(role="muted", scale=0.92, wrap=True), "how_judged")
        edit = button("Edit…", lambda: self.edit(state.study.active.name), "link", "edit_model")
        remove = button("Remove", lambda: self.remove(state.study.active.name), "link", "remove_model")
        edit.setAccessibleName("Edit or rename this added model")
        remove.setAccessibleName("Remove this added model")
        self.setLayout(column(self._equation, self._judged, row(edit, remove, STRETCH), spacing=3))

    @staticmethod
    def applies(study: Study) -> bool:
        return _added(study, study.active.name) is not None

    def draw(self, study: Any) -> None:
        model = study.active.model
        text = equation(model) if isinstance(model, FittedModel) else ""
        short = text if len(text) <= MOST_CHARACTERS else f"{text[:MOST_CHARACTERS].rpartition(' ')[0]} …"
        self._equation.setText(breakable(short))
        self._equation.setToolTip(tooltip(text))
        self._equation.setVisible(bool(text))
        self._judged.setText(judging(study.active))

    def add(self) -> None:
        AddedDialog(self.window(), self._state).open()

    def edit(self, name: str, renames: bool = False) -> bool:
        """Whether it is an added model."""
        if own := _added(self._state.study, name):
            AddedDialog(self.window(), self._state, editing=own, renames=renames).open()
        return own is not None

    def remove(self, name: str) -> None:
        setup = self._state.study.setup
        self._state.rebuild(setup.with_added(own for own in setup.added if own.name != name))

    def offer_on(self, models: Models) -> None:
        """In the list's own menu, which also reaches a hidden model."""
        edit, remove = QAction("Edit…", models), QAction("Remove", models)
        remove.setShortcut(QKeySequence.StandardKey.Delete)
        remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        edit.triggered.connect(lambda: self.edit(models.current_name))
        remove.triggered.connect(lambda: self.remove(models.current_name))

        def offer() -> None:
            for action in (edit, remove):
                action.setVisible(self._state.is_open and bool(_added(self._state.study, models.current_name)))

        models.addActions([edit, remove])
        models.current_changed.connect(offer)
