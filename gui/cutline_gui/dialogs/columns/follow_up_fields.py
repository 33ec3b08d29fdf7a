"""The fields that only follow-up has: what each status means, the unit of time, and the horizon."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from cutline.setup.columns import DAYS_IN, Timing
from cutline.text import exact
from cutline_gui.dialogs.columns.choices import MOST_STATUSES
from cutline_gui.dialogs.columns.draft import Draft
from cutline_gui.widgets.basics import Choice, ElidedLabel, column, holder, label, row, tooltip
from cutline_gui.widgets.fields import TypedChoice

MEANINGS = {
    "negatives": "Censored",
    "competing": "A competing event",
    "also_positive": "Also the event",
    None: "Leave these rows out",
}
EXPLAINED = (
    "Censored: follow-up ended without the event, which may have come later.",
    "A competing event, such as death from another cause, rules the event out.",
)


class Statuses(QWidget):
    edited = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._labels = draft, list[str]()
        self._lines: list[tuple[QWidget, ElidedLabel, Choice]] = []
        for at in range(MOST_STATUSES - 1):
            name, meaning = ElidedLabel(), Choice(f"status:{at}", "Meaning of a status")
            name.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
            meaning.setToolTip(tooltip(*EXPLAINED))
            meaning.on_choice(lambda status, at=at: self._chosen(at, status))  # type: ignore[misc]
            self._lines.append((holder(row(name, meaning, stretch=[2, 3])), name, meaning))
        self.setLayout(column(*(line for line, _, _ in self._lines), spacing=4))

    def _chosen(self, at: int, status: str | None) -> None:
        self._draft.set_status(self._labels[at], status)
        self.edited.emit()

    def draw(self, labels: list[str]) -> None:
        self._labels = labels
        for at, (line, _, _) in enumerate(self._lines):
            line.setVisible(at < len(labels))
        for text, (_, name, meaning) in zip(labels, self._lines, strict=False):
            name.setText(f"{text}  ({self._draft.totals[text]:,})")
            meaning.setAccessibleName(f"Meaning of {text}")
            meaning.offer(MEANINGS, self._draft.status_of(text))


class UnitField(Choice):
    """It only names the unit of durations, so it stands beside their column: by the horizon it seems to convert."""

    edited = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__("time_unit", "Unit of the follow-up time", 8)
        self._draft = draft
        self.on_choice(self._chosen)

    def _chosen(self, unit: str | None) -> None:
        self._draft.horizon.choose_unit(unit)
        self.edited.emit()

    def draw(self) -> None:
        time = self._draft.in_use.get("time")
        self.setVisible(bool(time) and "start" not in self._draft.in_use)
        named = Timing(time or "").unit_name
        units: dict[str | None, str] = {unit: f"in {unit}" for unit in DAYS_IN}
        self.offer(units if named else {None: "(unit)"} | units, self._draft.horizon.unit or named or None)


class HorizonField(QWidget):
    edited = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._presets = draft, list[float]()
        self.box = TypedChoice("model_horizon", "Horizon", QLineEdit(), 5)
        self.box.setToolTip(
            tooltip(draft.words("The time by which the models predict the event. Pick one, or type it."))
        )
        self.box.editTextChanged.connect(self._typed)
        self._unit = Choice("horizon_unit", "Unit of the horizon", 8)
        self._unit.on_choice(self._unit_chosen)
        self._unit_name = label()
        self.setLayout(row(self.box, self._unit, self._unit_name, stretch=[1, 1, 1]))

    def _typed(self, text: str) -> None:
        self._draft.horizon.type(text)
        self.edited.emit()

    def _unit_chosen(self, unit: str) -> None:
        self._draft.horizon.choose_unit(unit)
        self.edited.emit()

    def draw(self) -> None:
        horizon, roles = self._draft.horizon, self._draft.in_use
        with QSignalBlocker(self.box):
            if horizon.presets != self._presets:
                self._presets = horizon.presets
                self.box.clear()
                self.box.addItems([exact(value) for value in horizon.presets])
                self.box.setCurrentIndex(-1)
            if self.box.currentText() != horizon.text:
                self.box.setEditText(horizon.text)
        self._unit.setVisible("start" in roles)
        self._unit.offer({unit: unit for unit in DAYS_IN}, horizon.unit or "days")
        self._unit_name.setVisible("start" not in roles)
        unit = Timing(roles.get("time", ""), unit=horizon.unit).unit_name
        self._unit_name.setText(unit or "in the time's unit")
