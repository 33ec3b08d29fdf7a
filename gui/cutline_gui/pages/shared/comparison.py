"""The verdict on the models, above several views of the numbers behind it."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QFrame, QSizePolicy, QStackedWidget, QTabBar

from cutline.exhibits.fold_sheets import folds_sheet
from cutline.exhibits.forest import forest_figure
from cutline.exhibits.sheet import Sheet
from cutline.exhibits.sheets import differences_sheet, disagreements_sheet, metrics_sheet
from cutline.metrics.definition import Metric
from cutline.planning.pilot import undecided
from cutline.study.folds import as_judged, fold_notes
from cutline.study.study import Study
from cutline.study.verdict import verdict
from cutline.work import Work
from cutline_gui.pages.page import Page, Request, as_is
from cutline_gui.pages.shared.ranking import RankingView
from cutline_gui.views.sheet_view import Layout, SheetView, cautions
from cutline_gui.views.side_by_side import SideBySide
from cutline_gui.widgets.basics import (
    STRETCH,
    Choice,
    breakable,
    button,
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
DIFFERENCES = Layout((-1.1, -1.25, -0.95, -1.2, -1.3, -2.15), 2.2, 2.4, is_one_line=True, groups_rows=True)
FOLDS = Layout((-1.5, -1.4, -0.9, -1.1, -0.7, -0.7, -0.7), 1.9, is_one_line=True, groups_rows=True)
DISAGREEMENTS = Layout((-1.2, -1, -1, -1.2, -1.2, -1), 2.7, 2.6, groups_rows=True)


class _Differences(SheetView):
    def show_sheet(self, sheet: Sheet) -> None:
        """Each p has its test below it, so the column of tests is spared."""
        super().show_sheet(sheet.without_column(len(sheet.headings) - 1))


class Table(NamedTuple):
    """One view of the numbers."""

    widget: Any  # with a `show_sheet`
    exhibit: Callable[[Any], Callable[[Work], Sheet]]


class Comparison(QFrame):
    def __init__(self, page: Page, more_views: Mapping[str, Table] | None = None) -> None:
        super().__init__()
        self._page, state = page, page.state
        self._is_new = True
        self.metric_choice = Choice("verdict_metric", "Metric for the verdict", 14)
        self.metric_choice.on_choice(lambda metric: state.set(rank_by=metric.key))
        self.reference = Choice("reference", page.words("Reference model"), 16)
        self.reference.on_choice(lambda name: state.set(reference=name))
        self.verdict = named(label(bold=True, wrap=True), "verdict")
        self.baseline = named(QCheckBox("Baseline"), "baseline")
        self.baseline.setToolTip(tooltip("Add a column for always answering the commonest class, or the mean."))
        self.baseline.clicked.connect(lambda shown: state.set(baseline=shown))

        self.side_by_side = SideBySide("compare", page.words, is_clickable=True)
        self.side_by_side.resized.connect(page.redraw)
        self.differences = _Differences("differences", page.words("Differences from the reference model"), DIFFERENCES)
        self.folds = SheetView("folds", "The mean and spread over folds", FOLDS)
        self.disagreements = SheetView(
            "disagreements", page.words("Where each model and the reference are right and wrong"), DISAGREEMENTS
        )
        for grid in (self.side_by_side.matrices, self.disagreements):
            grid.chosen.connect(self._chosen)
        views = {
            "Side by side": Table(self.side_by_side, self._each_model),
            "Differences": Table(self.differences, self._differences),
            "Folds": Table(self.folds, self._folds),
            **(more_views or {}),
            "Where they disagree": Table(self.disagreements, as_is(disagreements_sheet)),
        }
        self._views = list(views.values())
        self.tabs, self._stack = named(QTabBar(expanding=False), "compare_views"), QStackedWidget()
        self.tabs.setAccessibleName("View of the comparison")
        for title, view in views.items():
            self.tabs.addTab(title)
            self._stack.addWidget(view.widget)
        self.ranking = RankingView(state)
        self._ranking_tab = self.tabs.addTab("Ranking")
        self._stack.addWidget(self.ranking)
        self.tabs.currentChanged.connect(page.redraw)
        self.notes = page.make_notes()
        self._notes_area = scrolling(holder(column(self.notes, STRETCH)))

        ask = partial(page.requested.emit, Request.PLAN_COMPARISON)
        self._plan = button(page.words("How many cases would tell them apart?"), ask, "link", "plan_comparison")
        judge_by = caption("Judge by", self.metric_choice), self.metric_choice
        self._against = holder(row(caption("against", self.reference), self.reference))
        self._question = holder(row(*judge_by, self._against, STRETCH))
        self.setProperty("role", "card")
        self.header = row(self.tabs, STRETCH, self.baseline, page.all_metrics)
        page.offer(self, "Comparison", self._forest, self._table)
        verdict_and_link = column(self.verdict, row(self._plan, STRETCH), spacing=0)
        parts = (self._question, verdict_and_link, self.header, self._stack, self._notes_area)
        self.setLayout(column(*parts, spacing=6, margin=10, stretch=[0, 0, 0, 1]))
        self._stack.setMinimumHeight(240)
        self._stack.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)  # its tables scroll

    def arrange(self, narrow: bool) -> None:
        self.setMinimumHeight(round(28 * self.fontMetrics().height()) if narrow else 0)

    def _chosen(self, action: object) -> None:
        if isinstance(action, str):
            self._page.state.activate(action)
        else:
            self._page.cases_requested.emit(action)

    def _each_model(self, study: Study) -> Callable[[Work], Sheet]:
        columns = {subject.name: subject for subject in study.compared}
        metrics = self._page.metrics(study, study.subjects.values())
        caption = "Performance, with the rows of all folds pooled." if study.setup.columns.fold else "Performance."
        return partial(metrics_sheet, study, columns=columns, metrics=metrics, caption=caption, marks_best=True)

    def _metrics(self, study: Study) -> list[Metric]:
        """The verdict's evidence comes first."""
        return list(dict.fromkeys([self.metric_choice.value, *self._page.metrics(study, study.subjects.values())]))

    def _differences(self, study: Study) -> Callable[[Work], Sheet]:
        metrics = self._metrics(study)
        return lambda work: differences_sheet(as_judged(study, work), work, metrics)

    def _folds(self, study: Study) -> Callable[[Work], Sheet]:
        return partial(folds_sheet, study, metrics=self._metrics(study))

    @property
    def is_ranking(self) -> bool:
        return self._stack.currentWidget() is self.ranking

    def _forest(self, study: Study) -> Build:
        if self.is_ranking:
            return self.ranking.figure(study, self.metric_choice.value)
        differences = self._differences(study)
        return lambda work: forest_figure(differences(work))

    def _table(self, study: Study) -> Build:
        if self.is_ranking:
            return self.ranking.exhibit(study, self.metric_choice.value)
        return self._views[self._stack.currentIndex()].exhibit(study)

    def draw(self, study: Study) -> None:
        several, state = len(study.subjects) > 1, self._page.state
        self.side_by_side.is_pooled = has_folds = as_judged(study, state.work).over_folds
        applies = {self.folds: has_folds, self.disagreements: study.judges_right_or_wrong}
        is_shown = [applies.get(view.widget, True) for view in self._views]
        is_usable = [
            shown and (several or view.widget in (self.side_by_side, self.folds))
            for view, shown in zip(self._views, is_shown, strict=True)
        ]
        is_ranking = self._offer_ranking(study)
        self._question.setVisible(several or is_ranking)
        self._against.setVisible(not is_ranking)
        self._offer_choices(study)
        if not state.is_dragging:  # or the table below would jump
            self._plan.setVisible(several and not is_ranking and undecided(study, state.work) is not None)
        in_view = self.tabs.currentIndex()
        if not is_ranking and (in_view == self._ranking_tab or not is_usable[in_view]):
            with QSignalBlocker(self.tabs):  # or Qt would move on to the next tab
                self.tabs.setCurrentIndex(0)
        for at in range(1, len(self._views)):
            self._enable_tab(at, is_usable[at])
            if self.tabs.isTabVisible(at) != is_shown[at]:
                self.tabs.setTabVisible(at, is_shown[at])
        if is_ranking:
            self._draw_ranking(study)
            return
        self.verdict.setText(breakable(self._verdict(study)))
        view = self._views[self.tabs.currentIndex()]
        self._stack.setCurrentWidget(view.widget)
        self.baseline.setChecked(study.setup.baseline)
        self.baseline.setVisible(view is self._views[0])
        has_more = not all(metric.leads for metric in study.metrics(study.subjects.values()))
        self._page.all_metrics.setVisible(has_more and view.widget in (self.side_by_side, self.differences, self.folds))
        view.widget.show_sheet(table := view.exhibit(study)(state.work))
        notes = [*fold_notes(study, state.work), *study.notes(list(study.subjects.values()), state.work)]
        self.notes.show_notes([*notes, *cautions(table)])
        self._notes_area.setVisible(bool(self.notes.notes))
        if not state.is_dragging:
            needed = self.notes.heightForWidth(self._stack.width() - 12) + 2
            self._notes_area.setFixedHeight(min(needed, self.height() // 5))

    def _enable_tab(self, at: int, is_enabled: bool) -> None:
        if self.tabs.isTabEnabled(at) != is_enabled:  # or Qt paints the tabs again at each frame of a drag
            self.tabs.setTabEnabled(at, is_enabled)

    def _offer_ranking(self, study: Study) -> bool:
        """Says whether it is in view. With many models, the page opens on it."""
        has_rivals = len(study.setup.columns.models) > 1
        with QSignalBlocker(self.tabs):
            self._enable_tab(self._ranking_tab, has_rivals)
            if self._is_new and study.has_many_models:
                self.tabs.setCurrentIndex(self._ranking_tab)
        self._is_new = False
        return has_rivals and self.tabs.currentIndex() == self._ranking_tab

    def _draw_ranking(self, study: Study) -> None:
        self._stack.setCurrentWidget(self.ranking)
        for widget in (self.baseline, self._page.all_metrics, self._notes_area):
            widget.hide()
        self.verdict.setText(breakable(self.ranking.draw(study, self.metric_choice.value)))

    def _offer_choices(self, study: Study) -> None:
        subjects = list(study.subjects.values())
        offered = {metric: study.words(metric.name) for metric in study.metrics(subjects) if metric.better}
        metric = study.deciding_metric
        self.metric_choice.offer(offered, metric)
        self.reference.offer({name: name for name in study.subjects}, study.reference.name)

    def _verdict(self, study: Study) -> str:
        metric = self.metric_choice.value
        if len(study.subjects) == 1:
            return study.words(ALONE)
        work = self._page.state.work
        family = as_judged(study, work).differences([metric], work)
        return study.words.of(verdict(metric, family, study.cohort.sample.n, study.setup.method))
