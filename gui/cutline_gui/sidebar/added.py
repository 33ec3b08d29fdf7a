"""Adding, editing and removing the models that are made of others."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence

from cutline.setup.added import AddedModel, Kind
from cutline_gui.dialogs.added import AddedDialog
from cutline_gui.sidebar.models import Models
from cutline_gui.state import State


class Adding:
    def __init__(self, state: State, models: Models) -> None:
        self._state, self._models = state, models

    def named(self, name: str) -> AddedModel | None:
        return next((own for own in self._state.study.setup.added if own.name == name), None)

    def add(self, kind: Kind | None = None) -> None:
        AddedDialog(self._models.window(), self._state, kind).open()

    def edit(self, name: str, renames: bool = False) -> None:
        AddedDialog(self._models.window(), self._state, editing=self.named(name), renames=renames).open()

    def remove(self, name: str) -> None:
        setup = self._state.study.setup
        self._state.rebuild(setup.with_added(own for own in setup.added if own.name != name))

    def offer_in_the_list(self) -> None:
        """Its own menu also reaches a hidden model."""
        models = self._models
        edit, remove = QAction("Edit…", models, visible=False), QAction("Remove", models, visible=False)
        remove.setShortcut(QKeySequence.StandardKey.Delete)
        remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        edit.triggered.connect(lambda: self.edit(models.current_name))
        remove.triggered.connect(lambda: self.remove(models.current_name))

        def offer() -> None:
            for action in (edit, remove):
                action.setVisible(self.named(models.current_name) is not None)

        models.addActions([edit, remove])
        models.current_changed.connect(offer)
