"""Progress of background work, with a way to stop it."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QWidget

from cutline_gui.widgets.basics import ElidedLabel, button, row

SHOWN_AFTER_SECONDS = 0.1


class Activity(QWidget):
    clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._title = ElidedLabel(role="muted")
        self.bar = QProgressBar(textVisible=False, maximum=1000)
        self.bar.setAccessibleName("Progress")
        self.bar.setFixedWidth(160)
        self.button = button("Cancel", self.clicked.emit, "link", "cancel")
        self.setLayout(row(self._title, self.bar, self.button))
        self.hide()

    def show_progress(self, title: str, fraction: float, seconds: float | None, action: str = "Cancel") -> None:
        """`seconds` is how long the work has run, or None when there is none."""
        self.setVisible(seconds is not None and seconds > SHOWN_AFTER_SECONDS)
        if not self.isHidden():
            self._title.setText(title)
            self.bar.setValue(round(1000 * fraction))
            self.button.setText(action)
