"""Comparing models on a yes-or-no question: the curves overlaid, beside the verdict and its numbers."""

from PySide6.QtWidgets import QWidget

from cutline.tasks.binary.study import BinaryStudy
from cutline_gui.pages.binary.page import CurvesPage
from cutline_gui.pages.shared.comparison import Comparison
from cutline_gui.state import State
from cutline_gui.widgets.basics import column, flow, row


class CompareCurvesPage(CurvesPage):
    title = "Compare"
    hint = "Drag any model's point. Hover a number to see how it was worked out. Click a count to list its cases."
    follows_the_view = True

    def __init__(self, state: State) -> None:
        super().__init__(state, prefix="compare_", all_alike=True)
        self.comparison = Comparison(self)
        self._plots = column(self.roc_card, self.second_plot(), stretch=[1, 1])
        self._both = row(self._plots, self.comparison)
        self.setLayout(self._both)

    def second_plot(self) -> QWidget:
        return self.pr_card

    def arrange(self, narrow: bool) -> None:
        self._both.setDirection(flow(narrow))
        self._plots.setDirection(flow(not narrow))
        self.comparison.arrange(narrow)
        self._both.setStretch(0, 3)
        self._both.setStretch(1, 7)

    def draw(self, study: BinaryStudy) -> None:
        self.draw_curves(study)
        self.comparison.draw(study)
