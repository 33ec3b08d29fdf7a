"""The sidebar, put together."""

from PySide6.QtWidgets import QFrame

from cutline.analysis.analysis import BinaryStudy
from cutline.analysis.study import Study
from cutline.analysis.tasks.analysis import parts_of
from cutline_gui.sidebar.models import Models
from cutline_gui.sidebar.question import QuestionPanel
from cutline_gui.sidebar.threshold import ThresholdPanel
from cutline_gui.state import State
from cutline_gui.widgets.basics import STRETCH, column, label

WIDTH = 216


class Sidebar(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setFixedWidth(WIDTH)
        self.models, self.question, self.threshold = Models(state), QuestionPanel(state), ThresholdPanel(state)
        parts = label("Models", bold=True), self.models, self.question, self.threshold, STRETCH
        self.setLayout(column(*parts, margin=10, stretch=[0, 100]))

    def forget(self) -> None:
        self.threshold.drawn = None

    def draw(self, shown: Study) -> None:
        """`shown` is what the page in view is about."""
        whole, _ = parts_of(shown)
        self.models.draw(shown)
        self.question.setVisible(whole is not None)
        self.threshold.setVisible(isinstance(shown, BinaryStudy))
        if whole:
            self.question.draw(whole, not isinstance(shown, BinaryStudy))
        if isinstance(shown, BinaryStudy):
            self.threshold.draw(shown)
