"""Fields for typing a number. The wheel changes none of them, as it also scrolls the page that they are on."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QSpinBox

from cutline_gui.widgets.basics import DropDown, named


class WholeNumber(QSpinBox):
    """It reports a number once that is typed in full."""

    def __init__(self, name: str, lowest: int, highest: int) -> None:
        super().__init__(minimum=lowest, maximum=highest)
        self.setKeyboardTracking(False)
        self.setObjectName(name)
        self.setCorrectionMode(QSpinBox.CorrectionMode.CorrectToNearestValue)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class TypedChoice(DropDown):
    """Values to pick with the mouse, and any other to type."""

    def __init__(self, name: str, accessible_name: str, field: QLineEdit, characters: int) -> None:
        super().__init__(name, accessible_name, characters)
        field.setAccessibleName(accessible_name)
        self.setLineEdit(field)
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setCompleter(None)  # type: ignore[arg-type]  # it would make 65 of a typed 6


class NumberField(QLineEdit):
    """Up and Down step; Escape drops what was typed; Ctrl+Z is the window's unless the user is typing."""

    entered = Signal(str)
    stepped = Signal(int, bool)  # up or down; whether the key is being held
    reverted = Signal()

    def __init__(self, name: str, accessible_name: str) -> None:
        super().__init__()
        named(self, name, accessible_name)
        self._shown = ""
        self.editingFinished.connect(self._finish)

    def show_text(self, text: str) -> None:
        """What is half typed stays, unless the value itself has changed."""
        if (text != self._shown or not self.isModified()) and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
        self._shown = text

    def _finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.entered.emit(self.text().strip())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride and not self.isModified():
            keys = QKeySequence.StandardKey
            if event.matches(keys.Undo) or event.matches(keys.Redo):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.setModified(False)
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Up else -1, event.isAutoRepeat())
        elif event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
            self.reverted.emit()
        else:
            super().keyPressEvent(event)


class PresetField(TypedChoice):
    """A `NumberField` with its usual values."""

    entered = Signal(str)

    def __init__(self, name: str, accessible_name: str, presets: Sequence[str], characters: int) -> None:
        super().__init__(name, accessible_name, field := NumberField("", ""), characters)
        self.field = field
        self.addItems(presets)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * characters) + 38)
        self.textActivated.connect(self.entered)
        self.field.entered.connect(self.entered)

    def show_text(self, text: str) -> None:
        with QSignalBlocker(self):
            self.field.show_text(text)

    def event(self, event: QEvent) -> bool:
        return self.field.event(event) if event.type() == QEvent.Type.ShortcutOverride else super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """Qt takes leaving the field for picking the value in it."""
        was_blocked = self.blockSignals(not self.field.isModified())
        super().focusOutEvent(event)
        self.blockSignals(was_blocked)
