"""Questions that arise once a study is open: about a subgroup column, new data, or a source that has changed."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from cutline.questions import NEED_A_HORIZON, Answer, Question, Reply
from cutline.vocabulary import Vocabulary
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.widgets.basics import breakable, column, label
from cutline_gui.widgets.questions import Questions


class QuestionsDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        questions: Sequence[Question],
        then: Callable[[list[Answer]], object],
        words: Vocabulary,
    ) -> None:
        super().__init__(parent, "How should this be read?", "questions_dialog", "Go on")
        needs_columns = [question for question in questions if question.role in NEED_A_HORIZON]
        questions = [replace(one, replies=one.replies[1:]) if one in needs_columns else one for one in questions]
        self._replies = {question: question.replies[0] for question in questions}
        self._panel = Questions(words)
        self._panel.replied.connect(self._replied)
        about = label("The results depend on it. The likeliest answer is proposed.", "muted", wrap=True)
        if needs_columns:
            time = f'If "{needs_columns[0].column}" is a time of follow-up, the results will be wrong without it'
            about = label(breakable(f"{time}: go on, then open Columns and give its horizon."), "warning", wrap=True)
        self.setLayout(column(about, self._panel, self.buttons(), spacing=10, margin=14))
        self._panel.show_replies(list(self._replies.items()))
        self.accepted.connect(lambda: then([answer for reply in self._replies.values() for answer in reply.answers]))
        self.fit_on_screen(860, 0)

    def _replied(self, question: Question, reply: Reply) -> None:
        self._replies[question] = reply
        self._panel.show_replies(list(self._replies.items()))
