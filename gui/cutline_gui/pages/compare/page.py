"""The Compare page: the curves overlaid, the verdict, and three views of the numbers."""

from PySide6.QtWidgets import QBoxLayout, QCheckBox, QFrame, QSizePolicy, QStackedWidget, QTabBar

from cutline.analysis.analysis import Analysis
from cutline.analysis.differences import differences
from cutline.analysis.notes import all_notes
from cutline.analysis.results import applicable
from cutline.analysis.verdict import crossing_notes, deciding_metric, verdict
from cutline.metrics.definition import Metric
from cutline_gui.pages.compare.differences import Differences
from cutline_gui.pages.compare.disagreements import Disagreements
from cutline_gui.pages.page import CurvesPage, looks_of
from cutline_gui.state import State
from cutline_gui.widgets.basics import (
    STRETCH,
    Choice,
    breakable,
    caption,
    column,
    holder,
    label,
    named,
    row,
    scrolling,
    tooltip,
)
from cutline_gui.widgets.side_by_side import Column, SideBySide

ALONE = "To compare, tick a second model on the left, or add one under Columns."


class ComparePage(CurvesPage):
    title = "Compare"
    hint = "Drag any model's point. Hover a number to see how it was worked out. Click a count to list its cases."

    def __init__(self, state: State) -> None:
        super().__init__(state, prefix="compare_", all_alike=True)
        self._chosen_metric: Metric | None = None
        self.metric_choice = Choice("verdict_metric", "Metric for the verdict", 14)
        self.metric_choice.on_choice(self._choose_metric)
        self.reference = Choice("reference", "Reference model", 16)
        self.reference.on_choice(lambda name: state.change(lambda analysis: analysis.changed(reference=name)))
        self.verdict = label(bold=True, wrap=True)
        self.verdict.setObjectName("verdict")
        self.baseline = named(QCheckBox("Baseline"), "baseline")
        self.baseline.setToolTip(tooltip("Add a column for always answering the commoner class."))
        self.baseline.clicked.connect(lambda shown: state.change(lambda analysis: analysis.changed(baseline=shown)))

        self.side_by_side, self.differences, self.disagreements = SideBySide("compare"), Differences(), Disagreements()
        self._views = (self.side_by_side, self.differences, self.disagreements)
        self.tabs, self._stack = named(QTabBar(expanding=False), "compare_views"), QStackedWidget()
        self.tabs.setAccessibleName("View of the comparison")
        for view, title in zip(self._views, ("Side by side", "Differences", "Where they disagree"), strict=True):
            self.tabs.addTab(title)
            self._stack.addWidget(view)
        self.tabs.currentChanged.connect(self.redraw)
        self.side_by_side.resized.connect(self.redraw)
        self.side_by_side.matrices.chosen.connect(self._chosen)
        self.disagreements.chosen.connect(self.cases_requested)
        self.notes = self.make_notes()
        self._notes_area = scrolling(holder(column(self.notes, STRETCH)))

        self._question = holder(
            row(
                caption("Judge by", self.metric_choice),
                self.metric_choice,
                caption("against", self.reference),
                self.reference,
                STRETCH,
            )
        )
        self._numbers = QFrame()
        self._numbers.setProperty("role", "card")
        views = row(self.tabs, STRETCH, self.baseline, self.all_metrics)
        parts = (self._question, self.verdict, views, self._stack, self._notes_area)
        self._numbers.setLayout(column(*parts, spacing=6, margin=10, stretch=[0, 0, 0, 1]))
        self._stack.setMinimumHeight(240)
        self._stack.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)  # its tables scroll
        self._plots = column(self.roc_card, self.pr_card, stretch=[1, 1])
        self._both = row(self._plots, self._numbers)
        self.setLayout(self._both)

    def arrange(self, narrow: bool) -> None:
        down, across = QBoxLayout.Direction.TopToBottom, QBoxLayout.Direction.LeftToRight
        self._both.setDirection(down if narrow else across)
        self._plots.setDirection(across if narrow else down)
        self._both.setStretch(0, 3)
        self._both.setStretch(1, 7)

    def _choose_metric(self, metric: Metric) -> None:
        self._chosen_metric = metric
        self.redraw()

    def _chosen(self, action: object) -> None:
        if isinstance(action, str):
            self.state.activate(action)
        else:
            self.cases_requested.emit(action)

    def draw(self, analysis: Analysis) -> None:
        several, cuts = len(analysis.cuts) > 1, list(analysis.cuts.values())
        self.draw_curves(analysis)
        self._question.setVisible(several)
        self.verdict.setText(breakable(self._verdict(analysis)) if several else ALONE)
        for at in (1, 2):
            self.tabs.setTabEnabled(at, several)
        view = self._views[self.tabs.currentIndex() if several else 0]
        self._stack.setCurrentWidget(view)
        self.baseline.setChecked(analysis.setup.baseline)
        self.baseline.setVisible(view is self.side_by_side)
        self.all_metrics.setVisible(view is not self.disagreements)
        metrics = self.metrics(analysis, cuts)
        if view is self.differences:  # the verdict's evidence comes first
            metrics = list(dict.fromkeys([self.metric_choice.value, *metrics]))
        looks, work = looks_of(analysis), self.state.work
        if isinstance(view, SideBySide):
            columns = [Column(cut.model.name, cut, looks.get(cut.model.name)) for cut in analysis.compared]
            view.draw(columns, analysis.cohort.classes, metrics, analysis.setup.method, work)
        else:
            view.draw(analysis, metrics, looks, work)
        self.notes.show_notes(
            sorted([*crossing_notes(analysis), *all_notes(analysis, cuts)], key=lambda note: not note.warns)
        )
        self._notes_area.setVisible(bool(self.notes.notes))
        if not self.state.is_dragging:
            needed = self.notes.heightForWidth(self._stack.width() - 12) + 2
            self._notes_area.setFixedHeight(min(needed, self._numbers.height() // 5))

    def _verdict(self, analysis: Analysis) -> str:
        method = analysis.setup.method
        offered = {metric: metric.name for metric in applicable(analysis.cuts.values(), method) if metric.better}
        metric = self._chosen_metric if self._chosen_metric in offered else deciding_metric(analysis)
        self.metric_choice.offer(offered, metric)
        self.reference.offer({name: name for name in analysis.cuts}, analysis.reference.model.name)
        family = differences(analysis.reference, list(analysis.cuts.values()), [metric], method, self.state.work)
        return verdict(metric, family, analysis.cohort.cases.n, method)
