"""For whom does the model work?"""

import re
from collections.abc import Callable
from enum import Enum, auto
from functools import partial

from PySide6.QtWidgets import QLineEdit

from cutline.data.groups import CHANCE, suggested_cut
from cutline.errors import CutlineError
from cutline.exhibits.forest import forest_figure
from cutline.exhibits.sheet import Sheet
from cutline.exhibits.sheets import subgroups_sheet
from cutline.metrics.definition import Metric
from cutline.notes import Note
from cutline.reading.cells import looks_numeric
from cutline.setup.grouping import Grouping
from cutline.study.slices import groups_of
from cutline.study.study import Study
from cutline.text import exact, typed_number
from cutline.work import Work
from cutline_gui.pages.page import Page
from cutline_gui.state import State
from cutline_gui.views.sheet_view import Layout, SheetView, cautions
from cutline_gui.widgets.basics import (
    STRETCH,
    Card,
    Choice,
    breakable,
    caption,
    column,
    holder,
    label,
    named,
    row,
    tooltip,
)
from cutline_gui.widgets.export_button import Build

INVITATION = "Pick a column above, such as sex, site or age, to see how the model does in each group."
SAVED_COLUMNS = " A project holds only the columns that were in use; File > Reload source brings back the rest."


class Aspect(Enum):
    RESULTS = auto()
    CALIBRATION = auto()
    DIFFERENCE = auto()


class SubgroupsPage(Page):
    title = "Subgroups"
    hint = "Every group is judged like the whole, at the same threshold if there is one. Select a model on the left."
    follows_the_view = True

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._typing_problem = ""
        self.column = Choice("group_column", "Split by", 18)
        self.first_focus = self.column
        self.column.on_choice(self._choose_column)
        self.cuts = named(QLineEdit(placeholderText="e.g. 50; 65"), "group_cuts")
        self.cuts.setToolTip(tooltip("For a column of numbers: where to cut it. A value goes to the group above it."))
        self.cuts.setMaximumWidth(140)
        self.cuts.editingFinished.connect(self._cuts_typed)
        self.subject = Choice("group_subject", "Show", 22)
        self.metric_choice = Choice("group_metric", "Plot", 17)
        for choice in (self.subject, self.metric_choice):
            choice.on_choice(lambda _: self.redraw())
        self.message = label(role="muted", wrap=True)
        self.message.setObjectName("group_message")
        self.answer = self.make_answer_button()
        self.table = SheetView("subgroups", "Results by subgroup", Layout(row_height=2.4, names_intervals=True))
        self.notes = self.make_notes()
        self._card = Card(
            "",
            column(row(self.message, self.answer, stretch=[1]), self.table, self.notes, stretch=[0, 1]),
            caption("Plot", self.metric_choice),
            self.metric_choice,
        )
        self.offer(self._card, "Subgroups", self._forest, self._sheet)
        fields = (("Split by", self.column), ("Cut at", self.cuts), ("Show", self.subject))
        split_by, self._cutting, self._showing = (holder(row(caption(text, field), field)) for text, field in fields)
        controls = row(split_by, self._cutting, self._showing, STRETCH)
        self.setLayout(column(controls, self._card, stretch=[0, 1]))

    @property
    def _versus(self) -> bool:
        return self.subject.value is Aspect.DIFFERENCE

    def _metrics(self, study: Study) -> list[Metric]:
        return study.calibration_metrics if self.subject.value is Aspect.CALIBRATION else study.main_metrics

    def _sheet(self, study: Study) -> Callable[[Work], Sheet]:
        plotted = self.metric_choice.value
        return partial(subgroups_sheet, study, metrics=self._metrics(study), plotted=plotted, versus=self._versus)

    def _forest(self, study: Study) -> Build:
        table = self._sheet(study)
        return lambda work: forest_figure(table(work))

    def _choose_column(self, name: str | None) -> None:
        cut = suggested_cut(self.state.study.cohort.dataset.files.preview(name)) if name else None
        self._group(Grouping(name, () if cut is None else (cut,)) if name else None)

    def _cuts_typed(self) -> None:
        if not self.cuts.isModified() or (grouping := self.state.study.grouping) is None:
            return
        try:
            if both := re.search(r"([1-9]\d*),(\d+)", self.cuts.text()):
                raise CutlineError(
                    f'"{both[0]}" could be one cut or two. Type {both[1]}.{both[2]} or {both[1]}; {both[2]}.'
                )
            cuts = {typed_number(word) for word in re.split(r",?\s+|;|,$", self.cuts.text().strip()) if word}
        except CutlineError as error:
            self._typing_problem = error.cause
            self.redraw()
        else:
            self._group(Grouping(grouping.column, tuple(sorted(cuts))))

    def _group(self, grouping: Grouping | None) -> None:
        self._typing_problem = ""
        self.cuts.setModified(False)
        self.state.set(groupings=(grouping,) if grouping else ())

    def draw(self, study: Study) -> None:
        setup, cut, reference = study.setup, study.active, study.reference.name
        files, wanted = study.cohort.dataset.files, setup.columns.request
        names = sorted((name for name in files.columns if name != wanted.truth), key=wanted.names.__contains__)
        grouping = study.grouping if study.grouping and study.grouping.column in names else None
        offered = {name: setup.columns.names.of(name) for name in names}
        self.column.offer({None: "(choose a column)"} | offered, grouping and grouping.column)
        self._cutting.setVisible(
            bool(grouping and any(map(looks_numeric, files.preview(grouping.column)[:200])))
            or bool(grouping and grouping.cuts)
        )
        if not self.cuts.isModified():
            self.cuts.setText("; ".join(map(exact, grouping.cuts)) if grouping else "")
        views = {Aspect.RESULTS: "The model's results"}
        views |= {Aspect.CALIBRATION: "Its calibration"} if study.calibration_metrics else {}
        views |= {Aspect.DIFFERENCE: f"Difference from {reference}"} if reference != cut.name else {}
        self.subject.offer(views, self.subject.value if self.subject.value in views else Aspect.RESULTS)
        self._showing.setVisible(len(views) > 1)
        title = cut.name if self.subject.value is Aspect.CALIBRATION else cut.caption
        self._card.title.setText(f"{title}, minus {reference}" if self._versus else title)
        shown, plotted = self._metrics(study), self.metric_choice.value
        self.metric_choice.offer({metric: metric.short for metric in shown}, plotted if plotted in shown else shown[0])

        invitation = INVITATION + SAVED_COLUMNS if files.is_stored else INVITATION
        groups, message, study = None, invitation, study.changed(groupings=(grouping,) if grouping else ())
        self.answer.offer_for(None)
        try:
            if grouping:
                groups = groups_of(study, self.state.work)
                message = "" if groups else "Reading the groups…"
        except CutlineError as error:
            self.answer.offer_for(error)
            needs_cuts = error.field == "group" and grouping is not None and not grouping.cuts
            message = f"{error.cause} Type where to cut it." if needs_cuts else error.cause
        self.message.setText(breakable(self._typing_problem or message))
        self.message.setVisible(bool(self.message.text()))
        heading_height = 3.5 if self.subject.value is Aspect.CALIBRATION else 2.5  # those names take two lines
        self.table.arrangement = self.table.arrangement._replace(heading_height=heading_height)
        self.table.show_sheet(table := self._sheet(study if groups else study.changed(groupings=()))(self.state.work))
        self.notes.show_notes([*groups.notes, Note(CHANCE), *cautions(table)] if groups else [])
