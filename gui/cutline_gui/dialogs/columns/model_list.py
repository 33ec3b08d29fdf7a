"""Every column that could be a model, with a tick and what it holds."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from cutline.reading.proposals import Profiles
from cutline.setup.columns import UNORDERED, ModelColumn, Role
from cutline_gui.dialogs.columns.draft import Draft
from cutline_gui.widgets.basics import STRETCH, Choice, column, label, named, row, tooltip
from cutline_gui.widgets.ticks import tick

ROWS_AHEAD = 20
FEW_COLUMNS = 7  # with more, the ticked ones come first, and there is a search
KINDS = {
    "higher": "Scores: higher means positive",
    "lower": "Scores: lower means positive",
    "percent": "Risks in percent",
    "labels": "Predicted labels",
    "order": "Grades: put in order…",
}


def _plainly_holds(roles: frozenset[Role]) -> str:
    """Empty where there is a choice."""
    if Role.SCORES in roles:
        return ""
    return "Predicted classes" if Role.LABELS in roles else "Predicted values"


class ModelList(QWidget):
    edited = Signal()
    order_requested = Signal(str)

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self._profiles: Profiles = {}
        self._items: dict[str, QTreeWidgetItem] = {}
        self._kinds: dict[str, Choice] = {}
        self.search = named(
            QLineEdit(placeholderText="Find a column", clearButtonEnabled=True), "column_search", "Find a column"
        )
        self.search.textChanged.connect(self._filter)
        self.tree = named(QTreeWidget(columnCount=2), "model_columns", draft.words("Columns that hold models"))
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setStyleSheet("QTreeView::item { height: 26px; }")
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.tree.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.tree.itemChanged.connect(self._ticked)
        self.tree.verticalScrollBar().valueChanged.connect(self._show_kinds)
        self.setLayout(
            column(
                row(label(draft.words("Models"), bold=True), STRETCH, self.search), self.tree, spacing=4, stretch=[0, 1]
            )
        )

    def draw(self, profiles: Profiles) -> None:
        draft, self._profiles = self._draft, profiles
        models = {model.name: model for model in draft.models}
        families = draft.families(profiles)
        taken = {draft.truth, *draft.in_use.values(), *(name for model in families.values() for name in model.columns)}
        names = [*families, *(name for name in profiles if name in models or name not in taken)]
        with QSignalBlocker(self.tree):
            if set(names) != set(self._items):
                self._list(sorted(names, key=lambda name: len(names) > FEW_COLUMNS and name not in models))
            for name, item in self._items.items():
                item.setCheckState(0, tick(name in models))
                holds = f"Probabilities: {', '.join(families[name].columns)}" if name in families else ""
                item.setText(1, holds or (_plainly_holds(draft.task.roles) if name in models else ""))
                item.setToolTip(1, tooltip(holds))
                if name in self._kinds and not (name in models and Role.SCORES in draft.task.roles):
                    self._kinds.pop(name).hide()
                    self.tree.removeItemWidget(item, 1)
        self._show_kinds()

    def _show_kinds(self) -> None:
        """Hundreds of menus would take seconds to make, so each waits until it is nearly in view."""
        if Role.SCORES not in self._draft.task.roles:
            return
        listed, top = [name for name, item in self._items.items() if not item.isHidden()], self.tree.itemAt(0, 0)
        first = listed.index(top.text(0)) if top and top.text(0) in listed else 0
        wanted = {*listed[first : first + ROWS_AHEAD], *self._kinds}
        for model in self._draft.models:
            if model.name in wanted and model.name in self._items:
                self._show_kind(self._items[model.name], model)

    def _list(self, names: list[str]) -> None:
        self.tree.clear()
        self._items, self._kinds = {name: QTreeWidgetItem(self.tree, [name]) for name in names}, {}
        for name, item in self._items.items():
            item.setToolTip(0, tooltip(name))
        self.search.setVisible(len(names) > FEW_COLUMNS)
        self._filter()

    def _filter(self) -> None:
        for name, item in self._items.items():
            if (is_hidden := self.search.text().casefold() not in name.casefold()) != item.isHidden():
                item.setHidden(is_hidden)
        self._show_kinds()

    def _show_kind(self, item: QTreeWidgetItem, model: ModelColumn) -> None:
        if model.name not in self._kinds:
            choice = self._kinds[model.name] = Choice(f"kind:{model.name}", f"What {model.name} holds")
            choice.activated.connect(lambda: self._kind_chosen(model.name))
            self.tree.setItemWidget(item, 1, choice)
        kinds, kind = KINDS, "lower" if model.lower_is_positive else "higher"
        if model.grades == UNORDERED:
            kind = "order"
        elif model.grades:
            order = " > ".join(reversed(model.grades)) if model.lower_is_positive else " < ".join(model.grades)
            kinds, kind = {"graded": order} | KINDS, "graded"
        elif model.predicts_labels:
            kind = "labels"
        elif self._draft.is_in_percent(model.name):
            kind = "percent"
            if model.lower_is_positive:
                kinds, kind = {"lower percent": "Percent: lower means positive"} | KINDS, "lower percent"
            elif self._draft.is_survival(model.name):
                kinds = KINDS | {"percent": "100 minus it is the risk in percent"}
        elif kind == "higher" and self._draft.is_survival(model.name):
            kinds = KINDS | {"higher": "1 minus it is the risk"}
        self._kinds[model.name].offer(kinds, kind)

    def _ticked(self, item: QTreeWidgetItem) -> None:
        draft, name = self._draft, item.text(0)
        kept = tuple(model for model in draft.models if model.name != name)
        added = [draft.model_for(name, self._profiles)] if item.checkState(0) == Qt.CheckState.Checked else []
        draft.choose("models", (*kept, *added))
        self.edited.emit()
        if added and added[0].grades:
            self.order_requested.emit(name)

    def _kind_chosen(self, name: str) -> None:
        kind = self._kinds[name].value
        if kind == "order":
            self.order_requested.emit(name)
        elif kind not in ("graded", "lower percent"):
            self._draft.set_in_percent(name, kind == "percent")
            self.change(name, predicts_labels=kind == "labels", lower_is_positive=kind == "lower", grades=())

    def change(self, name: str, predicts_labels: bool, lower_is_positive: bool, grades: tuple[str, ...]) -> None:
        def changed(model: ModelColumn) -> ModelColumn:
            return replace(model, predicts_labels=predicts_labels, lower_is_positive=lower_is_positive, grades=grades)

        self._draft.choose(
            "models", tuple(changed(model) if model.name == name else model for model in self._draft.models)
        )
        self.edited.emit()
