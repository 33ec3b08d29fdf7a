"""The plot and the table on Choose, each with its several views."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QCheckBox

from cutline.errors import CutlineError
from cutline.metrics.goals import GOALS, Rule
from cutline.tasks.binary.bands import bands_sheet
from cutline.tasks.binary.cut_offs import cut_offs_sheet
from cutline.tasks.binary.dots import MOST_DOTS, dots
from cutline.tasks.binary.gains import GAINS, LIFT, PROFIT, gains_of, gains_plot, gains_sheet, lift_plot, profit_plot
from cutline.tasks.binary.score_figures import has_cost, sensitivity_and_specificity, trade_off
from cutline.tasks.binary.sheets import thresholds_sheet
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.trade_off import HEADINGS, LISTED, trade_off_texts
from cutline.text import exact, prevalence_text, typed_cuts
from cutline.work import Work
from cutline_gui.pages.binary.dragging import drag
from cutline_gui.pages.binary.page import BinaryPage
from cutline_gui.pages.binary.plots import ScorePlot
from cutline_gui.views.handles import Handle
from cutline_gui.views.sheet_view import Layout, SheetView
from cutline_gui.widgets.basics import Card, Choice, column, holder, label, named, row, tooltip
from cutline_gui.widgets.fields import NumberField
from cutline_gui.widgets.legend import Legend
from cutline_gui.widgets.long_table import LongTable

TRADE_OFF, DOTS = "At each threshold", "Every case"
FIGURES = {
    TRADE_OFF: trade_off,
    "Sensitivity and specificity": sensitivity_and_specificity,
    DOTS: dots,
    GAINS: gains_plot,
    LIFT: lift_plot,
    PROFIT: profit_plot,
}
THRESHOLDS, SEVERAL, BANDS, SUMMARY = "Thresholds", "Several thresholds", "Score bands", "Lift, KS and Gini"
TABLES: dict[str, Callable[..., Any]] = {
    THRESHOLDS: thresholds_sheet,
    SEVERAL: cut_offs_sheet,
    BANDS: bands_sheet,
    SUMMARY: gains_sheet,
}
SHEET_LAYOUT = Layout((), 2.1, 2.3)


class ViewsPlot(ScorePlot):
    """Along the scores or, for gains and lift, along the share flagged."""

    def __init__(self) -> None:
        super().__init__("trade_off_plot", TRADE_OFF, trade_off)
        self.kind = TRADE_OFF

    def draw(self, study: BinaryStudy, work: Work) -> None:
        self.study, model = study, study.active.model
        self.right_flags_more = self.kind in (GAINS, LIFT) or model.column.lower_is_positive
        self.setAccessibleName(study.words(self.kind))
        self.show_figure(partial(FIGURES[self.kind], study, work), [(self.kind, model)])

    def dragged_to(self, handle: Handle, pointer: QPointF) -> None:
        if self.kind not in (GAINS, LIFT):
            super().dragged_to(handle, pointer)
            return
        name = self.study.active.name
        self.move_threshold(name, gains_of(self.study, name).nearest(self.view.mapSceneToView(pointer).x()))


class PlotViews:
    def __init__(self, page: BinaryPage) -> None:
        self._page, self.plot, self._legend = page, ViewsPlot(), Legend()
        self._choice = Choice("plot_view", "What the plot shows", 20)
        self._choice.on_choice(self._show)
        self._cost = NumberField("alert_cost", page.words("What a flag costs"))
        self._cost.setFixedWidth(90)
        self._cost.entered.connect(self._cost_typed)
        self._cost.reverted.connect(page.redraw)
        self._pricing = holder(row(label(page.words("A flag costs")), self._cost, spacing=5))
        self._problem = named(label(wrap=True), "plot_problem")
        self.card = Card(
            TRADE_OFF,
            column(self.plot, self._legend, self._problem, stretch=[1], spacing=2),
            self._pricing,
            self._choice,
        )
        page.wire_threshold(self.plot)
        page.offer(self.card, TRADE_OFF, lambda study: partial(FIGURES[self.plot.kind], study))

    def _show(self, kind: str) -> None:
        self.plot.kind = kind
        self._page.redraw()

    def _cost_typed(self, text: str) -> None:
        refuse = partial(self._page.refuse, self._problem)
        try:
            cost = Rule.typed(GOALS["profit"], text).target
        except CutlineError as error:
            refuse(error)
            return
        self._page.state.change_slowly(lambda study: study.with_alert_cost(cost), refuse)

    def draw(self, study: BinaryStudy) -> None:
        applies = {PROFIT: bool(study.cohort.rows.amount), DOTS: study.cohort.sample.n <= MOST_DOTS}
        kinds = {kind: study.words(kind) for kind in FIGURES if applies.get(kind, True)}
        kind = self.plot.kind = self.plot.kind if self.plot.kind in kinds else TRADE_OFF
        self._choice.offer(kinds, kind)
        self.card.title.setText(kinds[kind])
        self._pricing.setVisible(kind == PROFIT)
        self._cost.show_text("" if (cost := study.setup.method.alert_cost) is None else exact(cost))
        self._problem.setVisible(self._page.say(self._problem, ""))
        self.plot.draw(study, self._page.state.work)
        self._legend.show_keys(self.plot.keys)


class TableViews:
    def __init__(self, page: BinaryPage) -> None:
        self._page, self._listed = page, object()
        self._choice = Choice("table_view", "What the table shows", 15)
        self._choice.offer({kind: page.words(kind) for kind in TABLES}, THRESHOLDS)
        self._choice.on_choice(lambda _: page.redraw())
        self.table = LongTable("thresholds", page.words("Every threshold with its metrics"))
        self.table.setSelectionMode(LongTable.SelectionMode.SingleSelection)
        self.table.setMinimumHeight(130)
        self.table.selectionModel().currentRowChanged.connect(lambda index, _: self._row_chosen(index.row()))
        self._sheet = SheetView("gains", "Score bands or gains", SHEET_LAYOUT)
        self._cuts = NumberField("band_cuts", "The scores at which to cut")
        self._cuts.setToolTip(tooltip("Scores with spaces between them, such as 10 15 20. Empty for the usual ones."))
        self._cuts.setFixedWidth(130)
        self._cuts.entered.connect(self._cuts_typed)
        self._cuts.reverted.connect(page.redraw)
        self._reported = named(QCheckBox("In the report"), "report_bands")
        self._reported.clicked.connect(lambda wanted: self._keep(() if wanted else None))
        self._banding = holder(row(label("Cut at"), self._cuts, self._reported, spacing=5))
        self._problem = named(label(wrap=True), "table_problem")
        content = column(self.table, self._sheet, self._problem, stretch=[1, 1])
        self.card = Card("", content, self._banding, self._choice)
        page.offer(self.card, THRESHOLDS, table=lambda study: partial(TABLES[self._choice.value], study))

    @property
    def stretch(self) -> int:
        """Against 6 for the plot."""
        return {BANDS: 11, SEVERAL: 7}.get(self._choice.value, 4)

    def _row_chosen(self, row: int) -> None:
        state = self._page.state
        cut = state.study.active
        if row >= 0 and (index := row + cut.model.sweep.first) != cut.index:
            drag(state, cut.model.name, index)
            state.drop()

    def _keep(self, cuts: tuple[float, ...] | None) -> None:
        self._page.state.change(lambda study: study.with_bands(cuts))

    def _cuts_typed(self, text: str) -> None:
        try:
            self._keep(() if text.lower() == "tenths" else typed_cuts(text))
        except CutlineError as error:
            self._page.refuse(self._problem, error)

    def draw(self, study: BinaryStudy) -> None:
        kind, cut = self._choice.value, study.active
        is_cut = kind in (BANDS, SEVERAL)
        lack = f"{cut.name} has no scores to cut." if is_cut and not cut.model.has_scores else ""
        self.table.setVisible(kind == THRESHOLDS)
        self._sheet.setVisible(kind != THRESHOLDS and not lack)
        self._banding.setVisible(is_cut and not lack)
        self._problem.setVisible(self._page.say(self._problem, lack, "muted") or bool(lack))
        if kind == THRESHOLDS:
            self._draw_thresholds(study)
            return
        self.card.title.setText(study.words(kind))
        self._cuts.setPlaceholderText("tenths" if kind == BANDS else "as in 10 15 20")
        self._cuts.show_text(" ".join(map(exact, study.setup.bands.get(cut.name, ()))))
        self._reported.setChecked(cut.name in study.setup.bands)
        self._reported.setVisible(kind == BANDS and not study.cohort.rows.amount)  # with an amount they always are
        if not lack:
            sheet = TABLES[kind](study, self._page.state.work)
            counts = (-0.7, -0.7) if kind == BANDS else ()
            self._sheet.arrangement = SHEET_LAYOUT._replace(
                widths=(-1.9 if kind == BANDS else -1.3, *counts, *[-1.1] * len(sheet.headings))
            )
            self._sheet.show_sheet(sheet)

    def _draw_thresholds(self, study: BinaryStudy) -> None:
        model, method = study.active.model, study.setup.method
        first = model.sweep.first
        if (listed := (model, method, study.words, has_cost(study))) != self._listed:
            self._listed = listed
            size = model.sweep.tally.last + 1 - first if model.has_scores else 0
            headings = [study.words(heading) for heading in HEADINGS if heading != "Cost" or has_cost(study)]
            self.table.fill(headings, size, lambda at, rows: trade_off_texts(model, LISTED[at], rows + first, method))
        misses = f"{exact(method.cost_ratio)} × misses" if method.cost_ratio != 1 else "misses"
        there = f", at a prevalence of {prevalence_text(method.prevalence)}" if method.prevalence else ""
        cost = f". Cost is {misses} + false alarms{there}" if has_cost(study) else ""
        self.card.title.setText(study.words(THRESHOLDS) + cost)
        self.table.show_row(study.active.index - first)
