"""Work of the main thread that would be a stall in one go."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

PAUSE_MS = 3  # with none, a step would share its turn with what the last one has caused, such as a painting
Step = Callable[[], object]


def stop_painting(window: QWidget) -> None:
    """The screen stays as it is until `paint`."""
    window.setUpdatesEnabled(False)


def paint(window: QWidget) -> None:
    window.setUpdatesEnabled(True)
    window.repaint()  # Qt drops a painting that still waits at the next stop, and then never asks for another


class Steps(QObject):
    """The window answers between one step and the next."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._urgent, self._later = deque[Step](), deque[Step]()
        self._timer = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._timer.timeout.connect(self._take_one)

    @property
    def are_waiting(self) -> bool:
        return bool(self._urgent or self._later)

    @property
    def are_urgent(self) -> bool:
        return bool(self._urgent)

    def take(self, *steps: Step) -> None:
        """Next, in place of those that were given here before and still wait."""
        self._urgent = deque(steps)
        self._go_on()

    def take_later(self, *steps: Step) -> None:
        self._later += steps
        self._go_on()

    def _go_on(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _take_one(self) -> None:
        if waiting := self._urgent or self._later:
            try:
                waiting.popleft()()
            finally:
                self._timer.start()
