"""The left half of the columns dialog: the outcome, its labels, and the roles of other columns."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QFormLayout, QLabel, QSizePolicy, QWidget

from cutline.reading.proposals import names_an_amount
from cutline.setup.columns import Role
from cutline_gui.dialogs.columns.draft import Draft
from cutline_gui.dialogs.columns.follow_up_fields import HorizonField, Statuses, UnitField
from cutline_gui.dialogs.columns.roles import COLUMN_ROLES, OF_CASES, ColumnRole
from cutline_gui.dialogs.task_titles import TASK_TITLES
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
    row,
    tooltip,
)
from cutline_gui.widgets.ticks import TickList, tick


class OutcomeForm(QWidget):
    edited = Signal()
    order_requested = Signal()
    unfolded = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self._unfolded = set[str]()  # a role stays in view when its column is taken away
        self.problems: dict[str, QLabel] = {}
        self._choices: dict[str, Choice] = {}
        self._rows: dict[str, QWidget] = {}
        self._form = QFormLayout()
        self._form.setSpacing(5)
        self.setLayout(column(self._form, STRETCH, spacing=0))
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for text, name in (("&True outcome", "truth"), ("&Kind of outcome", "task")):
            self._add_choice(name, text)
            self._add_problem(name)
        self._add_labels()
        self._add_follow_up()
        for role in OF_CASES:
            self._add_role(role)
            self._add_problem(role.name)
        self._more = button("Counts, weights…", self._unfold, "link", "more_roles")
        self._more.setToolTip(tooltip("More roles that a column can have."))
        self._add("more", "", holder(row(self._more, STRETCH)))

    def _add(self, name: str, text: str, field: QWidget, buddy: QWidget | None = None) -> None:
        self._rows[name] = field
        self._form.addRow(caption(text, buddy or field) if "&" in text else label(text), field)

    def _add_choice(self, name: str, text: str, beside: QWidget | None = None) -> None:
        self._choices[name] = choice = Choice(name, "")
        choice.on_choice(lambda value: self._choose(name, value))
        self._add(name, text, holder(row(choice, beside, stretch=[1])) if beside else choice, choice)

    def _add_role(self, role: ColumnRole, beside: QWidget | None = None) -> None:
        self._add_choice(role.name, self._draft.words(role.caption), beside)
        self._choices[role.name].setToolTip(tooltip(self._draft.words(role.tip)))

    def _add_problem(self, name: str) -> None:
        self.problems[name] = label(role="warning", wrap=True)
        self._form.addRow(self.problems[name])

    def _add_labels(self) -> None:
        self._add_choice("positive", "&Positive is")
        self._negative = label(wrap=True)
        self._add("negative", "Negative is", self._negative)
        self._lists = {name: TickList(name) for name in ("negatives", "also_positive")}
        for (name, labels), text in zip(self._lists.items(), ("&Negative are", "&Also positive"), strict=True):
            labels.setFixedHeight(56)
            labels.setToolTip(tooltip("Rows with a label that is ticked in neither list are left out."))
            labels.itemChanged.connect(lambda _, name=name: self._choose(name, self._lists[name].ticked))
            self._add(name, text, labels)
        self._statuses = Statuses(self._draft)
        self._statuses.edited.connect(self.edited)
        self._add("statuses", "Other endings", self._statuses)
        self._classes = ElidedLabel()
        self._classes.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        order = button("Order…", self.order_requested.emit, name="order_classes")
        self._add("classes", "Classes", holder(row(self._classes, order, stretch=[1])))
        self._add_problem("positive")

    def _add_follow_up(self) -> None:
        self._unit, self._horizon = UnitField(self._draft), HorizonField(self._draft)
        for field in (self._unit, self._horizon):
            field.edited.connect(self.edited)
        self._add_role(COLUMN_ROLES["start"])
        self._add_role(COLUMN_ROLES["time"], self._unit)
        self._add("horizon", "&Horizon", self._horizon, self._horizon.box)
        self._add_problem("time")

    def _choose(self, name: str, value: object) -> None:
        self._draft.choose(name, value)
        self.edited.emit()

    def _unfold(self) -> None:
        first = next(role.name for role in OF_CASES if role.is_folded and role.name not in self._unfolded)
        self._unfolded.update(COLUMN_ROLES)
        self._form.setRowVisible(self._rows[first], True)
        self._choices[first].setFocus()  # before the link goes, and takes the focus with it
        self.unfolded.emit()
        self.edited.emit()

    def _other_labels(self) -> list[str]:
        return [name for name in self._draft.totals if name != self._draft.positive]

    def _show(self, name: str, is_shown: bool) -> None:
        self._form.setRowVisible(self._rows[name], is_shown)

    def _recaption(self, name: str, text: str) -> None:
        shown: Any = self._form.labelForField(self._rows[name])
        shown.setText(text)
        self._choices[name].setAccessibleName(text.replace("&", ""))

    def field_for(self, name: str | None) -> QWidget | None:
        """The one that mends a problem with this role, if it is in view."""
        if name == "time" and self._draft.roles["time"]:
            return self._horizon.box
        return self._choices[name] if name in self._choices and self._form.isRowVisible(self._rows[name]) else None

    def offer(self, names: list[str]) -> None:
        draft = self._draft
        others = {name: name for name in names if name != draft.truth}
        self._choices["task"].offer(TASK_TITLES, draft.task)
        self._choices["truth"].offer({name: name for name in names}, draft.truth)
        if any(map(names_an_amount, others)):
            self._unfolded.add("amount")
        for name, role in COLUMN_ROLES.items():
            self._choices[name].offer({None: role.if_none} | others, draft.roles[name])

    def draw(self, problem_at: str | None) -> None:
        for name, problem in self.problems.items():
            self._form.setRowVisible(problem, name == problem_at)
        self._draw_labels()
        self._draw_roles()

    def _draw_roles(self) -> None:
        draft = self._draft
        self._unfolded.update(draft.in_use)
        folded = {name for name, role in COLUMN_ROLES.items() if role.is_folded} - self._unfolded
        folded -= {"start"} if draft.needs_a_start else set()
        for name, role in COLUMN_ROLES.items():
            self._show(name, role.suits(draft.task.roles) and name not in folded)
        self._show("more", any(role.name in folded and role.suits(draft.task.roles) for role in OF_CASES))
        self._more.setText(
            "More roles…" if draft.in_use.keys() & {"count", "weight", "fold", "repeat"} else "Counts, weights…"
        )
        self._recaption("time", "&End date" if "start" in draft.in_use else COLUMN_ROLES["time"].caption)
        self._show("horizon", draft.has_follow_up)
        self._unit.draw()
        self._horizon.draw()

    def _draw_labels(self) -> None:
        draft, has_positive = self._draft, Role.POSITIVE_CLASS in self._draft.task.roles
        is_plain = has_positive and not draft.has_follow_up
        others = self._other_labels() if is_plain else []
        self._show("positive", has_positive)
        self._recaption("positive", "E&vent is" if draft.has_follow_up else "&Positive is")
        self._show("classes", Role.CLASS_ORDER in draft.task.roles)
        self._classes.setText(" < ".join(draft.class_order) or f"{', '.join(draft.totals)} (no order)")
        texts = {name: f"{name}  ({total:,} with a prediction)" for name, total in draft.totals.items()}
        is_absent = draft.positive and texts and draft.positive not in texts
        absent = {draft.positive: draft.words("{label}  (no cases)", label=draft.positive)} if is_absent else {}
        self._choices["positive"].offer(texts | absent, draft.positive)
        self._show("negative", is_plain and len(others) <= 1)
        self._negative.setText(breakable(texts[others[0]]) if others else "")
        for role, labels in self._lists.items():
            self._show(role, len(others) > 1)
            with QSignalBlocker(labels):
                if [texts[name] for name in others] != [item.text() for item in labels.entries]:
                    labels.clear()
                    for name in others:
                        labels.add(name, texts[name], False).setToolTip("")  # the list's own says more
                for name, item in zip(others, labels.entries, strict=True):
                    item.setCheckState(tick(draft.status_of(name) == role))
        endings = self._other_labels() if draft.has_follow_up else []
        self._show("statuses", bool(endings))
        self._statuses.draw(endings)
