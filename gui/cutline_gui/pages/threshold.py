"""What happens at this threshold?"""

from functools import partial

from PySide6.QtWidgets import QSizePolicy

from cutline.analysis.analysis import BinaryStudy
from cutline.analysis.expectation import plausible_range
from cutline.analysis.notes import Note, all_notes
from cutline.analysis.wording import plain_sentence, range_sentence
from cutline.documents import sheets, threshold_figures
from cutline.metrics.catalogue import METRICS
from cutline.statistics.intervals import Interval
from cutline_gui.pages.page import CurvesPage, as_is, looks_of
from cutline_gui.plots.score_plot import ScorePlot
from cutline_gui.state import State
from cutline_gui.widgets.basics import Card, breakable, column, flow, label, row
from cutline_gui.widgets.matrix import ConfusionMatrix, matrix_modes
from cutline_gui.widgets.metric_table import MetricTable
from cutline_gui.widgets.notes import meaning_card


class ThresholdPage(CurvesPage):
    title = "Threshold"
    hint = "Drag a line or the point on any plot, or click a curve. Scroll to zoom. Click a cell to list its cases."

    def __init__(self, state: State) -> None:
        super().__init__(state, prefix="", all_alike=False)
        self.scores = ScorePlot("score_plot")
        self.wire(self.scores)
        self.matrix = ConfusionMatrix()
        self.matrix.chosen.connect(self.cases_requested)
        self.shown = matrix_modes("matrix_mode", self.redraw)
        self.table = MetricTable("metrics")
        self.sentence = label(wrap=True)
        self.sentence.setObjectName("sentence")
        self.notes = self.make_notes()

        scores = Card(ScorePlot.TITLE, self.scores)
        scores.title.setText(f"{ScorePlot.TITLE}; shaded is flagged")
        self._metrics_card = Card("Metrics", self.table, self.all_metrics)
        meaning = meaning_card(self.sentence, self.notes)
        matrix = self.offer(
            Card("Confusion matrix", self.matrix, self.shown),
            "Confusion matrix",
            lambda study: partial(threshold_figures.matrix, study, shown=self.shown.value),
            lambda study: partial(sheets.matrix_sheet, study, shown=self.shown.value),
        )
        self.offer(scores, ScorePlot.TITLE, as_is(threshold_figures.scores))
        self.offer(self._metrics_card, "Metrics", table=self.metrics_of_active)
        numbers = row(matrix, self._metrics_card, stretch=[8, 10])
        meaning.setMinimumHeight(140)
        self._lower = row(numbers, meaning)
        self.setLayout(column(row(self.roc_card, self.pr_card, scores, stretch=[1, 1, 1]), self._lower, stretch=[6, 5]))

    def arrange(self, narrow: bool) -> None:
        self._lower.setDirection(flow(narrow))
        self._metrics_card.setMinimumHeight(round((12 if narrow else 15.5) * self.table.line))
        for grid in (self.matrix, self.table):
            grid.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._lower.setStretch(0, 18)
        self._lower.setStretch(1, 6)

    def draw(self, study: BinaryStudy) -> None:
        cut, classes, method = study.active, study.cohort.classes, study.setup.method
        self.draw_curves(study)
        plausible = plausible_range(cut, method, self.state.work)
        self.scores.show_cut(
            cut, classes, looks_of(study)[cut.model.name], study.second_cut(cut.model.name), plausible
        )
        self.matrix.show_cut(cut, classes, self.shown.value)
        self._metrics_card.title.setText(f"Metrics of {cut.model.name}")
        self.table.draw(study, cut, self.metrics(study, [cut]), self.state.work)
        rates = study.results(cut, [METRICS["sensitivity"], METRICS["specificity"]], self.state.work)
        self.sentence.setText(breakable(plain_sentence(cut, classes, rates[0], rates[1])))
        spread = [Note(range_sentence(Interval(*plausible), method))] if plausible else []
        self.notes.show_notes([*all_notes(study, [cut]), *spread])
