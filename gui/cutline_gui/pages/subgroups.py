"""For whom does the model work?"""

import re
from dataclasses import replace
from enum import Enum, auto
from functools import partial

from PySide6.QtWidgets import QLineEdit

from cutline.study.cuts import Cut
from cutline.analysis.forest import forest_axis
from cutline.analysis.notes import Note
from cutline.analysis.study import Study
from cutline.analysis.subgroups import (
    CALIBRATION,
    CHANCE,
    groups_of,
    has_calibration,
    results_by_group,
    sizes_of,
    suggested_cut,
)
from cutline.documents import shared_figures, sheets
from cutline.errors import CutlineError
from cutline.metrics.definition import Metric, Unit
from cutline.reading.cells import looks_numeric
from cutline.setup import Grouping
from cutline.text import exact, level, typed_number
from cutline_gui.pages.page import About, Page, looks_of
from cutline_gui.state import State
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
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.grid import Grid
from cutline_gui.widgets.result_cells import explain, value_cell

INVITATION = "Pick a column above, such as sex, site or age, to see how the model does in each group."
SAVED_COLUMNS = " A project holds only the columns that were in use; File > Reload source brings back the rest."


class View(Enum):
    RESULTS = auto()
    CALIBRATION = auto()
    DIFFERENCE = auto()


class SubgroupsPage(Page):
    title = "Subgroups"
    hint = "Every group is judged like the whole, at the same threshold if there is one. Select a model on the left."
    about = About.EITHER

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
        self.table = Grid("subgroups", "Results by subgroup")
        self.notes = self.make_notes()
        self._card = Card(
            "",
            column(row(self.message, self.answer, stretch=[1]), self.table, self.notes, stretch=[0, 1]),
            caption("Plot", self.metric_choice),
            self.metric_choice,
        )
        self.offer(
            self._card,
            "Subgroups",
            lambda study: partial(
                shared_figures.subgroups_forest, study, metric=self.metric_choice.value, versus=self._versus
            ),
            lambda study: partial(
                sheets.subgroups_sheet, study, versus=self._versus, calibration=self.subject.value is View.CALIBRATION
            ),
        )
        fields = (("Split by", self.column), ("Cut at", self.cuts), ("Show", self.subject))
        split_by, self._cutting, self._showing = (holder(row(caption(text, field), field)) for text, field in fields)
        controls = row(split_by, self._cutting, self._showing, STRETCH)
        self.setLayout(column(controls, self._card, stretch=[0, 1]))

    @property
    def _versus(self) -> bool:
        return self.subject.value is View.DIFFERENCE

    def _metrics(self, study: Study) -> list[Metric]:
        return CALIBRATION if self.subject.value is View.CALIBRATION else study.subgroup_metrics

    def _choose_column(self, name: str | None) -> None:
        cut = suggested_cut(self.state.study.cohort.dataset.files.preview(name)) if name else None
        self._group(Grouping(name, () if cut is None else (cut,)) if name else None)

    def _cuts_typed(self) -> None:
        if not self.cuts.isModified() or (grouping := self.state.study.setup.grouping) is None:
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
        self.state.set(grouping=grouping)

    def draw(self, study: Study) -> None:
        setup, cut, reference = study.setup, study.active, study.reference.name
        files, wanted = study.cohort.dataset.files, setup.columns.request
        names = sorted((name for name in files.columns if name != wanted.truth), key=wanted.names.__contains__)
        grouping = setup.grouping if setup.grouping and setup.grouping.column in names else None
        self.column.offer({None: "(choose a column)"} | {name: name for name in names}, grouping and grouping.column)
        self._cutting.setVisible(
            bool(grouping and any(map(looks_numeric, files.preview(grouping.column)[:200])))
            or bool(grouping and grouping.cuts)
        )
        if not self.cuts.isModified():
            self.cuts.setText("; ".join(map(exact, grouping.cuts)) if grouping else "")
        views = {View.RESULTS: "The model's results"}
        views |= {View.CALIBRATION: "Its calibration"} if has_calibration(study) else {}
        views |= {View.DIFFERENCE: f"Difference from {reference}"} if reference != cut.name else {}
        self.subject.offer(views, self.subject.value if self.subject.value in views else View.RESULTS)
        self._showing.setVisible(len(views) > 1)
        versus = f" minus {reference}" if self._versus else ""
        has_threshold = isinstance(cut, Cut) and self.subject.value is not View.CALIBRATION
        condition = f", flagged when {cut.condition}" if has_threshold else ""
        self._card.title.setText(f"{cut.name}{versus}{condition}")
        shown, plotted = self._metrics(study), self.metric_choice.value
        self.metric_choice.offer({metric: metric.short for metric in shown}, plotted if plotted in shown else shown[0])

        invitation = INVITATION + SAVED_COLUMNS * study.cohort.dataset.files.is_stored
        groups, message, study = None, invitation, study.changed(grouping=grouping)
        self.answer.offer_for(None)
        try:
            if grouping:
                groups = groups_of(study, self.state.work)
                message = "" if groups else "Reading the groups…"
        except CutlineError as error:
            self.answer.offer_for(error)
            message = error.cause + " Type where to cut it." * (
                error.field == "group" and grouping is not None and not grouping.cuts
            )
        self.message.setText(breakable(self._typing_problem or message))
        self.message.setVisible(bool(self.message.text()))
        self._fill(study if groups else study.changed(grouping=None))
        self.notes.show_notes([Note(text) for text in (*groups.notes, CHANCE)] if groups else [])

    def _fill(self, study: Study) -> None:
        method, look = study.setup.method, looks_of(study)[study.active.name]
        metric, metrics = self.metric_choice.value, self._metrics(study)
        lines = results_by_group(study, metrics, self._versus, self.state.work)
        plotted = [line.results[metrics.index(metric)] for line in lines]
        # A small group's interval may run off the plot, rather than squash the others.
        spanned = [
            replace(r, low=None, high=None) if line.why_small else r for line, r in zip(lines, plotted, strict=True)
        ]
        axis = forest_axis(spanned, plotted[0].value, as_percent=metric.unit is Unit.PERCENT and not self._versus)
        rows: list[list[Cell]] = []
        for (name, small, cut, results), result in zip(lines, plotted, strict=True):
            rows.append(
                [
                    Cell(
                        name,
                        "small group" * bool(small),
                        "plain" if rows else "strong",
                        "left",
                        wraps=True,
                        tip=lambda name=name, small=small: tooltip(name, small and f"It has {small}."),  # type: ignore[misc]
                    ),
                    *(Cell(f"{count:,}", align="right") for count in sizes_of(cut.sample).values()),
                    *(value_cell(shown, found, cut, method) for shown, found in zip(metrics, results, strict=True)),
                    Cell(
                        axis=axis,
                        interval=result,
                        marker=look,
                        hollow=bool(small),
                        tip=explain(metric, result, cut, method),
                    ),
                ]
            )
        headings = [Cell("Group", look="muted", align="left")]
        headings += [Cell(text, look="muted", align="right") for text in sizes_of(study.cohort.sample)]
        headings += [
            Cell(shown.short, f"{level(method.confidence)} interval", "muted", wraps=True) for shown in metrics
        ]
        headings.append(Cell(f"{metric.short}; the line is all cases", axis=axis))
        widths = [-1.4, *[-0.7] * len(sizes_of(study.cohort.sample)), *[-1.1] * len(metrics), -2.6]
        heading_height = 3.5 if self.subject.value is View.CALIBRATION else 2.5  # those names take two lines
        self.table.fill(rows, widths, [2.4] * len(rows), headings, heading_height)
