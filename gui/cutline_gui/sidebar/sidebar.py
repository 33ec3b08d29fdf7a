"""The sidebar, put together."""

from typing import Any

from PySide6.QtWidgets import QFrame

from cutline_gui.pages.binary.panel import ThresholdPanel
from cutline_gui.pages.follow_up.panel import HorizonPanel
from cutline_gui.sidebar.models import Models
from cutline_gui.sidebar.question import QuestionPanel
from cutline_gui.state import State
from cutline_gui.widgets.basics import STRETCH, column, label

WIDTH = 216


class Sidebar(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(WIDTH)
        self.models, self.question, self.threshold = Models(state), QuestionPanel(state), ThresholdPanel(state)
        self.horizon = HorizonPanel(state)
        parts = label("Models", bold=True), self.models, self.question, self.horizon, self.threshold, STRETCH
        self.setLayout(column(*parts, margin=10, stretch=[0, 100]))

    def forget(self) -> None:
        self.threshold.drawn = None

    def draw(self, shown: Any) -> None:
        """`shown` is what the page in view is about."""
        self.models.draw(shown)
        for panel in (self.question, self.horizon, self.threshold):
            panel.setVisible(panel.applies(shown))
            if panel.applies(shown):
                panel.draw(shown)
