"""The two thresholds of a pair of tests, to type or drag while the pages show the pair."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QSlider, QWidget

from cutline.errors import CutlineError
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.pairs import PairCut
from cutline.tasks.binary.study import BinaryStudy
from cutline_gui.pages.binary.rules import offer_rules
from cutline_gui.state import State
from cutline_gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    breakable,
    button,
    column,
    label,
    named,
    row,
    set_role,
    tooltip,
)
from cutline_gui.widgets.fields import NumberField


class _Part(QWidget):
    """The slider has a place for each observed score, and the higher thresholds lie to the right."""

    def __init__(self, state: State, at: int) -> None:
        super().__init__()
        self._state, self._at = state, at
        self._name, self._sign = ElidedLabel(), label(bold=True)
        self._field = NumberField(f"part{at + 1}_threshold", "")
        self._field.setFixedWidth(64)
        self._field.entered.connect(self._typed)
        self._field.stepped.connect(self._step)
        self._field.reverted.connect(state.changed)
        self._slider = named(QSlider(Qt.Orientation.Horizontal), f"part{at + 1}_slider")
        self._slider.valueChanged.connect(self._slid)
        self._slider.sliderReleased.connect(state.drop)
        self._origin = named(label(role="muted", scale=0.92, wrap=True), f"part{at + 1}_origin")
        self._origin.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._origin.setFixedHeight(2 * self._origin.fontMetrics().lineSpacing())  # so nothing moves in a drag
        entry = row(self._sign, self._field, self._slider, spacing=4, stretch=[0, 0, 1])
        self.setLayout(column(self._name, entry, self._origin, spacing=2))

    @property
    def _cut(self) -> Cut:
        cut: Cut = self._state.settled.active.parts[self._at]
        return cut

    def draw(self, cut: Cut, word: str) -> None:
        scored, sweep = cut.model.has_scores, cut.model.sweep
        self._name.setText(f"{word} {cut.name}" if self._at else cut.name)
        self._sign.setText(cut.sign)
        self._field.show_text(cut.text)
        for widget in (self._sign, self._field, self._slider):
            widget.setVisible(scored)
        for widget in (self._field, self._slider):
            widget.setAccessibleName(cut.words("Threshold of {name}", name=cut.name))
        with QSignalBlocker(self._slider):
            ends = sorted(sweep.sign * index for index in (sweep.first, sweep.tally.last))
            self._slider.setRange(*ends)
            self._slider.setPageStep(max(sweep.tally.last // 20, 1))
            self._slider.setValue(sweep.sign * cut.index)
        grade = f"That is, {cut.sign} {cut.grade}. " if cut.grade else ""
        how = cut.words(cut.threshold.origin.value)
        self._origin.setText(breakable(f"{grade}{how.capitalize()}.") if scored else "It gives labels.")
        self._origin.setToolTip(tooltip(cut.words.of(cut.how_set)) if scored else "")
        set_role(self._origin, "muted")

    def _preview(self, index: int) -> None:
        before, cut = self._state.settled, self._cut
        moved = before if index == cut.index else before.moved_to(cut.name, index)
        self._state.preview(moved.viewed(active=before.active.name))

    def _slid(self, value: int) -> None:
        self._preview(abs(value))
        if not self._slider.isSliderDown():
            self._state.drop()

    def _step(self, direction: int, is_held: bool) -> None:
        sweep = self._cut.model.sweep
        self._preview(min(max(self._cut.index + direction * sweep.sign, sweep.first), sweep.tally.last))
        self._state.drop(is_held)

    def _typed(self, text: str) -> None:
        if not self._state.settled.active.parts:  # the field lost the focus as another model became active
            return
        try:
            self._state.change(lambda study: study.with_typed(text, self._cut.name).viewed(active=study.active.name))
        except CutlineError as error:
            self._state.changed.emit()
            self._origin.setText(breakable(self._state.words.of(error.cause)))
            set_role(self._origin, "warning")


class PartThresholds(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._parts = list(map(partial(_Part, state), range(2)))
        copying, menu = button("Copy the rule", role="link", name="copy_pair_rule"), QMenu(self)
        offer_rules(menu, state)
        copying.setMenu(menu)
        state.keep_worded((heading := label()).setText, "Flag when")
        self.setLayout(column(heading, *self._parts, row(copying, STRETCH), spacing=4))

    def draw(self, study: BinaryStudy) -> None:
        if isinstance(pair := study.active, PairCut):
            for part, cut in zip(self._parts, pair.parts, strict=True):
                part.draw(cut, "and" if pair.model.needs_both else "or")
