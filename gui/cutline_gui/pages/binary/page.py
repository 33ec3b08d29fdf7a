"""What the pages of a yes-or-no question share."""

from functools import partial

from PySide6.QtWidgets import QMenu

from cutline.metrics.goals import GOALS, Rule
from cutline.study.study import Study
from cutline.tasks.binary.curve_figures import band_of, precision_recall, roc
from cutline.tasks.binary.curves import PrecisionRecallCurve, RocCurve
from cutline.tasks.binary.study import BinaryStudy
from cutline.text import level
from cutline_gui.pages.binary.dragging import drag, step
from cutline_gui.pages.binary.plots import CurvePlot, ThresholdPlot
from cutline_gui.pages.page import Page, Request, as_is
from cutline_gui.state import State
from cutline_gui.widgets.basics import Card, button
from cutline_gui.widgets.notes import Notes


class BinaryPage(Page):
    @classmethod
    def applies(cls, study: Study) -> bool:
        return isinstance(study, BinaryStudy) and super().applies(study)

    def make_notes(self) -> Notes:
        notes = super().make_notes()
        notes.goal_requested.connect(
            lambda key: self.state.change(lambda study: study.with_rule(Rule(GOALS[key]), for_all=True))
        )
        return notes

    def wire_threshold(self, plot: ThresholdPlot) -> None:
        self.wire(plot)
        plot.dragged.connect(partial(drag, self.state))
        plot.stepped.connect(partial(step, self.state))


class CurvesPage(BinaryPage):
    """A page with the ROC and precision-recall plots, and a choice between the leading metrics and all."""

    def __init__(self, state: State, prefix: str, all_alike: bool) -> None:
        super().__init__(state)
        self.roc = CurvePlot(f"{prefix}roc_plot", RocCurve, all_alike)
        self.pr = CurvePlot(f"{prefix}pr_plot", PrecisionRecallCurve, all_alike)
        self.first_focus = self.roc
        self.wire_threshold(self.roc)
        self.wire_threshold(self.pr)
        menu, options = QMenu(self), button("Options…", role="link", name=f"{prefix}roc_options")
        self._band = menu.addAction("Confidence band")
        self._band.setCheckable(True)
        self._band.triggered.connect(lambda shown: state.view(band=shown))
        menu.addAction("Partial AUC…").triggered.connect(lambda: self.requested.emit(Request.METHOD))
        options.setMenu(menu)
        options.setAccessibleName("Options of the ROC plot")
        self.roc_card, self.pr_card = Card(RocCurve.title, self.roc, options), Card(PrecisionRecallCurve.title, self.pr)
        self.offer(self.roc_card, RocCurve.title, as_is(roc))
        self.offer(self.pr_card, PrecisionRecallCurve.title, as_is(precision_recall))
        self.all_metrics_box(prefix)

    def draw_curves(self, study: BinaryStudy) -> None:
        for plot in (self.roc, self.pr):
            plot.draw(study, self.state.work)
        band = f", with {level(study.setup.method.confidence)} band" if band_of(study, self.state.work) else ""
        self.roc_card.title.setText(RocCurve.title + band)
        self._band.setChecked(study.view.band)
