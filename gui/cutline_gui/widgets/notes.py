"""Notes, shown in place."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLabel, QWidget

from cutline.notes import Note
from cutline.vocabulary import Vocabulary
from cutline_gui.widgets.basics import STRETCH, Card, breakable, button, column, holder, label, named, row, scrolling


class NoteRow(QWidget):
    def __init__(self, note: Note, links: Sequence[QWidget]) -> None:
        super().__init__()
        role = "warning" if note.warns else "muted"
        sign: QLabel = label("!" if note.warns else "•", role, bold=True)
        sign.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignHCenter)
        sign.setFixedWidth(8)
        self.note, self.text = note, label("", role, 0.95, wrap=True)
        self.text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        body = column(self.text, *(row(link, STRETCH) for link in links), spacing=0)
        self.setLayout(row(sign, body, spacing=5, stretch=[0, 1]))

    def can_show(self, note: Note) -> bool:
        return (note.warns, note.flip, note.goal) == (self.note.warns, self.note.flip, self.note.goal)


class Notes(QWidget):
    flip_requested = Signal(str)
    goal_requested = Signal(str)

    def __init__(self, words: Vocabulary) -> None:
        super().__init__()
        self._words = words
        self.setObjectName("notes")
        self.setAccessibleName("Notes")
        self.notes: list[Note] = []
        self._rows: list[NoteRow] = []
        self._column = column(spacing=6)
        self.setLayout(self._column)

    def show_notes(self, notes: list[Note]) -> None:
        """In a drag mostly their figures change, so a row is kept wherever it can be."""
        if (notes := [note.in_words(self._words) for note in dict.fromkeys(notes)]) == self.notes:
            return
        self.notes, spare, self._rows = notes, self._rows, []
        for at, note in enumerate(notes):
            if (own := next((one for one in spare if one.can_show(note)), None)) is None:
                own = NoteRow(note, self._links(note))
            else:
                spare.remove(own)
            own.text.setText(breakable(note.text))
            if self._column.indexOf(own) != at:
                self._column.insertWidget(at, own)
                own.show()  # at once, or its height would not count yet
            self._rows.append(own)
        for gone in spare:
            self._column.removeWidget(gone)
            gone.hide()
            gone.deleteLater()

    def _links(self, note: Note) -> list[QWidget]:
        links: list[QWidget] = []
        if (model := note.flip) is not None:
            links.append(button("Reverse the direction", lambda: self.flip_requested.emit(model), "link", "flip"))
        if (goal := note.goal) is not None:
            choose = button("Balance both kinds of error", lambda: self.goal_requested.emit(goal), "link", "take_goal")
            choose.setToolTip("Youden's index. The Choose page has other goals.")
            links.append(choose)
        return links


def meaning_card(sentence: QLabel, notes: Notes) -> Card:
    area = named(scrolling(holder(column(sentence, notes, STRETCH))), "meaning", "What it means")
    area.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # to scroll it
    area.setViewportMargins(3, 2, 0, 2)
    return Card("What it means", area)
