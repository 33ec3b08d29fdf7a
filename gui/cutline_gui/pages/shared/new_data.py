"""Do the results hold on other cases?"""

from dataclasses import replace

from cutline.errors import CutlineError
from cutline.exhibits.sheet import Sheet
from cutline.exhibits.sheets import metrics_sheet
from cutline.metrics.definition import Metric
from cutline.progress import Progress
from cutline.reading.dataset import Dataset
from cutline.setup.setup import Split
from cutline.study.slices import NewData, new_data_of, validation_sentence
from cutline.study.study import Study
from cutline.work import Work
from cutline_gui.pages.page import Page, Request
from cutline_gui.state import State
from cutline_gui.views.side_by_side import SideBySide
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
from cutline_gui.widgets.export_button import Build
from cutline_gui.widgets.notes import meaning_card

INVITATION = (
    "A model or a threshold does best on the data that it was chosen on. Open a second file with the same columns, "
    "or hold out some rows of this one, to see how it does on other cases."
)


def _labels(progress: Progress, dataset: Dataset, name: str) -> tuple[str, ...]:
    return dataset.labels_of(progress, name).names


def _both_sets(study: Study, new: NewData | None, work: Work, metrics: list[Metric]) -> Sheet:
    columns = {"These data": study.active}
    if new:
        columns[f"New: {new.name}"] = new.study.active
    table = metrics_sheet(study, work, columns, metrics, f"Performance of {study.active.name}.")
    return replace(table, context={**table.context, "Model": study.active.name})


class NewDataPage(Page):
    title = "New data"
    hint = "Both columns use the same threshold, if there is one. A rule chooses it without seeing the new cases."
    follows_the_view = True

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
        self.sets = SideBySide("sets", is_clickable=False)
        self.sets.setMinimumHeight(300)
        self.sets.resized.connect(self.redraw)
        split = caption("or hold out rows where", self.column), self.column, caption("is", self.value), self.value
        self._card = Card("", self.sets, self.all_metrics_box("new_data_"))
        self.offer(self._card, "New data", table=self._table)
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

    def _table(self, study: Study) -> Build:
        metrics = self._shown_metrics(study)
        return lambda work: _both_sets(study, new_data_of(study, work), work, metrics)

    def draw(self, study: Study) -> None:
        setup, cohort, new, message = study.setup, study.cohort, None, INVITATION
        source = setup.split or study.new_files
        names = [name for name in cohort.dataset.files.columns if name not in cohort.dataset.request.labels]
        chosen = setup.split.column if setup.split else next((name for name in names if name == self._column), None)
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

    def _draw_sets(self, study: Study, new: NewData | None, message: str) -> None:
        work = self.state.work
        self._card.title.setText(study.active.name)
        self.sentence.setText(breakable(validation_sentence(study, new.study, work) if new else message))
        self.notes.show_notes(new.notes if new else [])
        self.sets.show_sheet(_both_sets(study, new, work, self._shown_metrics(study)))

    def _shown_metrics(self, study: Study) -> list[Metric]:
        """With the prevalence, where the task has one: predictive values follow it."""
        prevalence = filter(None, [study.task.metrics.get("prevalence")])
        offered = dict.fromkeys([*self.metrics(study, [study.active]), *prevalence])
        return [metric for metric in offered if metric.requires != "rule"]
