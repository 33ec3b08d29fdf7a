"""How far off are the predicted values?"""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QSizePolicy

from cutline.exhibits.figure import WHOLE, Figure, Frame
from cutline.metrics.definition import Metric
from cutline.metrics.regression import REGRESSION_METRICS
from cutline.notes import Note
from cutline.study.folds import fold_notes
from cutline.study.study import Study
from cutline.tasks.regression.agreement import agreement_metrics, agreement_notes, agreement_sentence
from cutline.tasks.regression.cases import ErrorCases
from cutline.tasks.regression.exhibits import (
    bland_altman_plot,
    extent_of,
    largest_errors_sheet,
    limit_sentence,
    scatter_plot,
    spread_plot,
)
from cutline.tasks.regression.scatter import Scatter
from cutline.tasks.regression.study import RegressionStudy
from cutline.tasks.regression.task import REGRESSION
from cutline.text import counted
from cutline.work import Work
from cutline_gui.pages.page import Page, as_is
from cutline_gui.pages.regression.limit import drag_limit, propose_limit
from cutline_gui.pages.regression.plots import ErrorPlot
from cutline_gui.state import State
from cutline_gui.views.sheet_view import Layout, MetricTable, SheetView, cautions
from cutline_gui.widgets.basics import Card, Choice, breakable, button, column, flow, label, named, row, tooltip
from cutline_gui.widgets.notes import meaning_card

SECOND, SPREAD = "Residuals or agreement", "Distribution of the residuals"
VIEWS = {kind: kind.value for kind in (Scatter.RESIDUALS, Scatter.DIFFERENCES, Scatter.RATIOS)}


def _view_of(study: Study) -> Scatter:
    if not study.view.bland_altman:
        return Scatter.RESIDUALS
    return Scatter.RATIOS if study.setup.method.agreement_ratios else Scatter.DIFFERENCES


def _second_plot(study: RegressionStudy, work: Work, frame: Frame = WHOLE) -> Figure | None:
    if study.view.bland_altman:
        return bland_altman_plot(study, work, frame)
    return scatter_plot(study, work, Scatter.RESIDUALS, frame)


class ErrorsPage(Page):
    title = "Errors"
    hint = "Click a point or a large error to see its case. Scroll to zoom. Drag the upright line to move a limit."
    task = REGRESSION

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.agreement = ErrorPlot("agreement_plot", Scatter.AGREEMENT.value)
        self.residuals, self.spread = ErrorPlot("residual_plot", SECOND), ErrorPlot("spread_plot", SPREAD)
        for plot in (self.agreement, self.residuals, self.spread):
            self.wire(plot)
            plot.point_clicked.connect(lambda row: self.cases_requested.emit(ErrorCases(row=row)))
        self.agreement.limit_dragged.connect(partial(drag_limit, state))
        self.agreement.stepped.connect(self._step_limit)
        self.first_focus = self.agreement
        self.limit, self.log = named(QCheckBox("Limit"), "has_limit"), named(QCheckBox("Log axes"), "log_axes")
        self.limit.setToolTip(
            tooltip("Add a limit, such as a legal maximum, and see whether reaching it is predicted.")
        )
        self.limit.clicked.connect(self._toggle_limit)
        self.log.clicked.connect(lambda wanted: state.view(log_axes=wanted))
        self.table = MetricTable("error_metrics")
        self.largest = SheetView("largest_errors", "The largest errors", Layout((-1, -1, -1, -0.9), 1.5))
        self.largest.chosen.connect(self.cases_requested)
        self.sentence, self.notes = named(label(wrap=True), "errors_sentence"), self.make_notes()
        self.curves = button(
            "Matrix, ROC and PR for the limit", self.question_requested.emit, "primary", "limit_curves"
        )
        for grid in (self.table, self.largest):
            grid.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

        agreement = Card(
            Scatter.AGREEMENT.value, column(self.agreement, self.curves, spacing=2, stretch=[1]), self.log, self.limit
        )
        self.view = Choice("residual_view", "Residuals, or a Bland–Altman plot of agreement")
        self.view.on_choice(self._choose_view)
        residuals, spread = Card("", self.residuals, self.view), Card(SPREAD, self.spread)
        residuals.title.hide()
        residuals.header.setStretchFactor(self.view, 1)
        self.offer(agreement, Scatter.AGREEMENT.value, as_is(partial(scatter_plot, kind=Scatter.AGREEMENT)))
        self.offer(residuals, SECOND, as_is(_second_plot))
        self.offer(spread, SPREAD, as_is(spread_plot))
        self._plots = row(agreement, row(residuals, spread, stretch=[1, 1]), stretch=[9, 14])
        self._metrics_card = self.offer(
            Card("", self.table), "Metrics", table=partial(self.metrics_of_active, with_baseline=True)
        )
        largest = Card("Largest errors", self.largest)
        self.offer(largest, "Largest errors", table=as_is(largest_errors_sheet))
        self._metrics_card.setMinimumHeight(round(14.7 * self.table.line))
        meaning = meaning_card(self.sentence, self.notes)
        meaning.setMinimumHeight(140)
        self._lower = row(row(self._metrics_card, largest, stretch=[10, 7]), meaning)
        self.setLayout(column(self._plots, self._lower, stretch=[7, 5]))

    def arrange(self, narrow: bool) -> None:
        for layout in (self._plots, self._lower):
            layout.setDirection(flow(narrow))
        self.agreement.setMinimumHeight(300 if narrow else self.residuals.minimumHeight())
        self._lower.setStretch(0, 17)
        self._lower.setStretch(1, 5)

    def metrics(self, study: Study, subjects: Iterable[Any]) -> list[Metric]:
        """Those of agreement come with their plot."""
        usual = study.listed_metrics(subjects, leading_only=True)
        if not study.view.bland_altman:
            return usual
        own = *agreement_metrics(study.setup.method.agreement_ratios), REGRESSION_METRICS["concordance_correlation"]
        return list(dict.fromkeys([*own, *usual]))[: len(usual)]

    def _choose_view(self, kind: Scatter) -> None:
        method, is_agreement = self.state.study.setup.method, kind is not Scatter.RESIDUALS
        if is_agreement and method.agreement_ratios != (kind is Scatter.RATIOS):
            chosen = self.state.settled.changed(method=replace(method, agreement_ratios=kind is Scatter.RATIOS))
            self.state.commit(chosen.viewed(bland_altman=True))
        else:
            self.state.view(bland_altman=is_agreement)

    def _toggle_limit(self, wanted: bool) -> None:
        if wanted:
            propose_limit(self.state)
        else:
            self.state.ask()

    def _step_limit(self, steps: int, is_held: bool) -> None:
        if (limit := self.state.study.setup.limit) and not self.state.is_dragging:
            drag_limit(self.state, self.agreement.value_beside(limit.value, steps))
            self.state.drop(is_held)

    def draw(self, study: RegressionStudy) -> None:
        model, limit, work = study.active, study.setup.limit, self.state.work
        self.limit.setChecked(limit is not None)
        self.curves.setVisible(limit is not None)
        self.log.setChecked(study.view.log_axes)
        self.view.offer(VIEWS, view := _view_of(study))
        about = model, study.view.log_axes
        self.show_figure(self.agreement, partial(scatter_plot, kind=Scatter.AGREEMENT), study, [about])
        self.show_figure(self.residuals, _second_plot, study, [(about, view)])
        self.show_figure(self.spread, spread_plot, study, [model])
        self._metrics_card.title.setText(f"Metrics of {model.name}")
        self.table.show_sheet(table := self.metrics_of_active(study, with_baseline=True)(work))
        self.largest.show_sheet(largest_errors_sheet(study, work))
        first = agreement_sentence(study, work) if study.view.bland_altman else study.sentence(model, work)
        sentences = first, limit_sentence(study, work)
        self.sentence.setText(breakable(" ".join(filter(None, sentences))))
        notes = [*self._unplotted(study), *(agreement_notes(study, work) if study.view.bland_altman else ())]
        self.notes.show_notes([*notes, *fold_notes(study, work), *study.notes([model], work), *cautions(table)])

    def _unplotted(self, study: RegressionStudy) -> list[Note]:
        if (extent := extent_of(study, self.state.work)) is None or not extent.hidden:
            return []
        text = f"Log axes cannot show the {counted(extent.hidden, 'row')} with a value of 0 or less. They still count."
        return [Note(text, warns=True)]
