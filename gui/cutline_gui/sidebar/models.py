"""The list of models: which are shown, and which is active."""

import re
from functools import cache
from itertools import chain, repeat

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QIcon, QPixmap
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QSizePolicy

from cutline.inference.result import Result
from cutline.metrics.definition import MatrixMetric, Metric
from cutline.study.ranking import Ranking, is_below_chance, ranking_of
from cutline.study.study import Study
from cutline.study.wording import PENDING, value_text
from cutline_gui import theme
from cutline_gui.pages.binary.added import matrices_of_pairs
from cutline_gui.state import State
from cutline_gui.widgets.basics import breakable, tooltip
from cutline_gui.widgets.ticks import tick

TEXT_WIDTH = 132
BELOW_CHANCE = "\n▼ below chance"


def _figure(metric: Metric, result: Result) -> str:
    return f"{metric.short.removeprefix('ROC ')} {value_text(metric, result, 0)}"


class Models(QListWidget):
    current_changed = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._names: list[str] = []
        self._listed: list[tuple[str, str, int | None, bool, theme.Colors]] = []
        self._ranked: tuple[Ranking | None, dict[str, str]] = None, {}
        self._ticked_row, self._sought = -1, ""
        self.order = ""  # in words, where the list is sorted
        blank = QPixmap(14, 14)
        blank.fill(Qt.GlobalColor.transparent)
        self._no_marker = QIcon(blank)
        self.setObjectName("models")
        state.keep_worded(self.setAccessibleName, "Models. Space shows or hides one; the selected one is active.")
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

    def forget(self) -> None:
        """A ranking would keep its study's rows in memory."""
        self._ranked = None, {}

    def draw(self, study: Study) -> None:
        if self._state.is_dragging and self._names[self.currentRow()] == study.active.name:
            if pairs := matrices_of_pairs(study):  # no other figure here depends on what is dragged
                with QSignalBlocker(self):
                    self._list(study, {name: line for name, line, *_ in self._listed} | pairs)
            return
        lines = (self._of_many(study) if study.has_many_models else self._of_few(study)) | matrices_of_pairs(study)
        with QSignalBlocker(self):
            self._list(study, lines)
            # The keyboard must be able to rest on a hidden model, to tick it again.
            active = self._names.index(study.active.name)
            on_hidden = self.hasFocus() and self._names[self.currentRow()] not in study.subjects
            if not on_hidden and self.currentRow() != active:
                self.setCurrentRow(active)
            self.item(active).setSelected(True)
        self.current_changed.emit()

    @property
    def current_name(self) -> str:
        """It may be a hidden model's."""
        return self._names[self.currentRow()]

    def _of_few(self, study: Study) -> dict[str, str]:
        """What stands below each name."""
        self.order = ""
        metric, work = study.main_metrics[0], self._state.work
        lines = dict.fromkeys(study.model_names, "hidden")
        for name, subject in study.subjects.items():
            figure = "labels" if subject.lacks(metric) else _figure(metric, study.estimate(subject, metric, work))
            lines[name] = figure + (BELOW_CHANCE if is_below_chance(study, subject, work) else "")
        return lines

    def _of_many(self, study: Study) -> dict[str, str]:
        """The best first, by a metric that no threshold moves where there is one."""
        metric, usual = study.ranking_metric, study.main_metrics[0]
        is_pair = study.active.name in matrices_of_pairs(study)  # selecting it must not reorder the list
        if isinstance(metric, MatrixMetric) and (is_pair or not study.active.lacks(usual)):
            metric = usual
        names = study.model_names
        if (ranking := ranking_of(study, metric, self._state.work)) is None:
            return dict.fromkeys(self._names if set(self._names) == set(names) else names, PENDING)
        self.order = "Best first, by the mean of folds" if ranking.folds else "Best first"
        if ranking is not self._ranked[0]:
            lines = {
                own.name: _figure(metric, own.result) + (BELOW_CHANCE if own.is_below_chance else "")
                for own in ranking.standings
            }
            self._ranked = ranking, lines
        return self._ranked[1]

    def _list(self, study: Study, lines: dict[str, str]) -> None:
        """Only the items that have changed are touched."""
        many, colors = study.has_many_models, theme.colors()
        listed = [(name, line, study.number_of(name), name in study.subjects, colors) for name, line in lines.items()]
        while self.count() > len(listed):
            self.takeItem(self.count() - 1)
        while self.count() < len(listed):
            self.addItem(QListWidgetItem())
        metrics, room = self.fontMetrics(), QRect(0, 0, TEXT_WIDTH, 0)
        measured = cache(lambda text: metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, text).height())

        def height_of(text: str) -> int:
            """Digits are of one width, so hundreds of numbered models are measured once."""
            return int(measured(re.sub(r"\d", "0", text)))

        before, self._listed, self._names = self._listed, listed, list(lines)
        for at, (now, was) in enumerate(zip(listed, chain(before, repeat(None)), strict=False)):
            name, line, number, is_shown, _ = now
            item = self.item(at)
            if now != was or at == self._ticked_row:
                item.setText(text := f"{breakable(name)}\n{line}")
                item.setSizeHint(QSize(0, height_of(text) + 2))
                item.setIcon(self._no_marker if number is None else theme.model_look(number).icon())
                item.setToolTip(tooltip(name))
                item.setCheckState(tick(is_shown))
        if listed != before:
            self.setMaximumHeight(2**20 if many else sum(self.sizeHintForRow(at) + 2 for at in range(len(lines))) + 6)
            self.show_only(self._sought)

    def show_only(self, text: str) -> None:
        """The models whose names hold this."""
        if text or self._sought:
            for at, name in enumerate(self._names):
                self.setRowHidden(at, text.casefold() not in name.casefold())
        self._sought = text

    def _selected(self, at: int) -> None:
        if at >= 0:
            self._state.activate(self._names[at])
            self.current_changed.emit()

    def _ticked(self, item: QListWidgetItem) -> None:
        self._ticked_row = self.row(item)  # the state may refuse, and the tick must then be put back
        self._state.show_or_hide(self._names[self._ticked_row])
