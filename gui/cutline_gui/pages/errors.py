"""How far off are the predicted values?"""

from functools import partial

from PySide6.QtWidgets import QCheckBox, QSizePolicy

from cutline.analysis.listing import Column
from cutline.analysis.notes import Note
from cutline.analysis.study import Study
from cutline.analysis.tasks import scatter
from cutline.analysis.tasks.analysis import TaskAnalysis
from cutline.analysis.tasks.cases import TaskSelection
from cutline.analysis.tasks.notes import task_notes, task_sentence
from cutline.analysis.tasks.scatter import Scatter
from cutline.documents import long_sheets, task_figures
from cutline.setup import Task
from cutline.statistics.tally import Matrix
from cutline.text import counted, significant
from cutline_gui.pages.page import About, Page, as_is, looks_of
from cutline_gui.plots.error_plots import ScatterPlot, SpreadPlot
from cutline_gui.state import State
from cutline_gui.widgets.basics import Card, breakable, button, column, flow, label, named, row, tooltip
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.grid import Grid
from cutline_gui.widgets.metric_table import MetricTable
from cutline_gui.widgets.notes import meaning_card

LARGEST = 20


class ErrorsPage(Page):
    title = "Errors"
    hint = "Click a point or a large error to see its case. Scroll to zoom. Drag the upright line to move a limit."
    about = About.WHOLE

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.agreement = ScatterPlot("agreement_plot", Scatter.AGREEMENT)
        self.residuals, self.spread = ScatterPlot("residual_plot", Scatter.RESIDUALS), SpreadPlot()
        for plot in (self.agreement, self.residuals):
            plot.row_chosen.connect(lambda row: self.cases_requested.emit(TaskSelection(row=row)))
        for plot in (self.agreement, self.residuals, self.spread):
            plot.view_settled.connect(self.redraw)
        self.agreement.limit_dragged.connect(state.drag_limit)
        self.agreement.dropped.connect(state.drop)
        self.agreement.cancelled.connect(state.cancel_drag)
        self.agreement.stepped.connect(self._step_limit)
        self.first_focus = self.agreement
        self.limit, self.log = named(QCheckBox("Limit"), "has_limit"), named(QCheckBox("Log axes"), "log_axes")
        self.limit.setToolTip(
            tooltip("Add a limit, such as a legal maximum, and see whether reaching it is predicted.")
        )
        self.limit.clicked.connect(self._toggle_limit)
        self.log.clicked.connect(lambda wanted: state.set(log_axes=wanted))
        self.table, self.largest = MetricTable("error_metrics"), Grid("largest_errors", "The largest errors")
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
        cards = agreement, Card(Scatter.RESIDUALS.value, self.residuals), Card(SpreadPlot.TITLE, self.spread)
        for card, kind in zip(cards, Scatter, strict=False):
            self.offer(card, kind.value, as_is(partial(task_figures.scatter_plot, kind=kind)))
        self.offer(cards[2], SpreadPlot.TITLE, as_is(task_figures.spread_plot))
        self._plots = row(agreement, row(*cards[1:], stretch=[1, 1]), stretch=[9, 14])
        self._metrics_card = self.offer(Card("", self.table), "Metrics", table=self.metrics_of_active)
        largest = Card("Largest errors", self.largest)
        self.offer(largest, "Largest errors", table=as_is(partial(long_sheets.largest_errors_sheet, most=LARGEST)))
        self._metrics_card.setMinimumHeight(round(14.7 * self.table.line))
        meaning = meaning_card(self.sentence, self.notes)
        meaning.setMinimumHeight(140)
        self._lower = row(row(self._metrics_card, largest, stretch=[10, 7]), meaning)
        self.setLayout(column(self._plots, self._lower, stretch=[7, 5]))

    @staticmethod
    def applies(study: Study) -> bool:
        return study.setup.columns.task is Task.REGRESSION

    def arrange(self, narrow: bool) -> None:
        for layout in (self._plots, self._lower):
            layout.setDirection(flow(narrow))
        self.agreement.setMinimumHeight(300 if narrow else self.residuals.minimumHeight())
        self._lower.setStretch(0, 17)
        self._lower.setStretch(1, 5)

    def _toggle_limit(self, wanted: bool) -> None:
        if wanted:
            self.state.propose_limit()
        else:
            self.state.ask()

    def _step_limit(self, steps: int, is_held: bool) -> None:
        if (limit := self.state.study.setup.limit) and not self.state.is_dragging:
            self.state.drag_limit(self.agreement.value_beside(limit.value, steps))
            self.state.drop(is_held)

    def draw(self, study: TaskAnalysis) -> None:
        model, setup, work = study.active, study.setup, self.state.work
        self.limit.setChecked(setup.limit is not None)
        self.curves.setVisible(setup.limit is not None)
        self.log.setChecked(setup.log_axes)
        notes = [*self._draw_plots(study), *task_notes(study.cohort, [model], work)]
        self._metrics_card.title.setText(f"Metrics of {model.name}")
        self.table.draw(study, model, self.metrics(study, [model]), work)
        self._draw_largest(study)
        sentence = task_sentence(study.cohort, model, setup.method, work)
        if matrix := self._matrix(study):
            alarms = counted(matrix.fp, "false alarm")
            sentence += f" At the limit it finds {matrix.tp:,} and misses {matrix.fn:,}, with {alarms}."
        self.sentence.setText(breakable(sentence))
        self.notes.show_notes(notes)

    def _matrix(self, study: TaskAnalysis) -> Matrix | None:
        model, limit = study.active, study.setup.limit
        if limit is None:
            return None
        return self.state.work.get_for(len(model.predictions), scatter.matrix_at, study.cohort, model, limit)

    def _draw_plots(self, study: TaskAnalysis) -> list[Note]:
        model, setup, work = study.active, study.setup, self.state.work
        rows, log, look = len(model.predictions), setup.log_axes, looks_of(study)[model.name]
        if (extent := work.get_for(rows, scatter.extent, model, log)) is None:
            for plot in (self.agreement, self.residuals, self.spread):
                plot.show_only("" if plot.model is model else "Drawing…")
            return []
        for plot in (self.agreement, self.residuals):
            plot.show_model(model, setup.columns.truth, log, extent.of(plot.kind), look)
            plot.show_cloud(work.get_for(rows, scatter.cloud, model, plot.kind, log, plot.settled))
        self.spread.show_model(model, extent.usual_errors, look)
        self.spread.show_spread(work.get_for(rows, scatter.spread, model, self.spread.settled.x))
        self.agreement.show_limit(setup.limit, self._matrix(study))
        text = f"Log axes cannot show the {counted(extent.hidden, 'row')} with a value of 0 or less. They still count."
        return [Note(text, warns=True)] if extent.hidden else []

    def _draw_largest(self, study: TaskAnalysis) -> None:
        model, fields = study.active, TaskSelection().fields(study)
        found = self.state.work.get_for(len(model.predictions), scatter.largest_errors, model, LARGEST)
        name, rows = fields.get(Column("id")) or fields[Column("row")], []
        for at, text in zip(found, name.texts(found), strict=True) if found is not None else ():
            true, predicted, action = float(model.sample.truth[at]), float(model.predictions[at]), TaskSelection(row=int(at))
            numbers = significant(true, 3), significant(predicted, 3), significant(predicted - true, 3, signed=True)
            rows.append(
                [
                    Cell(text, look="link", align="left", wraps=True, action=action),
                    *(Cell(number, align="right", action=action) for number in numbers),
                ]
            )
        headings = [Cell(name.heading, look="muted", align="left", wraps=True)]
        headings += [Cell(text, look="muted", align="right") for text in ("Observed", "Predicted", "Error")]
        self.largest.fill(rows, [-1, -1, -1, -0.9], [1.5] * len(rows), headings)
