"""Comparing models on a yes-or-no question: the curves overlaid, beside the verdict and its numbers."""

from collections.abc import Mapping

from cutline.analysis.analysis import BinaryStudy
from cutline.analysis.notes import all_notes
from cutline.analysis.verdict import crossing_notes
from cutline.analysis.work import Work
from cutline.metrics.definition import Metric
from cutline_gui.pages.compare.comparison import Comparison
from cutline_gui.pages.page import CurvesPage
from cutline_gui.state import State
from cutline_gui.theme import ModelLook
from cutline_gui.widgets.basics import column, flow, row
from cutline_gui.widgets.side_by_side import Column, SideBySide


class _Models(SideBySide):
    def draw(self, study: BinaryStudy, metrics: list[Metric], looks: Mapping[str, ModelLook], work: Work) -> None:
        columns = [Column(cut.name, cut, looks.get(cut.name)) for cut in study.compared]
        self.show_columns(columns, study.cohort.classes, metrics, study.setup.method, work)


class ComparePage(CurvesPage):
    title = "Compare"
    hint = "Drag any model's point. Hover a number to see how it was worked out. Click a count to list its cases."

    def __init__(self, state: State) -> None:
        super().__init__(state, prefix="compare_", all_alike=True)
        self.side_by_side = _Models("compare")
        self.side_by_side.resized.connect(self.redraw)
        self.side_by_side.matrices.chosen.connect(self._chosen)
        self.comparison = Comparison(self, self.side_by_side, {})
        self._plots = column(self.roc_card, self.pr_card, stretch=[1, 1])
        self._both = row(self._plots, self.comparison)
        self.setLayout(self._both)

    def arrange(self, narrow: bool) -> None:
        self._both.setDirection(flow(narrow))
        self._plots.setDirection(flow(not narrow))
        self.comparison.arrange(narrow)
        self._both.setStretch(0, 3)
        self._both.setStretch(1, 7)

    def _chosen(self, action: object) -> None:
        if isinstance(action, str):
            self.state.activate(action)
        else:
            self.cases_requested.emit(action)

    def draw(self, study: BinaryStudy) -> None:
        self.draw_curves(study)
        self.comparison.draw(study, [*crossing_notes(study), *all_notes(study, list(study.cuts.values()))])
