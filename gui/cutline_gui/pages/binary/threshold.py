"""What happens at this threshold?"""

from functools import partial
from typing import cast

from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget

from cutline.inference.result import Interval
from cutline.metrics.binary import METRICS
from cutline.notes import Note
from cutline.planning.pilot import too_wide
from cutline.statistics.sample import Sample
from cutline.study.folds import fold_notes
from cutline.tasks.binary.curve_figures import about_fold_curves
from cutline.tasks.binary.resampling import plausible_range
from cutline.tasks.binary.score_figures import scores
from cutline.tasks.binary.sheets import matrix_sheet
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.wording import plain_sentence, range_sentence
from cutline_gui.pages.binary.page import CurvesPage
from cutline_gui.pages.binary.plots import ScorePlot
from cutline_gui.pages.page import Request, as_is
from cutline_gui.state import State
from cutline_gui.views.matrix import ConfusionMatrix, matrix_exhibits, matrix_modes
from cutline_gui.views.sheet_view import MetricTable, cautions
from cutline_gui.widgets.basics import STRETCH, Card, breakable, button, column, flow, label, row
from cutline_gui.widgets.notes import meaning_card

SCORES = "Scores by outcome"


def _has_short_counts(sample: Sample) -> bool:
    """Longer ones have no room beside the metrics, and are in the tooltips. A weighted count has a decimal more."""
    return sample.n < 1_000_000 and (sample.weight is None or sample.total < 100_000)


class ThresholdPage(CurvesPage):
    title = "Threshold"
    hint = "Drag a line or the point on any plot, or click a curve. Scroll to zoom. Click a cell to list its cases."

    def __init__(self, state: State) -> None:
        super().__init__(state, prefix="", all_alike=False)
        self.scores = ScorePlot("score_plot", SCORES, scores)
        self.wire_threshold(self.scores)
        self.matrix = ConfusionMatrix()
        self.matrix.chosen.connect(self.cases_requested)
        self.shown = matrix_modes("matrix_mode", self.redraw)
        self.table = MetricTable("metrics")
        self.sentence = label(wrap=True)
        self.sentence.setObjectName("sentence")
        self.notes = self.make_notes()

        scores_card = Card(SCORES, self.scores)
        scores_card.title.setText(self.words(f"{SCORES}; shaded is flagged"))
        self._metrics_card = Card("Metrics", self.table, self.all_metrics)
        meaning = meaning_card(self.sentence, self.notes)
        ask = partial(self.requested.emit, Request.PLAN_PRECISION)
        self._plan = button("Wide intervals? Plan a study…", ask, "link", "plan_precision")
        cast(QBoxLayout, meaning.layout()).addLayout(row(self._plan, STRETCH))
        matrix = self._matrix_card = self.offer(
            Card("Confusion matrix", self.matrix, self.shown),
            "Confusion matrix",
            *matrix_exhibits(matrix_sheet, self.shown),
        )
        self.offer(scores_card, SCORES, as_is(scores))
        self.offer(self._metrics_card, "Metrics", table=partial(self.metrics_of_active, with_baseline=False))
        numbers = row(matrix, self._metrics_card, stretch=[8, 10])
        meaning.setMinimumHeight(140)
        self._lower = row(numbers, meaning)
        plots = row(self.roc_card, self.pr_card, self.third_plot(scores_card), stretch=[1, 1, 1])
        self.setLayout(column(plots, self._lower, stretch=[6, 5]))

    def third_plot(self, scores_card: Card) -> QWidget:
        return scores_card

    def draw_third_plot(self, study: BinaryStudy) -> None:
        self.scores.draw(study, self.state.work)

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
        self.draw_third_plot(study)
        self.matrix.show_sheet(matrix_sheet(study, self.state.work, self.shown.value))
        self._matrix_card.title.setText("Confusion matrix" if cut.sample.weight is None else "Weighted matrix")
        self._metrics_card.title.setText(f"Metrics of {cut.model.name}")
        table = self.metrics_of_active(study, with_baseline=False)(self.state.work)
        self.table.show_sheet(table if _has_short_counts(cut.sample) else table.without_column(2))
        rates = study.results(cut, [METRICS["sensitivity"], METRICS["specificity"]], self.state.work)
        self.sentence.setText(breakable(plain_sentence(cut, classes, rates[0], rates[1])))
        if not self.state.is_dragging:
            self._plan.setVisible(too_wide(study, self.state.work) is not None)
        spread = [Note(range_sentence(Interval(*plausible), method))] if plausible else []
        notes = [*fold_notes(study, self.state.work), *study.notes([cut], self.state.work)]
        self.notes.show_notes([*notes, *cautions(table), *spread, *about_fold_curves(study, self.state.work)])
