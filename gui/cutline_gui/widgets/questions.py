"""Questions about a file: the evidence for each, and a choice among its answers."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QScrollArea

from cutline.errors import CutlineError
from cutline.questions import Question, Reply, Unanswered
from cutline.vocabulary import Vocabulary
from cutline_gui.widgets.basics import Choice, breakable, holder, label, tooltip

IN_VIEW = 3  # more of them scroll


class Questions(QScrollArea):
    replied = Signal(object, object)  # a Question, and one of its replies

    def __init__(self, words: Vocabulary) -> None:
        super().__init__(widgetResizable=True)
        self._words = words
        self.setObjectName("questions")
        self.setAccessibleName("Questions about the file")
        self.setProperty("role", "questions")
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._choices: list[Choice] = []
        self._shown: list[Question] = []
        self.hide()

    def show_replies(self, replies: Sequence[tuple[Question, Reply]]) -> None:
        questions = [question for question, _ in replies]
        if questions != self._shown:
            self._shown = questions
            self._lay_out()
        for choice, (question, reply) in zip(self._choices, replies, strict=True):
            choice.offer({one: self._words.of(one.words) for one in question.replies}, reply)
            choice.setToolTip(tooltip(self._words.of(reply.words)))
        self.setVisible(bool(replies))

    def _lay_out(self) -> None:
        grid, self._choices = QGridLayout(), []
        grid.setContentsMargins(10, 4, 10, 4)
        grid.setVerticalSpacing(0)
        grid.setHorizontalSpacing(8)
        height = 2 * self.fontMetrics().lineSpacing() + 2
        for at, question in enumerate(self._shown):
            choice = Choice(f"question:{at}", evidence := self._words.of(question.evidence))
            choice.on_choice(lambda reply, question=question: self.replied.emit(question, reply))  # type: ignore[misc]
            grid.addWidget(
                label("?" if len(self._shown) <= IN_VIEW else f"{at + 1}/{len(self._shown)}", "warning", bold=True),
                at,
                0,
            )
            grid.addWidget(label(breakable(evidence), wrap=True), at, 1)
            grid.addWidget(choice, at, 2)
            grid.setRowMinimumHeight(at, height)
            self._choices.append(choice)
        grid.setColumnStretch(1, 3)
        grid.setColumnStretch(2, 2)
        if earlier := self.takeWidget():
            earlier.deleteLater()  # one of its choices may be what led here
        self.setWidget(holder(grid))
        rows = len(self._shown) if len(self._shown) <= IN_VIEW else IN_VIEW + 0.5
        self.setFixedHeight(round(rows * height) + 12)


class AnswerButton(QPushButton):
    """Beside a page's message, and shown only where that is a question."""

    requested = Signal(object)  # an Unanswered

    def __init__(self) -> None:
        super().__init__("Answer…", autoDefault=True)
        self.setObjectName("answer")
        self.setProperty("role", "primary")
        self._problem: CutlineError | None = None
        self.clicked.connect(lambda: self.requested.emit(self._problem))

    def offer_for(self, problem: CutlineError | None) -> None:
        self._problem = problem
        self.setVisible(isinstance(problem, Unanswered))
