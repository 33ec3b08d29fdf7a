"""For several classes or a measured value: is the page about the whole, or about a yes-or-no question?"""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QRadioButton, QWidget

from cutline.errors import CutlineError
from cutline.setup.columns import Role
from cutline.setup.setup import OPPOSITE_SIGNS, Limit
from cutline.study.study import Study
from cutline.text import exact
from cutline_gui.pages.regression.limit import propose_limit
from cutline_gui.state import State
from cutline_gui.widgets.basics import Choice, breakable, column, holder, label, named, row, tooltip
from cutline_gui.widgets.fields import NumberField


def _classes(study: Any) -> Sequence[str]:
    return study.source.classes if Role.ONE_CLASS in study.setup.columns.task.roles else ()


class QuestionPanel(QWidget):
    whole_requested = Signal()
    question_requested = Signal()
    limit_entered = Signal()

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._drawn: object = None
        self.whole, self.question = named(QRadioButton(), "about_the_whole"), named(QRadioButton(), "about_a_question")
        self.whole.clicked.connect(self.whole_requested)
        self.question.clicked.connect(self._ask)
        self.one_class = Choice("one_class", "The class to set against the rest", 8)
        self.one_class.setPlaceholderText("Pick a class")
        self.one_class.on_choice(self._class_chosen)
        self.side = Choice("limit_side", "Which side of the limit is positive", 1)
        self.side.on_choice(self._side_chosen)
        self.limit = NumberField("limit", "Limit")
        self.limit.setPlaceholderText("Type a limit")
        self.limit.setToolTip(
            tooltip("Such as a legal maximum. Type it and press Enter; empty the field to remove it.")
        )
        self.limit.entered.connect(self._typed)
        self.limit.reverted.connect(state.changed)
        self.problem = named(label(role="warning", wrap=True), "limit_problem")
        self._limit_row = holder(row(self.side, self.limit, spacing=4, stretch=[0, 1]))
        detail = column(self.one_class, self._limit_row, self.problem, spacing=4)
        detail.setContentsMargins(18, 0, 0, 0)
        self.setLayout(column(label("Question", bold=True), self.whole, self.question, detail, spacing=4))

    @staticmethod
    def applies(study: Study) -> bool:
        return bool(study.setup.columns.task.roles & {Role.LIMIT, Role.ONE_CLASS})

    def propose(self) -> None:
        """A first question."""
        if classes := _classes(self._state.study):
            self._state.ask(one_class=classes[0])
        else:
            propose_limit(self._state)

    def draw(self, study: Any) -> None:
        classes, setup, is_about_the_whole = _classes(study), study.setup, study.whole is None
        self.whole.setText("Which class is it?" if classes else "How close are the values?")
        self.question.setText("One class against the rest" if classes else "Is it beyond a limit?")
        (self.whole if is_about_the_whole else self.question).setChecked(True)
        self.one_class.setVisible(bool(classes))
        number = None if setup.one_class is None else study.source.class_number(setup.one_class)
        self.one_class.offer({name: name for name in classes}, None if number is None else classes[number])
        self._limit_row.setVisible(not classes)
        self.side.offer(
            {sign: sign for sign in OPPOSITE_SIGNS}, setup.limit.sign if setup.limit else self._state.limit_sign
        )
        self.limit.show_text(exact(setup.limit.value) if setup.limit else "")
        if setup is not self._drawn:
            self.problem.hide()
        self._drawn = setup

    def _ask(self) -> None:
        is_proposed = not self.limit.text()
        self.question_requested.emit()
        if is_proposed and self.limit.isVisible():  # so that typing replaces the proposal
            self.limit.setFocus()
            self.limit.selectAll()

    def _side_chosen(self, sign: str) -> None:
        self._state.limit_sign = sign
        if self.limit.text():
            self._typed(self.limit.text())

    def _class_chosen(self, name: str) -> None:
        self._state.ask(one_class=name)
        self.question_requested.emit()

    def _typed(self, text: str) -> None:
        try:
            self._state.ask(Limit.typed(text, self.side.value) if text else None)
        except CutlineError as error:
            self._state.changed.emit()
            self.problem.setText(breakable(error.cause))
            self.problem.show()
        else:
            if text:
                self.limit_entered.emit()
