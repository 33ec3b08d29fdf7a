"""The three fields of a condition: column, sign and value."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QObject, QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit

from cutline.setup.conditions import TYPED, Condition, Sign
from cutline.setup.names import Names
from cutline_gui.widgets.basics import Choice
from cutline_gui.widgets.fields import TypedChoice

WORDS = {"=": "is", "≠": "is not"}


class ConditionFields(QObject):
    entered = Signal()  # a sign or a value was picked, or a typed value was confirmed

    def __init__(self, parent: QObject, prefix: str, title: str) -> None:
        super().__init__(parent)
        self.column, self.sign = Choice(f"{prefix}_column", f"{title}: column", 12), Choice(f"{prefix}_sign", "Sign", 4)
        self.sign.offer({sign: WORDS.get(sign, sign) for sign in TYPED}, "=")
        self._text = QLineEdit(placeholderText="(a value)")
        self.value = TypedChoice(f"{prefix}_value", "Value", self._text, 11)
        self.value.setToolTip("Pick a value, or type a number or a date such as 2024-10-31.")
        self._offered: Sequence[str] = ()
        self.column.on_choice(lambda _: self.value.setEditText(""))
        for signal in (self.sign.currentIndexChanged, self.value.activated, self._text.editingFinished):
            signal.connect(lambda *_: self.entered.emit())

    @property
    def condition(self) -> Condition | None:
        """None while it is incomplete. Refuses a value that does not go with the sign."""
        text = self.value.currentText().strip()
        return Condition(self.column.value, self.sign.value, text) if self.column.value and text else None

    def offer_columns(self, columns: Iterable[str], names: Names, chosen: str | None) -> None:
        self.column.offer({None: "(a column)"} | {name: names.of(name) for name in columns}, chosen)

    def offer_values(self, values: Sequence[str]) -> None:
        if values != self._offered:
            self._offered, typed, cursor = values, self.value.currentText(), self._text.cursorPosition()
            with QSignalBlocker(self.value):
                self.value.clear()
                self.value.addItems(values)
                self.value.setCurrentIndex(self.value.findText(typed))
                self.value.setEditText(typed)
                self._text.setCursorPosition(cursor)

    def show_sign(self, sign: Sign) -> None:
        with QSignalBlocker(self.sign):
            self.sign.setCurrentIndex(list(TYPED).index(sign))

    def show(self, condition: Condition | None) -> None:
        """Its sign and value."""
        self.show_sign(condition.sign if condition else "=")
        with QSignalBlocker(self.value):
            self.value.setEditText(condition.value if condition else "")
