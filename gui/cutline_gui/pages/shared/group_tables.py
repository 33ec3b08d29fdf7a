"""The tables of the Subgroups page: each group's results, and how they differ."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtWidgets import QMenu, QPushButton

from cutline.data.groups import Groups
from cutline.exhibits.forest import forest_figure
from cutline.exhibits.group_sheets import group_differences_sheet, subgroups_sheet
from cutline.exhibits.sheet import Sheet
from cutline.metrics.definition import Metric
from cutline.progress import Progress
from cutline.study.between_groups import Compared, verdict_metric
from cutline.study.group_suggestions import suggested_groupings
from cutline.study.slices import groups_of
from cutline.study.study import Study
from cutline.study.wording import PENDING
from cutline.work import Work
from cutline_gui.pages.page import Page
from cutline_gui.pages.shared.group_view import GroupView, Suggestion
from cutline_gui.views.sheet_view import Layout, SheetView, cautions
from cutline_gui.widgets.basics import Card, Choice, breakable, caption, column, holder, label, literal, named, row
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.export_button import Build

MOST_METRICS = 5  # as many as fit beside the plot
MOST_TESTED_IN_A_DRAG, MOST_DRAWN_AT_ONCE = 12, 40  # groups


class Aspect(Enum):
    RESULTS = auto()
    BETWEEN = auto()
    CALIBRATION = auto()
    DIFFERENCE = auto()


class Described(NamedTuple):
    sheet: Sheet
    compared: Compared | None
    verdict: str


def _metrics(study: Study, aspect: Aspect) -> list[Metric]:
    return study.calibration_metrics if aspect is Aspect.CALIBRATION else study.group_metrics


def _sheet(study: Study, aspect: Aspect, plotted: Metric, work: Work) -> Sheet:
    if aspect is Aspect.BETWEEN:
        return group_differences_sheet(study, work, _metrics(study, aspect), plotted)
    return subgroups_sheet(study, work, _metrics(study, aspect), plotted, versus=aspect is Aspect.DIFFERENCE)


def _described(study: Study, aspect: Aspect, plotted: Metric, work: Work, tests: bool = True) -> Described:
    compared = None if aspect is Aspect.DIFFERENCE else Compared.of(study, groups_of(study, work))
    verdict = compared.verdict(study.active.name, plotted, work) if compared and tests else ""
    return Described(_sheet(study, aspect, plotted, work), compared, verdict)


def _described_in_full(progress: Progress, study: Study, aspect: Aspect, plotted: Metric, earlier: Work) -> Described:
    work = Work(progress)
    work.done = earlier.done  # what no threshold moves is worked out once
    return _described(study, aspect, plotted, work)


class GroupTables(GroupView):
    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.metric_choice = Choice("group_metric", page.words("Plot and test"), 13)
        self.metric_choice.on_choice(lambda _: page.redraw())
        self.reference = Choice("group_reference", "Reference group", 16)
        self.reference.on_choice(self._choose_reference)
        for choice in (self.metric_choice, self.reference):
            choice.setMinimumWidth(90)  # they give way in a narrow window
        self._against = holder(row(caption("Against", self.reference), self.reference))
        self.metrics_button = named(QPushButton("Metrics"), "group_metrics", "The table's metrics")
        self._menu = QMenu(self.metrics_button)
        self._menu.aboutToShow.connect(self._fill_menu)
        self.metrics_button.setMenu(self._menu)
        self.verdict = named(label(wrap=True), "group_verdict")
        self.table = SheetView("subgroups", "Results by subgroup", Layout(row_height=2.4, names_intervals=True))
        self.notes = page.make_notes()
        controls = (
            self._against,
            caption(page.words("Plot and test"), self.metric_choice),
            self.metric_choice,
            self.metrics_button,
        )
        self._card = Card("", column(self.verdict, self.table, self.notes, stretch=[0, 1]), *controls)
        page.offer(self._card, "Subgroups", self._forest, self._sheet)
        self.setLayout(column(self._card))
        self._earlier: tuple[Groups | None, Work] = None, Work()

    @classmethod
    def titles(cls, study: Study) -> dict[Any, str]:
        titles = {Aspect.RESULTS: study.words("The model's results"), Aspect.BETWEEN: "Differences between groups"}
        if study.calibration_metrics:
            titles[Aspect.CALIBRATION] = "Its calibration"
        if study.reference.name != study.active.name:
            titles[Aspect.DIFFERENCE] = f"Difference from {study.reference.name}"
        return titles

    @classmethod
    def suggestions(cls, study: Study, work: Work) -> list[Suggestion]:
        names = study.setup.columns.names
        found = work.now(suggested_groupings, study.cohort.dataset.files, study.setup.columns)
        return [Suggestion(f"By {own.title(names)}", detail, own) for own, detail in found]

    def _sheet(self, study: Study) -> Callable[[Work], Sheet]:
        return partial(_sheet, study, self.page.aspect, self.metric_choice.value)

    def _forest(self, study: Study) -> Build:
        table = self._sheet(study)
        return lambda work: forest_figure(table(work))

    def _choose_reference(self, name: str) -> None:
        self.page.regroup(replace(self.page.study_in_view().grouping, reference=name))

    def _fill_menu(self) -> None:
        study = self.page.study_in_view()
        chosen = study.group_metrics
        self._menu.clear()
        for metric in (own for own in study.metrics(study.subjects.values()) if own.requires != "rule"):
            action = self._menu.addAction(literal(study.words(metric.name)))
            action.setCheckable(True)
            action.setChecked(metric in chosen)
            action.setEnabled(len(chosen) > 1 if metric in chosen else len(chosen) < MOST_METRICS)
            then = [own for own in chosen if own is not metric] if metric in chosen else [*chosen, metric]
            action.triggered.connect(partial(self._choose_metrics, tuple(own.key for own in then)))

    def _choose_metrics(self, keys: tuple[str, ...], _: bool = False) -> None:
        self.state.set(group_metrics=keys)

    def draw(self, study: Study, groups: Groups) -> None:
        aspect, cut = self.page.aspect, study.active
        title = cut.name if aspect is Aspect.CALIBRATION else cut.caption
        self._card.title.setText(f"{title}, minus {study.reference.name}" if aspect is Aspect.DIFFERENCE else title)
        shown = _metrics(study, aspect)
        plotted = next(own for own in (self.metric_choice.value, verdict_metric(study), shown[0]) if own in shown)
        self.metric_choice.offer({metric: study.words(metric.short) for metric in shown}, plotted)
        self.metrics_button.setVisible(aspect is not Aspect.CALIBRATION)

        if (described := self._describe(study, groups, plotted)) is None:
            self._show_names_alone(groups)
            return
        table, compared, verdict = described
        self._against.setVisible(compared is not None)
        self.verdict.setVisible(compared is not None)
        if compared:
            self.reference.offer({group.name: group.name for group in compared.groups}, compared.reference.name)
            self.verdict.setText(breakable(verdict or PENDING))
        self.table.arrangement = self.table.arrangement._replace(
            heading_height=3.5 if aspect is Aspect.CALIBRATION else 2.5,  # those names take two lines
            tints_differences=aspect is Aspect.BETWEEN,
        )
        self.table.show_sheet(table)
        self.notes.show_notes([*(compared.notes if compared else ()), *groups.notes, *cautions(table)])

    def _describe(self, study: Study, groups: Groups, plotted: Metric) -> Described | None:
        """Many groups would hold the window up at each drawing, so their table comes from the background, whole."""
        aspect, work, count = self.page.aspect, self.state.work, len(groups.groups)
        if count <= MOST_DRAWN_AT_ONCE:
            tests = not self.state.is_dragging or count <= MOST_TESTED_IN_A_DRAG
            return _described(study, aspect, plotted, work, tests)
        if groups is not self._earlier[0]:
            self._earlier = groups, Work(done=work.results)
        return work.get(_described_in_full, study, aspect, plotted, self._earlier[1])

    def _show_names_alone(self, groups: Groups) -> None:
        """The rows stay, so that the table keeps its place."""
        self.verdict.setText(f"Working out the {len(groups.groups):,} groups…")
        self.notes.show_notes(list(groups.notes))
        names = [] if self.page.aspect is Aspect.BETWEEN else [self.page.words("All cases")]
        names += [group.name for group in groups.groups]
        rows = [[Cell(name, align="left", wraps=True), Cell(PENDING, look="muted", align="left")] for name in names]
        self.table.fill(rows, [-1, -4], [self.table.arrangement.row_height] * len(rows))
