"""Choosing the rows to study, by conditions on any columns."""

from dataclasses import replace
from functools import partial
from itertools import pairwise

from PySide6.QtWidgets import QLayout, QWidget

from cutline.data.filtering import rows_where, values_to_offer
from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.questions import Answer, Unanswered
from cutline.reading.loading import load_dataset
from cutline.setup.conditions import Condition
from cutline.setup.setup import Setup
from cutline.study.study import Study
from cutline.text import counted
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.dialogs.questions import QuestionsDialog
from cutline_gui.jobs import Errand
from cutline_gui.widgets.basics import STRETCH, breakable, button, column, holder, label, named, row, set_role
from cutline_gui.widgets.condition import ConditionFields
from cutline_gui.widgets.questions import AnswerButton

MOST_CONDITIONS = 10


def _count(progress: Progress, study: Study, setup: Setup) -> str:
    known = study.cohort.dataset
    dataset = load_dataset(progress, known.files, setup.columns.request, known)
    match, size = rows_where(progress, dataset, setup.where), len(dataset.rows)
    if not (meeting := int(match.meets.sum())):
        raise CutlineError("No row meets all the conditions.")
    unknown = size - meeting - int(match.fails.sum())
    doubt = f" For {counted(unknown, 'row')} it cannot be told, so those are left out too." if unknown else ""
    return f"{meeting:,} of {counted(size, 'row')}.{doubt}" if setup.where else f"All {counted(size, 'row')}."


class FilterDialog(Dialog):
    """Once it is accepted, `setup` is the study's with the new filter."""

    def __init__(self, parent: QWidget, study: Study) -> None:
        super().__init__(parent, "Filter the rows", "filter_dialog", "Apply")
        self._study, self.setup = study, study.setup
        self._rows: dict[ConditionFields, QWidget] = {}
        self._chain: list[QWidget] = []  # in the order of the Tab key
        self._lines, self.counting = column(spacing=6), Errand(self)
        self._more = button("Add a condition", lambda: self._add(None).column.setFocus(), "link", "add_condition")
        self._said, self._answer = named(label(wrap=True), "filter_count"), AnswerButton()
        self._said.setMinimumHeight(2 * self._said.fontMetrics().lineSpacing())
        self._said.setMinimumWidth(520)
        self._answer.requested.connect(self._ask)
        self._answer.offer_for(None)
        about = label("Study only the rows that meet every condition. That holds for new data too.", wrap=True)
        parts = about, self._lines, row(self._more, STRETCH), self._said, row(self._answer, STRETCH, self.buttons())
        self.setLayout(layout := column(*parts, margin=14))
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.finished.connect(self._stop)
        for condition in study.setup.where or [None]:
            self._add(condition)
        next(iter(self._rows)).column.setFocus()

    def _add(self, condition: Condition | None) -> ConditionFields:
        fields = ConditionFields(self, f"filter{self._lines.count() + 1}", "Condition")
        columns = self._study.cohort.dataset.files.columns
        fields.offer_columns(columns, self.setup.columns.names, condition.column if condition else None)
        fields.show(condition)
        remove = button("Remove", partial(self._remove, fields), "link")
        self._rows[fields] = line = holder(row(fields.column, fields.sign, fields.value, remove, stretch=[3, 0, 2]))
        self._lines.addWidget(line)
        self._chain += [fields.column, fields.sign, fields.value, remove]
        for before, after in pairwise([*self._chain, self._more]):
            self.setTabOrder(before, after)
        reading = Errand(fields)
        fields.column.on_choice(lambda _: self._column_chosen(fields, reading))
        fields.sign.on_choice(lambda _: self._recount())
        fields.value.editTextChanged.connect(self._recount)
        self._column_chosen(fields, reading)
        return fields

    def _column_chosen(self, fields: ConditionFields, reading: Errand) -> None:
        fields.offer_values(())
        reading.cancel()
        if name := fields.column.value:
            task = partial(values_to_offer, dataset=self._study.cohort.dataset, name=name)
            reading.start("Reading", task, fields.offer_values, lambda _: None)  # the count says what is wrong
        self._recount()

    def _remove(self, fields: ConditionFields) -> None:
        self._rows.pop(fields).hide()
        self._more.setFocus()
        self._recount()

    def _recount(self) -> None:
        self._more.setEnabled(len(self._rows) < MOST_CONDITIONS)
        try:
            where = tuple(dict.fromkeys(filter(None, (fields.condition for fields in self._rows))))
        except CutlineError as error:
            self.counting.cancel()
            self._say(error)
            return
        self.setup = replace(self.setup, where=where)
        self.confirm.setEnabled(True)  # typing a value and Enter need not wait for the count
        self._said.setText("Counting…")
        set_role(self._said, "muted")
        self.counting.start("Counting", partial(_count, study=self._study, setup=self.setup), self._say, self._say)

    def _say(self, found: str | CutlineError) -> None:
        problem = found if isinstance(found, CutlineError) else None
        self._said.setText(breakable(problem.cause if problem else str(found)))
        set_role(self._said, "warning" if problem else "")
        self._answer.offer_for(problem)
        self.confirm.setEnabled(problem is None)

    def _ask(self, unanswered: Unanswered) -> None:
        def answered(answers: list[Answer]) -> None:
            self.setup = self.setup.answering(answers)
            self._recount()

        QuestionsDialog(self, unanswered.questions, answered, self._study.words).open()

    def _stop(self) -> None:
        for errand in self.findChildren(Errand):
            errand.cancel()
