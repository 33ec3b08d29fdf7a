"""How intervals are computed, the weight in F-beta, and the range of the partial AUC."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from cutline.errors import CutlineError
from cutline.metrics.method import Method
from cutline.statistics.ranking import PartialRange
from cutline.text import exact, level, typed_number
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.widgets.basics import Choice, caption, column, label, named, row


class MethodDialog(Dialog):
    """Once accepted, `method` holds the choices."""

    def __init__(self, parent: QWidget, method: Method) -> None:
        super().__init__(parent, "Statistics", "method_dialog")
        self.method, span = method, method.partial
        self._form = QFormLayout()
        self._choices: dict[str, Choice] = {}
        self._typed: dict[str, QLineEdit] = {}
        levels = {value: level(value) for value in sorted({0.9, 0.95, 0.99, method.confidence})}
        self._add_choice("confidence", "&Confidence level", levels, method.confidence)
        aucs = {
            "guarded": "DeLong, guarded (holds its level best)",
            "logit": "DeLong, logit scale",
            "plain": "DeLong, symmetric (as in pROC)",
        }
        self._add_choice("auc_interval", "Interval for the &AUC", aucs, method.auc_interval)
        shares = {"wilson": "Wilson", "exact": "Clopper-Pearson (as in MedCalc)"}
        self._add_choice("proportion_interval", "Interval for &shares", shares, method.proportion_interval)
        counts = {n: f"{n:,}" if n else "None" for n in sorted({0, 1000, 2000, 5000, 10_000, method.resamples})}
        self._add_choice("resamples", "&Resamples", counts, method.resamples)
        self._form.addRow(caption("S&eed", field := self._field("seed", "Seed", method.seed)), field)
        self._form.addRow(caption("β in F-&beta", field := self._field("beta", "Beta", method.beta)), field)
        axes = {
            None: "None",
            "sensitivity": "Over a range of sensitivity",
            "specificity": "Over a range of specificity",
        }
        self._add_choice("axis", "&Partial AUC", axes, span and span.axis)
        low, high = (round(100 * end, 10) for end in (span[1:] if span else (0.8, 1)))
        ends = self._field("low", "From, in percent", low), self._field("high", "To, in percent", high)
        self._form.addRow("Range", row(ends[0], label("% to"), ends[1], label("%")))
        self._choices["axis"].on_choice(lambda _: self._enable_range())
        self._enable_range()
        self.problem = label(role="warning", wrap=True)
        self.setLayout(column(self._form, self.problem, self.buttons(), margin=14))

    def _add_choice(self, name: str, text: str, options: dict[Any, str], current: object) -> None:
        choice = self._choices[name] = Choice(name, "", 34)
        choice.offer(options, current)
        self._form.addRow(caption(text, choice), choice)

    def _field(self, name: str, accessible_name: str, value: float) -> QLineEdit:
        self._typed[name] = named(QLineEdit(exact(value)), name, accessible_name)
        return self._typed[name]

    def _enable_range(self) -> None:
        for end in ("low", "high"):
            self._typed[end].setEnabled(self._choices["axis"].value is not None)

    def _method(self) -> Method:
        chosen: dict[str, Any] = {name: choice.value for name, choice in self._choices.items()}
        axis, typed, span = chosen.pop("axis"), {name: field.text() for name, field in self._typed.items()}, None
        if axis:
            span = PartialRange(axis, *(typed_number(typed[end].strip(" %") + "%") for end in ("low", "high")))
        if (seed := typed_number(typed["seed"])) % 1:
            raise CutlineError("The seed is a whole number.")
        return replace(self.method, **chosen, partial=span, seed=int(seed), beta=typed_number(typed["beta"]))

    def accept(self) -> None:
        try:
            self.method = self._method()
        except CutlineError as error:
            self.problem.setText(error.cause)
        else:
            super().accept()
