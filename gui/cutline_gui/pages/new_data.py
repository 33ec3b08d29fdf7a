"""Does the threshold hold on cases that had no part in setting it?"""

from dataclasses import replace
from functools import partial

from cutline.analysis.analysis import BinaryStudy
from cutline.analysis.notes import by_hand_notes
from cutline.study.results import model_results
from cutline.analysis.study import Study
from cutline.analysis.validation import NewData, new_data_of, validation_sentence
from cutline.analysis.work import Work
from cutline.documents import sheets
from cutline.documents.sheet import Sheet
from cutline.errors import CutlineError
from cutline.metrics.catalogue import METRICS
from cutline.metrics.definition import Metric
from cutline.progress import Progress
from cutline.reading.dataset import Dataset
from cutline.setup import Split
from cutline_gui.pages.page import Page, Request, looks_of
from cutline_gui.state import State
from cutline_gui.widgets.basics import (
    STRETCH,
    Card,
    Choice,
    breakable,
    button,
    caption,
    column,
    label,
    named,
    row,
)
from cutline_gui.widgets.notes import meaning_card
from cutline_gui.widgets.side_by_side import Column, SideBySide

INVITATION = (
    "A threshold does best on the data that it was chosen on. Open a second file with the same columns, or hold out "
    "some rows of this one, to see how it does on other cases."
)


def _labels(progress: Progress, dataset: Dataset, name: str) -> tuple[str, ...]:
    return dataset.labels_of(progress, name).names


def _both_sets(study: BinaryStudy, work: Work, metrics: list[Metric]) -> Sheet:
    name, new = study.active.name, new_data_of(study, work)
    columns = {f"{name}, these data": study.active} | (
        {f"{name}, {new.name}": new.cuts(study)[name]} if new else {}
    )
    return sheets.metrics_sheet(study, work, columns, metrics)


class NewDataPage(Page):
    title = "New data"
    hint = "Both columns use the threshold on the left. A rule chooses it without seeing the new cases."

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._column: str | None = None
        self.open_button = button(
            "Open a second file…", lambda: self.requested.emit(Request.NEW_DATA), name="open_new_data"
        )
        self.column, self.value = (
            Choice("split_column", "Hold out the rows where", 14),
            Choice("split_value", "Value", 12),
        )
        self.column.on_choice(self._choose_column)
        self.value.on_choice(self._hold_out)
        self.remove = button("Remove", self._remove, "link", "remove_new_data")
        self.answer = self.make_answer_button()
        self.first_focus = self.open_button
        self.sentence, self.notes = named(label(wrap=True), "validation_sentence"), self.make_notes()
        self.sets = SideBySide("sets")
        self.sets.setMinimumHeight(300)
        self.sets.resized.connect(self.redraw)
        split = caption("or hold out rows where", self.column), self.column, caption("is", self.value), self.value
        self._card = Card("", self.sets, self.all_metrics_box("new_data_"))
        self.offer(
            self._card, "New data", table=lambda study: partial(_both_sets, study, metrics=self._shown_metrics(study))
        )
        meaning = meaning_card(self.sentence, self.notes)
        self.setLayout(
            column(
                row(self.open_button, *split, self.remove, STRETCH, self.answer),
                row(self._card, meaning, stretch=[7, 3]),
                stretch=[0, 1],
            )
        )

    def _choose_column(self, name: str | None) -> None:
        self._column = name
        if self.state.study.setup.split:
            self.state.rebuild(replace(self.state.study.setup, split=None))
        self.redraw()

    def _hold_out(self, value: str | None) -> None:
        split = Split(self.column.value, value) if value else None
        self.state.rebuild(replace(self.state.study.setup, split=split))

    def _remove(self) -> None:
        self.state.change(lambda study: replace(study, new_files=None))
        self._choose_column(None)

    @staticmethod
    def applies(study: Study) -> bool:
        return study.source is study.cohort

    def draw(self, study: BinaryStudy) -> None:
        setup, cohort, new, message = study.setup, study.cohort, None, INVITATION
        source = setup.split or study.new_files
        names = [name for name in cohort.dataset.files.columns if name not in cohort.dataset.request.labels]
        chosen = setup.split.column if setup.split else self._column if self._column in names else None
        self.column.offer({None: "(a column)"} | {name: name for name in names}, chosen)
        self.column.setEnabled(study.new_files is None)
        self.open_button.setEnabled(setup.split is None)
        self.remove.setVisible(source is not None)
        values: tuple[str, ...] = ()
        self.answer.offer_for(None)
        try:
            values = (chosen and self.state.work.get(_labels, cohort.dataset, chosen)) or ()
            if source:
                new = new_data_of(study, self.state.work)
                message = "Reading the new data…"
        except CutlineError as error:
            message = error.cause
            self.answer.offer_for(error)
        held_out = setup.split.value if setup.split else None
        self.value.offer({None: "(a value)"} | {value: value for value in [*values, held_out] if value}, held_out)
        self.value.setEnabled(bool(values or held_out))
        self._draw_sets(study, new, message)

    def _draw_sets(self, study: BinaryStudy, new: NewData | None, message: str) -> None:
        cut, method, work = study.active, study.setup.method, self.state.work
        look, classes = looks_of(study)[cut.model.name], study.cohort.classes
        columns = [Column("These data", cut, look, lists_cases=False)]
        if new:
            there = new.cuts(study)[cut.model.name]
            columns.append(Column(f"New: {new.name}", there, look, lists_cases=False))
            rates = [METRICS["sensitivity"], METRICS["specificity"]]
            before, after = (model_results(one, rates, method, work) for one in (cut, there))
            message = validation_sentence(before, after, method)
        self._card.title.setText(cut.model.name)
        self.sentence.setText(breakable(message))
        self.notes.show_notes([*new.notes, *by_hand_notes([cut])] if new else [])
        self.sets.show_columns(columns, classes, self._shown_metrics(study), method, work)

    def _shown_metrics(self, study: BinaryStudy) -> list[Metric]:
        offered = dict.fromkeys([*self.metrics(study, [study.active]), METRICS["prevalence"]])
        return [metric for metric in offered if metric.requires != "rule"]
