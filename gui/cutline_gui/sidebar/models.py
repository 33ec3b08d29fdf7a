"""The list of models: which are shown, and which is active."""

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QSizePolicy

from cutline.study.study import Study
from cutline.study.wording import value_text
from cutline_gui import theme
from cutline_gui.state import State
from cutline_gui.widgets.basics import (
    breakable,
    named,
    tooltip,
)

TEXT_WIDTH = 132


class Models(QListWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._names: list[str] = []
        self._listed: object = None
        named(self, "models", "Models. Space shows or hides one; the selected one is active.")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWordWrap(True)
        self.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.setIconSize(QSize(14, 14))
        self.setSpacing(1)
        self.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.currentRowChanged.connect(self._selected)
        self.itemChanged.connect(self._ticked)

    def draw(self, study: Study) -> None:
        if self._state.is_dragging and self._names[self.currentRow()] == study.active.name:
            return  # no figure here depends on what is dragged
        looks = {model.name: theme.model_look(at) for at, model in enumerate(study.setup.columns.models)}
        summaries = {name: self._summary(study, name) for name in looks}
        with QSignalBlocker(self):
            if (listed := (list(summaries.items()), theme.colors())) != self._listed:
                self._listed, self._names = listed, list(looks)
                while self.count() > len(looks):
                    self.takeItem(0)
                while self.count() < len(looks):
                    self.addItem(QListWidgetItem())
                for at, (name, look) in enumerate(looks.items()):
                    item = self.item(at)
                    item.setText(text := f"{breakable(name)}\n{summaries[name]}")
                    room = QRect(0, 0, TEXT_WIDTH, 0)
                    item.setSizeHint(
                        QSize(0, self.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() + 2)
                    )
                    item.setIcon(look.icon())
                    item.setToolTip(tooltip(name))
                    item.setCheckState(Qt.CheckState.Checked)
                self.setMaximumHeight(sum(self.sizeHintForRow(at) + 2 for at in range(len(looks))) + 6)
            for at, name in enumerate(self._names):
                self.item(at).setCheckState(
                    Qt.CheckState.Checked if name in study.subjects else Qt.CheckState.Unchecked
                )
            # The keyboard must be able to rest on a hidden model, to tick it again.
            active = self._names.index(study.active.name)
            on_hidden = self.hasFocus() and self._names[self.currentRow()] not in study.subjects
            if not on_hidden:
                self.setCurrentRow(active)
            self.item(active).setSelected(True)

    def _summary(self, study: Study, name: str) -> str:
        if (subject := study.subjects.get(name)) is None:
            return "hidden"
        metric = study.main_metrics[0]
        if subject.lacks(metric):
            return "labels"
        value = value_text(metric, study.estimate(subject, metric, self._state.work), 0)
        return f"{metric.short.removeprefix('ROC ')} {value}"

    def _selected(self, at: int) -> None:
        if at >= 0:
            self._state.activate(self._names[at])

    def _ticked(self, item: QListWidgetItem) -> None:
        study = self._state.study
        hidden = study.setup.hidden ^ {self._names[self.row(item)]}
        if len(hidden) < len(self._names):
            self._state.rebuild(study.setup_showing(hidden))
        else:
            self._state.changed.emit()  # the last model stays
