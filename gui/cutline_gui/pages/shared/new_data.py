"""Do the results hold on other cases?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from cutline.data.filtering import starts_of_months, values_to_offer
from cutline.data.unlabelled import Unlabelled
from cutline.errors import CutlineError
from cutline.exhibits.figure import Figure
from cutline.exhibits.new_data import FIRST, changes_sheet, drift_plot, drift_sheet
from cutline.exhibits.sheet import Sheet
from cutline.exhibits.sheets import metrics_sheet
from cutline.metrics.definition import Metric
from cutline.progress import unwatched
from cutline.setup.setup import Setup, Split
from cutline.study.both_sets import validation_sentence
from cutline.study.drift import drift_sentence, drifts
from cutline.study.opening import analyse_ahead
from cutline.study.slices import NewData, new_data_of, unlabelled_of
from cutline.study.study import Study
from cutline.work import Work
from cutline_gui.pages.page import Exhibit, Page, Request
from cutline_gui.state import State
from cutline_gui.views.figure_view import FigureView
from cutline_gui.views.sheet_view import Layout, SheetView
from cutline_gui.views.side_by_side import SideBySide
from cutline_gui.widgets.basics import (
    STRETCH,
    Card,
    Choice,
    breakable,
    button,
    caption,
    column,
    flow,
    label,
    named,
    row,
)
from cutline_gui.widgets.condition import WORDS, ConditionFields
from cutline_gui.widgets.export_button import Build
from cutline_gui.widgets.legend import Legend
from cutline_gui.widgets.notes import meaning_card

INVITATION = (
    "A model or a threshold does best on the data that it was chosen on. Open a second file with the same columns, "
    "or hold out some rows of this one, to see how it does on other cases. They need not have an outcome yet."
)
CHANGES = "Differences"
ONE_LINE = Layout((-1.1, -1.6, -0.72, -0.8, -1.05, -1.3, -0.92), 1.45, is_one_line=True, groups_rows=True)


def _both_sets(study: Study, new: NewData | None, work: Work, metrics: list[Metric]) -> Sheet:
    columns = {FIRST: study.active}
    if new:
        columns[f"New: {new.name}"] = new.study.active
    table = metrics_sheet(study, work, columns, metrics, f"Performance of {study.active.name}.")
    headings = ["Metric", *columns]  # without the model's marker, which would not tell them apart
    return replace(table, headings=headings, context={**table.context, study.words("Model"): study.active.name})


def _study_of_new_data(study: Study, work: Work) -> Study:
    if (new := new_data_of(study, work)) is None:
        raise CutlineError("There are no new data with an outcome.")
    return new.study


def _of_drift(make: Callable[[Study, Unlabelled, Work], Any]) -> Exhibit:
    def build(study: Study, work: Work) -> Any:
        if (new := unlabelled_of(study, work)) is None:
            raise CutlineError("There are no new data without an outcome.")
        return make(study, new, work)

    return lambda study: partial(build, study.parts[0])


class NewDataPage(Page):
    title = "New data"
    hint = "Both columns use the same threshold, if there is one. A rule chooses it without seeing the new cases."
    follows_the_view = True

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._column: str | None = None
        self._dated: str | None = None  # the column for which a sign was last proposed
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
        self.sets = SideBySide("sets", self.words, is_clickable=False)
        self.sets.setMinimumHeight(300)
        self.sets.resized.connect(self.redraw)
        split = caption("or hold out rows where", self.column), self.column, self.fields.sign, self.value
        self._card = Card("", self.sets, self.all_metrics_box("new_data_"))
        self.offer(self._card, "New data", table=self._table)
        self._meaning = meaning_card(self.sentence, self.notes)
        self._make_comparison()
        right = column(row(self._plot_card, self._meaning, stretch=[6, 5]), self._changes_card, stretch=[6, 5])
        self._cards = row(self._card, self._drift_card, right)
        self.setLayout(
            column(
                row(self.open_button, *split, self.remove, STRETCH, self.answer),
                self._cards,
                stretch=[0, 1],
            )
        )

    def _make_comparison(self) -> None:
        """The cards that appear once there are new data."""
        self.plot, self._legend = FigureView("sets_plot", "Both sets"), Legend()
        self.plot_choice, self.table_choice = Choice("sets_plot_choice", "Plot", 14), Choice("sets_view", "Table", 10)
        for choice in (self.plot_choice, self.table_choice):
            choice.on_choice(lambda _: self.redraw())
        self.wire(self.plot)
        self.changes = SheetView("sets_changes", "The new data minus the first set", ONE_LINE)
        self.further = SheetView("sets_further", "In the new data", Layout(is_clickable=False, heading_height=2.3))
        self.drift = SheetView("sets_drift", "Predictions in both sets", Layout(groups_rows=True))
        self._plot_card = Card("", column(self.plot, self._legend, stretch=[1, 0]), self.plot_choice)
        self._changes_card = Card("", column(self.changes, self.further), self.table_choice)
        self.drift_plot, self._drift_legend = FigureView("drift_plot", "Predictions in both sets"), Legend()
        self.wire(self.drift_plot)
        self._drift_card = Card("", column(self.drift, self.drift_plot, self._drift_legend, stretch=[2, 3, 0]))
        self.offer(self._plot_card, "Both sets", self._figure)
        self.offer(self._changes_card, "Differences from the first set", table=self._lower_table)
        self.offer(self._drift_card, "Predictions in both sets", _of_drift(drift_plot), _of_drift(drift_sheet))

    def arrange(self, narrow: bool) -> None:
        self._cards.setDirection(flow(narrow))
        self._plot_card.setMinimumHeight(260)
        self._changes_card.setMinimumHeight(200)
        self._drift_card.setMinimumHeight(400)
        self._meaning.setMinimumHeight(140)

    def _figure(self, study: Study) -> Build:
        title = self.plot_choice.value

        def build(work: Work) -> Figure | None:
            new = _study_of_new_data(study, work)
            return study.task.plots_of_both_sets(study, new)[title](study, new, work)

        return build

    def _lower_table(self, study: Study) -> Build:
        title = self.table_choice.value

        def build(work: Work) -> Sheet:
            new = _study_of_new_data(study, work)
            make = study.task.tables_of_new_data(new).get(title)
            return make(new, work) if make else changes_sheet(study, new, work)

        return build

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
        setup, cohort, new, message = study.setup, study.cohort, None, self.words(INVITATION)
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
        unlabelled = None
        self.answer.offer_for(None)
        try:
            values = self._values_of(study, chosen) if chosen else ()
            if source:
                new = new_data_of(study, self.state.work)
                unlabelled = None if new else unlabelled_of(study.parts[0], self.state.work)
                message = "Reading the new data…"
        except CutlineError as error:
            message = error.cause
            self.answer.offer_for(error)
        if self._problem and self._problem[0] is self.state.study.setup:
            new, unlabelled, message = None, None, self._problem[1].cause
            self.answer.offer_for(self._problem[1])
        self.fields.offer_values(values)
        for field in (self.fields.sign, self.value):
            field.setEnabled(chosen is not None and study.new_files is None)
        self._card.setVisible(unlabelled is None)
        self._drift_card.setVisible(unlabelled is not None)
        self._draw_comparison(study, new)
        for at, stretch in enumerate((4, 0, 7) if new else (7, 7, 3)):
            self._cards.setStretch(at, stretch)
        if unlabelled:
            self._draw_drift(study.parts[0], unlabelled)
        else:
            self._draw_sets(study, new, message)

    def _values_of(self, study: Study, name: str) -> tuple[str, ...]:
        """Dates are held out from some month on, unless the user has picked another sign."""
        work, dataset = self.state.work, study.cohort.dataset
        months, labels = work.get(starts_of_months, dataset, name), work.get(values_to_offer, dataset, name)
        if months and name != self._dated and not study.setup.split and not self.value.currentText():
            self._dated = name
            self.fields.show_sign("≥")
        return months if months and self.fields.sign.value not in WORDS else labels or ()

    def _draw_drift(self, study: Study, new: Unlabelled) -> None:
        found, name = drifts(study, new, self.state.work), study.active.name
        self.drift.show_sheet(drift_sheet(study, new, self.state.work))
        self._drift_card.title.setText(f"Predictions, without an outcome. New data: {new.name}")
        self.sentence.setText(breakable(drift_sentence(study, name, found[name], new) if found else "Working it out…"))
        self.notes.show_notes(new.notes)
        for widget in (self.drift_plot, self._drift_legend):
            widget.setVisible(not study.predicts_classes(study.active))
        self.drift_plot.show_figure(partial(drift_plot, study, new, self.state.work), [(study.active.model, new)])
        self._drift_legend.show_keys(self.drift_plot.keys)

    def _draw_comparison(self, study: Study, new: NewData | None) -> None:
        work, plots = self.state.work, study.task.plots_of_both_sets(study, new.study) if new else {}
        self._plot_card.setVisible(bool(plots))
        self._changes_card.setVisible(new is not None)
        if new is None:
            return
        tables = study.task.tables_of_new_data(new.study)
        for choice, titles in ((self.plot_choice, list(plots)), (self.table_choice, [CHANGES, *tables])):
            chosen = choice.value if choice.value in titles else next(iter(titles), None)
            choice.offer({title: title for title in titles}, chosen)
            choice.setVisible(len(titles) > 1)
        if title := self.plot_choice.value:
            self._plot_card.title.setText("Both sets" if len(plots) > 1 else f"{title} in both sets")
            about = title, study.active.model, new.study.active.model
            self.plot.show_figure(partial(plots[title], study, new.study, work), [about])
            self._legend.show_keys(self.plot.keys)
        make = tables.get(self.table_choice.value)
        self.changes.setVisible(make is None)
        self.further.setVisible(make is not None)
        self._changes_card.title.setText(
            f"{study.active.name} in the new data" if make else "New data minus the first set"
        )
        if make:
            self.further.show_sheet(make(new.study, work))
        else:
            self.changes.show_sheet(changes_sheet(study, new.study, work, has_intervals=False))

    def _draw_sets(self, study: Study, new: NewData | None, message: str) -> None:
        work = self.state.work
        self._card.title.setText(study.active.name)
        self.sentence.setText(breakable(validation_sentence(study, new.study, work) if new else self.words.of(message)))
        self.notes.show_notes(new.notes if new else [])
        self.sets.show_sheet(_both_sets(study, new, work, self._shown_metrics(study)))

    def _shown_metrics(self, study: Study) -> list[Metric]:
        """With the prevalence, where the task has one: predictive values follow it."""
        prevalence = filter(None, [study.task.metrics.get("prevalence")])
        offered = dict.fromkeys([*self.metrics(study, [study.active]), *prevalence])
        return [metric for metric in offered if metric.requires != "rule"]
