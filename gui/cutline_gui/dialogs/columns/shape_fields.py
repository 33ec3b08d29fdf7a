"""The line of the columns dialog for long form: which columns name the models, and which holds their predictions."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QWidget

from cutline_gui.dialogs.columns.draft import Draft
from cutline_gui.widgets.basics import STRETCH, Choice, caption, holder, named, row, tooltip


class ShapeFields(QWidget):
    edited = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._is_unfolded = draft, False
        self.by = Choice("model_column", draft.words("Models named by"), 14)
        self.by.setToolTip(
            tooltip(draft.words("For a table with a row for each case and model: each value is a model."))
        )
        self.by.on_choice(lambda name: self._name_by((name,) if name else ()))
        self.also_by = Choice("also_model_column", draft.words("Models also named by"), 10)
        self.also_by.on_choice(lambda names: self._name_by((*draft.shaping.by[:1], *names)))
        self.predictions = Choice("predictions", "Predictions in", 12)
        self.predictions.on_choice(self._take_predictions)
        self.by_order = named(QCheckBox("Pair rows by order"), "pair_by_order", "Pair rows by order")
        self.by_order.setToolTip(tooltip(draft.words("Only if every model has the same cases in the same order.")))
        self.by_order.toggled.connect(self._pair_by_order)
        self._also = holder(row(caption("and", self.also_by), self.also_by, spacing=5))
        self._rest = holder(
            row(caption("Predictions in", self.predictions), self.predictions, self.by_order, spacing=8)
        )
        self.setLayout(
            row(caption(draft.words("Models named by"), self.by), self.by, self._also, self._rest, STRETCH, spacing=8)
        )

    def unfold(self) -> None:
        self._is_unfolded = True

    def _name_by(self, names: tuple[str, ...]) -> None:
        self._draft.name_models_by(names)
        self.edited.emit()

    def _take_predictions(self, name: str) -> None:
        self._draft.take_predictions_from(name)
        self.edited.emit()

    def _pair_by_order(self, is_on: bool) -> None:
        self._draft.by_row_order = is_on
        self.edited.emit()

    def draw(self) -> None:
        draft, shaping = self._draft, self._draft.shaping
        self._is_unfolded |= shaping.has_models
        self.setVisible(self._is_unfolded and shaping.is_possible and (len(draft.sources) == 1 or shaping.has_models))
        if self.isHidden():
            return
        free = {name: name for name in shaping.long_names if name != draft.truth}
        first, more = next(iter(shaping.by), None), shaping.by[1:]
        self.by.offer({None: "Their files" if shaping.is_stacked else "(no column)"} | free, first)
        others = {(name,): name for name in free if name != first} | ({more: ", ".join(more)} if more else {})
        self.also_by.offer({(): "(no other)"} | others, more)
        values = shaping.values or (shaping.predictions,)
        texts = {name: name for name in free if name not in shaping.by}
        texts |= {values[0]: ", ".join(shaping.values)} if shaping.values and values[0] else {}
        self.predictions.offer(texts, values[0])
        self._also.setVisible(bool(first))
        self._rest.setVisible(shaping.has_models)
        with QSignalBlocker(self.by_order):
            self.by_order.setChecked(draft.by_row_order)
