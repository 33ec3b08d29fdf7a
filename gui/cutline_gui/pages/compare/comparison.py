"""The verdict on the models, above several views of the numbers behind it."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QFrame, QSizePolicy, QStackedWidget, QTabBar

from cutline.analysis.notes import Note
from cutline.analysis.study import Study
from cutline.analysis.verdict import verdict
from cutline.documents import shared_figures, sheets
from cutline.metrics.definition import Metric
from cutline_gui.pages.compare.differences import Differences
from cutline_gui.pages.compare.disagreements import Disagreements
from cutline_gui.pages.page import Page, looks_of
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
from cutline_gui.widgets.export_button import Build

ALONE = "To compare, tick a second model on the left, or add one under Columns."


class Comparison(QFrame):
    """Each view has a method like `Differences.draw`. The first shows the models side by side."""

    def __init__(self, page: Page, side_by_side: Any, more_views: Mapping[str, Any]) -> None:
        super().__init__()
        self._page, state = page, page.state
        self._chosen_metric: Metric | None = None
        self._leading: tuple[str, ...] = ()
        self.metric_choice = Choice("verdict_metric", "Metric for the verdict", 14)
        self.metric_choice.on_choice(self._choose_metric)
        self.reference = Choice("reference", "Reference model", 16)
        self.reference.on_choice(lambda name: state.set(reference=name))
        self.verdict = named(label(bold=True, wrap=True), "verdict")
        self.baseline = named(QCheckBox("Baseline"), "baseline")
        self.baseline.setToolTip(tooltip("Add a column for always answering the commonest class, or the mean."))
        self.baseline.clicked.connect(lambda shown: state.set(baseline=shown))

        self.differences, self.disagreements = Differences(), Disagreements()
        self.disagreements.chosen.connect(page.cases_requested)
        views = {"Side by side": side_by_side, "Differences": self.differences, **more_views}
        self._views = [*views.values(), self.disagreements]
        self.tabs, self._stack = named(QTabBar(expanding=False), "compare_views"), QStackedWidget()
        self.tabs.setAccessibleName("View of the comparison")
        for view, title in zip(self._views, (*views, "Where they disagree"), strict=True):
            self.tabs.addTab(title)
            self._stack.addWidget(view)
        self.tabs.currentChanged.connect(page.redraw)
        self.notes = page.make_notes()
        self._notes_area = scrolling(holder(column(self.notes, STRETCH)))

        judge_by = caption("Judge by", self.metric_choice), self.metric_choice
        self._question = holder(row(*judge_by, caption("against", self.reference), self.reference, STRETCH))
        self.setProperty("role", "card")
        self.header = row(self.tabs, STRETCH, self.baseline, page.all_metrics)
        page.offer(self, "Comparison", self._forest, self._table)
        parts = (self._question, self.verdict, self.header, self._stack, self._notes_area)
        self.setLayout(column(*parts, spacing=6, margin=10, stretch=[0, 0, 0, 1]))
        self._stack.setMinimumHeight(240)
        self._stack.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)  # its tables scroll

    def arrange(self, narrow: bool) -> None:
        self.setMinimumHeight(round(28 * self.fontMetrics().height()) if narrow else 0)

    def _choose_metric(self, metric: Metric) -> None:
        self._chosen_metric = metric
        self._page.redraw()

    def _metrics(self, study: Study) -> list[Metric]:
        metrics = self._page.metrics(study, study.subjects.values())
        is_first = self._stack.currentWidget() is self._views[0]  # elsewhere the verdict's evidence comes first
        return metrics if is_first else list(dict.fromkeys([self.metric_choice.value, *metrics]))

    def _forest(self, study: Study) -> Build:
        metrics = list(dict.fromkeys([self.metric_choice.value, *self._metrics(study)]))
        return partial(shared_figures.differences_forest, study, metrics=metrics)

    def _table(self, study: Study) -> Build:
        view: Any = self._stack.currentWidget()
        if view is self._views[0]:
            columns = {subject.name: subject for subject in study.compared}
            return partial(sheets.metrics_sheet, study, columns=columns, metrics=self._metrics(study))
        if view is self.disagreements:
            return partial(sheets.disagreements_sheet, study)
        return partial(
            sheets.differences_sheet,
            study,
            metrics=self._metrics(study) if view is self.differences else [view.shown.value],
        )

    def draw(self, study: Study, notes: list[Note], views: int | None = None) -> None:
        """`views` is how many of the views apply; by default, all."""
        several, state, views = len(study.subjects) > 1, self._page.state, views or len(self._views)
        self._question.setVisible(several)
        sentence = self._verdict(study)
        self.verdict.setText(breakable(sentence))
        for at in range(1, len(self._views)):
            self.tabs.setTabEnabled(at, several and at < views)
            if self.tabs.isTabVisible(at) != (at < views):
                self.tabs.setTabVisible(at, at < views)
        view = self._views[self.tabs.currentIndex() if several and self.tabs.currentIndex() < views else 0]
        self._stack.setCurrentWidget(view)
        self.baseline.setChecked(study.setup.baseline)
        self.baseline.setVisible(view is self._views[0])
        has_more = not all(metric.leads for metric in study.metrics(study.subjects.values()))
        self._page.all_metrics.setVisible(has_more and view in self._views[:2])
        view.draw(study, self._metrics(study), looks_of(study), state.work)
        self.notes.show_notes(sorted(notes, key=lambda note: not note.warns))
        self._notes_area.setVisible(bool(self.notes.notes))
        if not state.is_dragging:
            needed = self.notes.heightForWidth(self._stack.width() - 12) + 2
            self._notes_area.setFixedHeight(min(needed, self.height() // 5))

    def _verdict(self, study: Study) -> str:
        subjects = list(study.subjects.values())
        if study.setup.leading != self._leading:
            self._leading, self._chosen_metric = study.setup.leading, None
        offered = {metric: metric.name for metric in study.metrics(subjects) if metric.better}
        metric = self._chosen_metric if self._chosen_metric in offered else study.deciding_metric
        self.metric_choice.offer(offered, metric)
        self.reference.offer({name: name for name in study.subjects}, study.reference.name)
        if len(subjects) == 1:
            return ALONE
        family = study.differences(study.reference, subjects, [metric], self._page.state.work)
        return verdict(metric, family, study.cohort.sample.n, study.setup.method)
