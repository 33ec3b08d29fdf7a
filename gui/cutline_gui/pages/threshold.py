"""What happens at this threshold?"""

from PySide6.QtWidgets import QBoxLayout, QSizePolicy

from cutline.analysis.analysis import Analysis
from cutline.analysis.expectation import plausible_range
from cutline.analysis.matrix_view import Shown
from cutline.analysis.notes import Note, all_notes
from cutline.analysis.results import Result, model_results
from cutline.analysis.wording import counts_text, interval_text, plain_sentence, range_sentence, value_text
from cutline.metrics.definition import Metric
from cutline.statistics.intervals import Interval
from cutline.text import level
from cutline_gui.pages.page import CurvesPage, looks_of
from cutline_gui.plots.score_plot import ScorePlot
from cutline_gui.state import State
from cutline_gui.widgets.basics import STRETCH, Card, Choice, breakable, column, holder, label, row, scrolling
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.grid import Grid
from cutline_gui.widgets.matrix import ConfusionMatrix
from cutline_gui.widgets.result_cells import explain, name_cell


class ThresholdPage(CurvesPage):
    title = "Threshold"
    hint = "Drag a line or the point on any plot, or click a curve. Scroll to zoom. Click a cell to list its cases."

    def __init__(self, state: State) -> None:
        super().__init__(state, prefix="", all_alike=False)
        self.scores = ScorePlot("score_plot")
        self.wire(self.scores)
        self.matrix = ConfusionMatrix()
        self.matrix.chosen.connect(self.cases_requested)
        self.shown = Choice("matrix_mode", "Show the matrix as", 13)
        self.shown.offer({shown: shown.value for shown in Shown}, Shown.COUNTS)
        self.shown.on_choice(lambda _: self.redraw())
        self.table = Grid("metrics", "Metrics")
        self.sentence = label(wrap=True)
        self.sentence.setObjectName("sentence")
        self.notes = self.make_notes()

        self._scores_card = Card(ScorePlot.TITLE, self.scores)
        self._metrics_card = Card("Metrics", self.table, self.all_metrics)
        meaning = Card("What it means", scrolling(holder(column(self.sentence, self.notes, STRETCH))))
        numbers = row(Card("Confusion matrix", self.matrix, self.shown), self._metrics_card, stretch=[8, 10])
        meaning.setMinimumHeight(140)
        self._lower = row(numbers, meaning)
        self.setLayout(
            column(row(self.roc_card, self.pr_card, self._scores_card, stretch=[1, 1, 1]), self._lower, stretch=[6, 5])
        )

    def arrange(self, narrow: bool) -> None:
        self._lower.setDirection(QBoxLayout.Direction.TopToBottom if narrow else QBoxLayout.Direction.LeftToRight)
        self._metrics_card.setMinimumHeight(round((12 if narrow else 15.5) * self.table.line))
        for grid in (self.matrix, self.table):
            grid.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._scores_card.title.setText(ScorePlot.TITLE + "; shaded is flagged" * (not narrow))
        self._lower.setStretch(0, 18)
        self._lower.setStretch(1, 6)

    def draw(self, analysis: Analysis) -> None:
        cut, classes, method = analysis.active, analysis.cohort.classes, analysis.setup.method
        self.draw_curves(analysis)
        plausible = plausible_range(cut, method, self.state.work)
        self.scores.show_cut(
            cut, classes, looks_of(analysis)[cut.model.name], analysis.second_cut(cut.model.name), plausible
        )
        self.matrix.show_cut(cut, classes, self.shown.value)
        metrics = self.metrics(analysis, [cut])
        results = dict(zip(metrics, model_results(cut, metrics, method, self.state.work), strict=True))
        self._metrics_card.title.setText(f"Metrics of {cut.model.name}")
        self._fill_table(analysis, results)
        by_key = {metric.key: result for metric, result in results.items()}
        self.sentence.setText(breakable(plain_sentence(cut, classes, by_key["sensitivity"], by_key["specificity"])))
        spread = [Note(range_sentence(Interval(*plausible), method))] if plausible else []
        self.notes.show_notes([*all_notes(analysis, [cut]), *spread])

    def _fill_table(self, analysis: Analysis, results: dict[Metric, Result]) -> None:
        cut, method, n = analysis.active, analysis.setup.method, analysis.cohort.cases.n
        rows = []
        for metric, result in results.items():
            tip = explain(metric, result, cut, method)
            rows.append(
                [
                    name_cell(metric, tip),
                    Cell(
                        value_text(metric, result, n),
                        look="muted" if result.value is None else "strong",
                        align="right",
                        tip=tip,
                    ),
                    Cell(interval_text(metric, result, n), look="muted", align="right", tip=tip),
                    Cell(
                        "out of bag" if metric.requires == "rule" else counts_text(metric, cut.matrix),
                        look="muted",
                        align="right",
                        tip=tip,
                    ),
                ]
            )
        headings = [
            Cell(text, look="muted", align="right")
            for text in ("", "Value", f"{level(method.confidence)} interval", "Cases")
        ]
        self.table.fill(rows, [-1.45, -0.65, -0.95, -0.95 if n < 10_000 else -1.2], [1.5] * len(rows), headings)
