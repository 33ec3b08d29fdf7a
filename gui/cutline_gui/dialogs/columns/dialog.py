"""The columns dialog. It reads the chosen columns as the user goes, so that what it says is what will be analysed."""

from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QHeaderView, QSizePolicy, QWidget

from cutline.errors import CutlineError
from cutline.questions import Question, Reply
from cutline.reading.files import Files
from cutline.reading.source import Source
from cutline.reading.table import Table
from cutline.text import counted
from cutline_gui.dialogs.columns.draft import Draft, Outcome, labels_of
from cutline_gui.dialogs.columns.file_fields import FileFields
from cutline_gui.dialogs.columns.model_list import ModelList
from cutline_gui.dialogs.columns.outcome_form import OutcomeForm
from cutline_gui.dialogs.columns.sentence import closing_sentence
from cutline_gui.dialogs.columns.shape_fields import ShapeFields
from cutline_gui.dialogs.dialog import Dialog, ask_for_file
from cutline_gui.dialogs.left_out import LeftOutDialog
from cutline_gui.dialogs.order import ClassOrderDialog, GradesDialog
from cutline_gui.jobs import BackgroundWork
from cutline_gui.widgets.activity import Activity
from cutline_gui.widgets.basics import (
    STRETCH,
    breakable,
    button,
    column,
    holder,
    label,
    row,
    scrolling,
)
from cutline_gui.widgets.long_table import LongTable
from cutline_gui.widgets.questions import Questions

PREVIEWED_ROWS = 100


class ColumnsDialog(Dialog):
    """Once accepted, `outcome` holds the files, the columns and the cohort."""

    def __init__(self, parent: QWidget, draft: Draft) -> None:
        super().__init__(parent, "Which column is which?", "columns_dialog", "Analyse")
        self.draft, self.outcome = draft, Outcome()
        self.work = BackgroundWork(self, forgetful=True)
        self.work.ready.connect(self.draw)
        self.work.progressed.connect(self._show_progress)
        self._previewed: Table | None = None
        self._ordering: str | None = None
        self._confirmed = False

        self.file_fields = FileFields(self.draft)
        self.file_fields.edited.connect(self._edited)
        self.file_fields.add_requested.connect(self.ask_for_another)
        self.shape_fields = ShapeFields(self.draft)
        self.shape_fields.edited.connect(self._edited)
        self.preview = LongTable("preview", "The first rows of the file")
        self.preview.setFrameShape(LongTable.Shape.StyledPanel)
        self.preview.setMinimumHeight(72)
        self.preview.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.models = ModelList(self.draft)
        for flexible in (self.preview, self.models.tree):  # they take the room that is left, on a small screen too
            flexible.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.models.edited.connect(self._edited)
        self.models.order_requested.connect(self._order)
        self.form = OutcomeForm(self.draft)
        self.form.edited.connect(self._edited)
        self.form.unfolded.connect(self.shape_fields.unfold)
        self.form.order_requested.connect(self._order_classes)
        self.problems = {name: label(role="warning", wrap=True) for name in ("file", "models")} | self.form.problems
        for name, problem in self.problems.items():
            problem.setObjectName(f"{name}_problem")
        self.questions = Questions(draft.words)
        self.questions.replied.connect(self._replied)
        self.summary = label(wrap=True)
        self.summary.setObjectName("summary")
        self.summary.setMinimumHeight(3 * self.fontMetrics().lineSpacing())  # so that ticking does not move the list
        self.left_out = button("", self._list_left_out, "link", "left_out")
        self.activity = Activity()
        self.activity.button.hide()  # the dialog's own Cancel stops it

        outcome = column(label("Outcome", bold=True), self.form, STRETCH, spacing=6)
        choices = row(outcome, column(self.models, self.problems["models"], stretch=[1]), spacing=24, stretch=[4, 5])
        reading = column(self.file_fields, self.shape_fields, spacing=6)
        body = column(reading, self.problems["file"], self.preview, choices, spacing=10, stretch=[0, 0, 4, 5])
        footer = row(self.left_out, self.activity, STRETCH, self.buttons())
        self.setLayout(
            column(scrolling(holder(body)), self.questions, self.summary, footer, spacing=10, margin=14, stretch=[1])
        )
        self.fit_on_screen(940, 690)
        self.confirm.setFocus()
        self.draw()

    def _choose(self, name: str, value: object) -> None:
        self.draft.choose(name, value)
        self._edited()

    def _replied(self, question: Question, reply: Reply) -> None:
        self.draft.reply(question, reply)
        self._edited()

    def _edited(self) -> None:
        self._confirmed = False
        self.draw()

    def ask_for_another(self) -> None:
        first = self.draft.sources[0].path
        ask_for_file(self, self.draft.words("Add models from another file"), first and first.parent, self.add_file)

    def add_file(self, path: Path) -> None:
        if all(source.path != path for source in self.draft.sources):
            self.draft.shaping.keep_files_apart()
            self.draft.sources.append(Source(path))
            self.file_fields.shown = len(self.draft.sources) - 1
            self._edited()

    def _order(self, name: str) -> None:
        self._ordering = name
        self.draw()

    def _offer_order(self, files: Files, name: str) -> None:
        if (labels := self.work.get(labels_of, files, name)) is not None:
            self._ordering = None
            order = next((model.grades for model in self.draft.models if model.name == name), ())
            dialog = GradesDialog(self, name, labels, order)
            dialog.accepted.connect(lambda: self.models.change(name, False, False, dialog.grades))
            dialog.open()

    def _order_classes(self) -> None:
        cohort: Any = self.outcome.cohort
        classes = cohort.classes if cohort else list(self.draft.totals)
        dialog = ClassOrderDialog(self, classes, self.draft.class_order)
        dialog.accepted.connect(lambda: self._choose("class_order", dialog.order))
        dialog.open()

    def _list_left_out(self) -> None:
        if self.outcome.cohort:
            LeftOutDialog(self, self.outcome.cohort.rows).open()

    def draw(self) -> None:
        with self.work.drawing():
            self.outcome = outcome = self.draft.work_out(self.work)
            try:
                if self._ordering and outcome.files and self._ordering in outcome.files.columns:
                    self._offer_order(outcome.files, self._ordering)
            except CutlineError as error:
                self._ordering, outcome.problem = None, error
        if outcome.problem and not outcome.files:
            self.file_fields.shown = min(len(outcome.tables), len(self.draft.sources) - 1)
        self.file_fields.draw(outcome)
        self.shape_fields.draw()
        self._draw_preview(
            outcome.tables[self.file_fields.shown] if self.file_fields.shown < len(outcome.tables) else None
        )
        if outcome.profiles is not None:
            self.models.draw(outcome.profiles)
            spread = self.draft.shaping.table.spread if self.draft.shaping.table else {}
            self.form.offer([name for name in outcome.profiles if name not in spread])
        self._draw_problem(outcome.problem)
        cohort = outcome.cohort
        if cohort or outcome.problem:  # until then the questions stay, so that the one being answered keeps the focus
            self.questions.show_replies(outcome.replies)
        waiting = "" if outcome.problem else "Reading the file…"
        self.summary.setText(breakable(closing_sentence(self.draft, outcome)) if cohort else waiting)
        self.left_out.setVisible(bool(cohort and cohort.rows.left_out))
        self.left_out.setText(f"{counted(cohort.rows.rows_left_out, 'row')} left out" if cohort else "")
        if outcome.problem and self.focusWidget() is self.confirm:  # or it would pass to Cancel, and Enter with it
            self._field_at_fault(outcome.problem).setFocus()
        self.confirm.setEnabled(outcome.problem is None)
        self._confirmed &= outcome.problem is None
        if self._confirmed:
            self.accept()

    def _draw_preview(self, table: Table | None) -> None:
        if table is not self._previewed:
            self._previewed = table
            cells = [list(map(str, table.head.index)), *table.preview.values()] if table else []
            size = min(len(table.head), PREVIEWED_ROWS) if table else 0
            self.preview.fill(
                ["Row", *table.names] if table else [], size, lambda at, rows: [cells[at][row] for row in rows]
            )
            for at, (name, texts) in enumerate(zip(self.preview.rows.headings, cells, strict=True)):
                longest = max([name, *texts[:10]], key=len)
                self.preview.setColumnWidth(at, min(self.fontMetrics().horizontalAdvance(longest) + 32, 240))

    def _draw_problem(self, problem: CutlineError | None) -> None:
        at = None
        if problem:
            at = problem.field if problem.field in self.problems else "file"
        for name, shown in self.problems.items():
            shown.setText(breakable(self.draft.words.of(problem.cause)) if problem and name == at else "")
            if name not in self.form.problems:
                shown.setVisible(name == at)
        self.form.draw(at)

    def _field_at_fault(self, problem: CutlineError) -> QWidget:
        if problem.field == "models":
            return self.models.tree
        return self.form.field_for(problem.field) or self.file_fields.file

    def _show_progress(self) -> None:
        self.activity.show_progress("Reading", self.work.fraction, self.work.busy_seconds)

    def accept(self) -> None:
        """Pressed while the file is still being read, it takes effect when that is done."""
        self._confirmed = True
        if self.outcome.cohort and not self.outcome.problem:
            super().accept()

    def done(self, result: int) -> None:
        self.work.clear()
        for table in self.draft.opened.values():
            table.release()
        super().done(result)
