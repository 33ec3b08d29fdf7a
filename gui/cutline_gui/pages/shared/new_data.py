"""Do the results hold on other cases?"""

from dataclasses import replace

from cutline.data.filtering import values_to_offer
from cutline.errors import CutlineError
from cutline.exhibits.sheet import Sheet
from cutline.exhibits.sheets import metrics_sheet
from cutline.metrics.definition import Metric
from cutline.progress import unwatched
from cutline.setup.setup import Setup, Split
from cutline.study.opening import analyse_ahead
from cutline.study.slices import NewData, new_data_of, validation_sentence
from cutline.study.study import Study
from cutline.work import Work
from cutline_gui.pages.page import Page, Request
from cutline_gui.state import State
from cutline_gui.views.side_by_side import SideBySide
from cutline_gui.widgets.basics import (
    STRETCH,
    Card,
    breakable,
    button,
    caption,
    column,
    label,
    named,
    row,
)
from cutline_gui.widgets.condition import ConditionFields
from cutline_gui.widgets.export_button import Build
from cutline_gui.widgets.notes import meaning_card

INVITATION = (
    "A model or a threshold does best on the data that it was chosen on. Open a second file with the same columns, "
    "or hold out some rows of this one, to see how it does on other cases."
)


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
        self._split: Split | None = None  # as the fields last showed it
        self._problem: tuple[Setup, CutlineError] | None = None  # it goes when the setup changes
        self.fields = ConditionFields(self, "split", "Hold out the rows where")
        self.column, self.value = self.fields.column, self.fields.value
        self.column.on_choice(self._choose_column)
        self.fields.entered.connect(self._hold_out)
        self.remove = button("Remove", self._remove, "link", "remove_new_data")
        self.answer = self.make_answer_button()
        self.first_focus = self.open_button
        self.sentence, self.notes = named(label(wrap=True), "validation_sentence"), self.make_notes()
        self.sets = SideBySide("sets", is_clickable=False)
        self.sets.setMinimumHeight(300)
        self.sets.resized.connect(self.redraw)
        split = caption("or hold out rows where", self.column), self.column, self.fields.sign, self.value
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
        self._column, self._problem = name, None
        if self.state.study.setup.split:
            self.state.rebuild(replace(self.state.study.setup, split=None))
        self.redraw()

    def _hold_out(self) -> None:
        """A condition that cannot be used is explained on the page."""
        study, self._problem = self.state.study, None
        try:
            condition = self.fields.condition
        except CutlineError as error:
            self._refuse(error)
            return
        split = Split(condition.column, condition.value, sign=condition.sign) if condition else None
        if split == study.setup.split or self.state.errand.job:
            self.redraw()
            return
        setup, files = replace(study.setup, split=split), study.source.dataset.files
        self.state.change_slowly(
            lambda _: analyse_ahead(unwatched, files, setup, study.source).following(study), self._refuse
        )

    def _refuse(self, error: CutlineError) -> None:
        self._problem = self.state.study.setup, error
        self.redraw()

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
        self.fields.offer_columns(names, setup.columns.names, chosen)
        if setup.split != self._split:
            self._split = setup.split
            self.fields.show(setup.split.condition if setup.split else None)
        self.column.setEnabled(study.new_files is None)
        self.open_button.setEnabled(setup.split is None)
        self.remove.setVisible(source is not None)
        values: tuple[str, ...] = ()
        self.answer.offer_for(None)
        try:
            values = (chosen and self.state.work.get(values_to_offer, cohort.dataset, chosen)) or ()
            if source:
                new = new_data_of(study, self.state.work)
                message = "Reading the new data…"
        except CutlineError as error:
            message = error.cause
            self.answer.offer_for(error)
        if self._problem and self._problem[0] is self.state.study.setup:
            new, message = None, self._problem[1].cause
            self.answer.offer_for(self._problem[1])
        self.fields.offer_values(values)
        for field in (self.fields.sign, self.value):
            field.setEnabled(chosen is not None and study.new_files is None)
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
