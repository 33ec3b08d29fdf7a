"""The tables of the Subgroups page: each group's results, and how they differ."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QPushButton

from cutline.data.groups import Groups
from cutline.exhibits.forest import forest_figure
from cutline.exhibits.group_sheets import group_differences_sheet, subgroups_sheet
from cutline.exhibits.sheet import Sheet
from cutline.metrics.definition import Metric
from cutline.study.between_groups import Compared, verdict_metric
from cutline.study.group_suggestions import suggested_groupings
from cutline.study.study import Study
from cutline.study.wording import PENDING
from cutline.work import Work
from cutline_gui.pages.page import Page
from cutline_gui.pages.shared.group_view import GroupView, Suggestion
from cutline_gui.views.sheet_view import Layout, SheetView, cautions
from cutline_gui.widgets.basics import Card, Choice, breakable, caption, column, holder, label, literal, named, row
from cutline_gui.widgets.export_button import Build

MOST_METRICS = 5  # as many as fit beside the plot
MOST_TESTED_IN_A_DRAG = 12  # groups


class Aspect(Enum):
    RESULTS = auto()
    BETWEEN = auto()
    CALIBRATION = auto()
    DIFFERENCE = auto()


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

    def _metrics(self, study: Study) -> list[Metric]:
        return study.calibration_metrics if self.page.aspect is Aspect.CALIBRATION else study.group_metrics

    def _sheet(self, study: Study) -> Callable[[Work], Sheet]:
        given = {"metrics": self._metrics(study), "plotted": self.metric_choice.value}
        if self.page.aspect is Aspect.BETWEEN:
            return partial(group_differences_sheet, study, **given)
        return partial(subgroups_sheet, study, **given, versus=self.page.aspect is Aspect.DIFFERENCE)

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
        aspect, cut, work = self.page.aspect, study.active, self.state.work
        title = cut.name if aspect is Aspect.CALIBRATION else cut.caption
        self._card.title.setText(f"{title}, minus {study.reference.name}" if aspect is Aspect.DIFFERENCE else title)
        shown = self._metrics(study)
        plotted = next(own for own in (self.metric_choice.value, verdict_metric(study), shown[0]) if own in shown)
        self.metric_choice.offer({metric: study.words(metric.short) for metric in shown}, plotted)
        self.metrics_button.setVisible(aspect is not Aspect.CALIBRATION)

        compared = None if aspect is Aspect.DIFFERENCE else Compared.of(study, groups)
        self._against.setVisible(compared is not None)
        self.verdict.setVisible(compared is not None)
        if compared:
            self.reference.offer({group.name: group.name for group in compared.groups}, compared.reference.name)
            waits = self.state.is_dragging and len(compared.groups) > MOST_TESTED_IN_A_DRAG
            self.verdict.setText(PENDING if waits else breakable(compared.verdict(cut.name, plotted, work) or PENDING))
        self.table.arrangement = self.table.arrangement._replace(
            heading_height=3.5 if aspect is Aspect.CALIBRATION else 2.5,  # those names take two lines
            tints_differences=aspect is Aspect.BETWEEN,
        )
        self.table.show_sheet(table := self._sheet(study)(work))
        self.notes.show_notes([*(compared.notes if compared else ()), *groups.notes, *cautions(table)])
