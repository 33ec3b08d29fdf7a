"""Adding, editing and removing the models that are made of others."""

from collections.abc import Callable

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

    def offer_in_the_list(self, edit_names: Callable[[], None]) -> None:
        """Its own menu, which also reaches a hidden model."""
        models = self._models

        def rename() -> None:
            if self.named(models.current_name):
                self.edit(models.current_name, renames=True)
            else:
                edit_names()

        def offer(text: str, run: Callable[[], None], keys: QKeySequence) -> QAction:
            action = QAction(text, models, shortcut=keys, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
            action.triggered.connect(lambda: run())
            models.addAction(action)
            return action

        def follow_the_current() -> None:
            for action in of_added:
                action.setVisible(self.named(models.current_name) is not None)

        offer("Rename…", rename, QKeySequence("F2"))
        of_added = (
            offer("Edit…", lambda: self.edit(models.current_name), QKeySequence()),
            offer("Remove", lambda: self.remove(models.current_name), QKeySequence(QKeySequence.StandardKey.Delete)),
        )
        models.current_changed.connect(follow_the_current)
        models.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
