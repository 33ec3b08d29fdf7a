"""The columns dialog. It reads the chosen columns as the user goes, so that what it says is what will be analysed."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QFormLayout, QHeaderView, QListWidget, QSizePolicy, QWidget

from cutline.errors import CutlineError
from cutline.questions import Question, Reply
from cutline.reading.files import Files
from cutline.reading.source import Source
from cutline.reading.table import Table
from cutline.setup.columns import Role
from cutline.text import counted
from cutline_gui.dialogs.columns.draft import Draft, Outcome, labels_of
from cutline_gui.dialogs.columns.file_fields import FileFields
from cutline_gui.dialogs.columns.model_list import ModelList
from cutline_gui.dialogs.columns.sentence import closing_sentence
from cutline_gui.dialogs.dialog import Dialog, ask_for_file
from cutline_gui.dialogs.left_out import LeftOutDialog
from cutline_gui.dialogs.order import ClassOrderDialog, GradesDialog
from cutline_gui.dialogs.task_titles import TASK_TITLES
from cutline_gui.jobs import BackgroundWork
from cutline_gui.widgets.activity import Activity
from cutline_gui.widgets.basics import (
    STRETCH,
    Choice,
    ElidedLabel,
    breakable,
    button,
    caption,
    column,
    holder,
    label,
    named,
    row,
    scrolling,
    tooltip,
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
        self.preview = LongTable("preview", "The first rows of the file")
        self.preview.setFrameShape(LongTable.Shape.StyledPanel)
        self.preview.setMinimumHeight(100)
        self.preview.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        self.models = ModelList(self.draft)
        for flexible in (self.preview, self.models.tree):  # they take the room that is left, on a small screen too
            flexible.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        self.models.edited.connect(self._edited)
        self.models.order_requested.connect(self._order)
        self.problems = {
            name: label(role="warning", wrap=True)
            for name in ("file", "task", "truth", "positive", "models", "id", "count")
        }
        for name, problem in self.problems.items():
            problem.setObjectName(f"{name}_problem")
        self.questions = Questions()
        self.questions.replied.connect(self._replied)
        self.summary = label(wrap=True)
        self.summary.setObjectName("summary")
        self.summary.setMinimumHeight(3 * self.fontMetrics().lineSpacing())  # so that ticking does not move the list
        self.left_out = button("", self._list_left_out, "link", "left_out")
        self.activity = Activity()
        self.activity.button.hide()  # the dialog's own Cancel stops it

        outcome = column(label("Outcome", bold=True), self._form(), STRETCH, spacing=6)
        choices = row(outcome, column(self.models, self.problems["models"], stretch=[1]), spacing=24, stretch=[4, 5])
        body = column(self.file_fields, self.problems["file"], self.preview, choices, spacing=10, stretch=[0, 0, 4, 5])
        footer = row(self.left_out, self.activity, STRETCH, self.buttons())
        self.setLayout(
            column(scrolling(holder(body)), self.questions, self.summary, footer, spacing=10, margin=14, stretch=[1])
        )
        self.fit_on_screen(940, 690)
        self.confirm.setFocus()
        self.draw()

    def _form(self) -> QFormLayout:
        self.choices = {name: Choice(name, "") for name in ("task", "truth", "positive", "id", "count")}
        for name, choice in self.choices.items():
            choice.on_choice(lambda value, name=name: self._choose(name, value))  # type: ignore[misc]
        self.choices["id"].setToolTip(
            tooltip("Names the cases, and joins files. Where an ID repeats, intervals allow for it.")
        )
        self.choices["count"].setToolTip(tooltip("For a table in which each row stands for several cases."))
        self.lists = {name: named(QListWidget(), name) for name in ("negatives", "also_positive")}
        for name, labels in self.lists.items():
            labels.setFixedHeight(56)
            labels.setToolTip(tooltip("Rows with a label that is ticked in neither list are left out."))
            labels.itemChanged.connect(lambda _, name=name: self._labels_ticked(name))
        self.negative = label(wrap=True)
        self.classes = ElidedLabel()
        self._classes = holder(
            row(self.classes, button("Order…", self._order_classes, name="order_classes"), stretch=[1])
        )
        self.classes.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._layout = form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for text, name in (
            ("&True outcome", "truth"),
            ("&Kind of outcome", "task"),
            ("&Positive is", "positive"),
            ("Case &ID", "id"),
            ("Cases per &row", "count"),
        ):
            form.addRow(caption(text, self.choices[name]), self.choices[name])
            if name == "positive":
                form.addRow("Negative is", self.negative)
                for text, labels in zip(("&Negative are", "&Also positive"), self.lists.values(), strict=True):
                    form.addRow(caption(text, labels), labels)
                form.addRow("Classes", self._classes)
            form.addRow("", self.problems[name])
        return form

    def _choose(self, name: str, value: object) -> None:
        self.draft.choose(name, value)
        self._edited()

    def _replied(self, question: Question, reply: Reply) -> None:
        self.draft.reply(question, reply)
        self._edited()

    def _edited(self) -> None:
        self._confirmed = False
        self.draw()

    def _labels_ticked(self, name: str) -> None:
        items = zip(self._other_labels(), map(self.lists[name].item, range(self.lists[name].count())), strict=True)
        self._choose(name, tuple(text for text, item in items if item.checkState() == Qt.CheckState.Checked))

    def _other_labels(self) -> list[str]:
        return [name for name in self.draft.totals if name != self.draft.positive]

    def ask_for_another(self) -> None:
        first = self.draft.sources[0].path
        ask_for_file(self, "Add models from another file", first and first.parent, self.add_file)

    def add_file(self, path: Path) -> None:
        if all(source.path != path for source in self.draft.sources):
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
        self._draw_preview(
            outcome.tables[self.file_fields.shown] if self.file_fields.shown < len(outcome.tables) else None
        )
        if outcome.profiles is not None:
            self.models.draw(outcome.profiles)
            self._draw_choices(list(outcome.profiles))
        self._draw_classes()
        self._draw_problem(outcome.problem)
        cohort = outcome.cohort
        if cohort or outcome.problem:  # until then the questions stay, so that the one being answered keeps the focus
            self.questions.show_replies(outcome.replies)
        waiting = "" if outcome.problem else "Reading the file…"
        self.summary.setText(breakable(closing_sentence(self.draft, outcome)) if cohort else waiting)
        self.left_out.setVisible(bool(cohort and cohort.rows.left_out))
        self.left_out.setText(f"{counted(cohort.rows.rows_left_out, 'row')} left out" if cohort else "")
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

    def _draw_choices(self, names: list[str]) -> None:
        columns = {name: name for name in names}
        others = {name: name for name in names if name != self.draft.truth}
        self.choices["task"].offer(TASK_TITLES, self.draft.task)
        self.choices["truth"].offer(columns, self.draft.truth)
        self.choices["id"].offer({None: "(none)"} | others, self.draft.id)
        self.choices["count"].offer({None: "One"} | others, self.draft.count)

    def _draw_classes(self) -> None:
        draft, has_positive = self.draft, Role.POSITIVE_CLASS in self.draft.task.roles
        others = self._other_labels() if has_positive else []
        self._layout.setRowVisible(self.choices["positive"], has_positive)
        self._layout.setRowVisible(self._classes, Role.CLASS_ORDER in draft.task.roles)
        self.classes.setText(" < ".join(draft.class_order) or f"{', '.join(draft.totals)} (no order)")
        texts = {name: f"{name}  ({total:,} with a prediction)" for name, total in draft.totals.items()}
        absent = (
            {draft.positive: f"{draft.positive}  (no cases)"}
            if draft.positive and texts and draft.positive not in texts
            else {}
        )
        self.choices["positive"].offer(texts | absent, draft.positive)
        self._layout.setRowVisible(self.negative, has_positive and len(others) <= 1)
        self.negative.setText(breakable(texts[others[0]]) if others else "")
        for role, labels in self.lists.items():
            self._layout.setRowVisible(labels, len(others) > 1)
            with QSignalBlocker(labels):
                if [texts[name] for name in others] != [labels.item(at).text() for at in range(labels.count())]:
                    labels.clear()
                    labels.addItems([texts[name] for name in others])
                for at, name in enumerate(others):
                    ticked = name in (getattr(draft, role) or ())
                    labels.item(at).setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def _draw_problem(self, problem: CutlineError | None) -> None:
        at = problem and (problem.field if problem.field in self.problems else "file")
        for name, shown in self.problems.items():
            shown.setText(breakable(problem.cause) if problem and name == at else "")
            if name in self.choices:
                self._layout.setRowVisible(shown, name == at)
            else:
                shown.setVisible(name == at)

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
