"""Notes, shown in place."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QWidget

from cutline.notes import Note
from cutline.vocabulary import Vocabulary
from cutline_gui.widgets.basics import STRETCH, Card, breakable, button, column, holder, label, named, row, scrolling


class Notes(QWidget):
    flip_requested = Signal(str)
    goal_requested = Signal(str)

    def __init__(self, words: Vocabulary) -> None:
        super().__init__()
        self._words = words
        self.setObjectName("notes")
        self.setAccessibleName("Notes")
        self.notes: list[Note] = []
        self._rows: dict[Note, QWidget] = {}
        self._column = column(spacing=6)
        self.setLayout(self._column)

    def show_notes(self, notes: list[Note]) -> None:
        if (notes := [note.in_words(self._words) for note in dict.fromkeys(notes)]) == self.notes:
            return
        self.notes = notes
        for note in self._rows.keys() - notes:
            gone = self._rows.pop(note)
            self._column.removeWidget(gone)
            gone.hide()
            gone.deleteLater()
        for at, note in enumerate(notes):
            if note not in self._rows:
                self._rows[note] = self._row(note)
            self._column.insertWidget(at, self._rows[note])

    def _row(self, note: Note) -> QWidget:
        role = "warning" if note.warns else "muted"
        sign: QLabel = label("!" if note.warns else "•", role, bold=True)
        sign.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter)
        sign.setFixedWidth(8)
        text = label(breakable(note.text), role, 0.95, wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        body = column(text, spacing=0)
        if (model := note.flip) is not None:
            flip = button("Reverse the direction", lambda: self.flip_requested.emit(model), "link", "flip")
            body.addLayout(row(flip, STRETCH))
        if (goal := note.goal) is not None:
            choose = button("Balance both kinds of error", lambda: self.goal_requested.emit(goal), "link", "take_goal")
            choose.setToolTip("Youden's index. The Choose page has other goals.")
            body.addLayout(row(choose, STRETCH))
        return holder(row(sign, body, spacing=5, stretch=[0, 1]))


def meaning_card(sentence: QLabel, notes: Notes) -> Card:
    area = named(scrolling(holder(column(sentence, notes, STRETCH))), "meaning", "What it means")
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # to scroll it
    area.setViewportMargins(3, 2, 0, 2)
    return Card("What it means", area)
