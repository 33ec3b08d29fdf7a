"""How many cases does a study take? The answer follows the typing."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from cutline.errors import CutlineError
from cutline.metrics.method import Method
from cutline.planning.answer import answer
from cutline.planning.design import INPUTS, METRICS, QUESTIONS, inputs_for, metrics_for, title_of, written
from cutline.planning.figure import plan_figure
from cutline.planning.pilot import Pilot
from cutline.planning.plans import Plan
from cutline.text import level
from cutline.vocabulary import Vocabulary
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.views.figure_view import FigureView
from cutline_gui.widgets.basics import (
    STRETCH,
    Card,
    Choice,
    breakable,
    button,
    caption,
    column,
    holder,
    is_enter,
    label,
    named,
    row,
    set_role,
    tooltip,
)
from cutline_gui.widgets.export_button import Build, Export, ExportButton
from cutline_gui.widgets.legend import Legend

EXAMPLES = {"prevalence": 0.2, "expected": 0.85, "other": 0.8, "target": 0.75, "correlation": 0.5, "disagreement": 0.15}
TYPED = "The figures are examples: type your own."


class PlanDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        export: Callable[[Export], None],
        method: Method,
        pilot: Pilot | None = None,
        why_no_pilot: str = "",
        asked: tuple[str, str] = ("precision", "sensitivity"),
        words: Vocabulary = Vocabulary.MODEL,
    ) -> None:
        super().__init__(parent, "Plan a study", "plan_dialog", "Close")
        self._method, self._pilot, self._words = method, pilot, words
        self._typed: dict[tuple[str, str], str] = {}
        self.plan: Plan | None = None
        self.question = Choice("plan_question", "The study is to", 26)
        self.metric_choice = Choice("plan_metric", "Metric")
        self.question.offer({key: words(text) for key, text in QUESTIONS.items()}, asked[0])
        self._metric_row = holder(row(caption("Metric", self.metric_choice), self.metric_choice, stretch=[1, 0]))
        self._fields = {name: named(QLineEdit(), f"plan_{name}") for name in INPUTS}
        self._captions = {name: caption("", field) for name, field in self._fields.items()}
        self._rows = {name: holder(row(self._captions[name], self._fields[name], stretch=[1, 0])) for name in INPUTS}
        for name, field in self._fields.items():
            field.setFixedWidth(96)
            field.setToolTip(tooltip(words(INPUTS[name].about[0].upper() + INPUTS[name].about[1:] + ".")))
            field.textEdited.connect(lambda text, name=name: self._edited(name, text))
        self._exact = named(QCheckBox("Clopper-Pearson interval, not Wilson"), "plan_exact")
        self._exact.setChecked(method.proportion_interval == "exact")
        self._uses_data = named(QCheckBox("Start from the open data"), "plan_from_data")
        self._uses_data.setChecked(pilot is not None)
        self._source = label(f"{why_no_pilot} {TYPED}".strip(), "warning" if why_no_pilot else "muted", 0.95, wrap=True)
        self._source.setObjectName("plan_source")
        about = words(f"Intervals are {level(method.confidence)}. Recruit more if some cases will be lost.")
        form = holder(
            column(
                caption("The study is to", self.question),
                self.question,
                self._uses_data,
                self._metric_row,
                *self._rows.values(),
                self._exact,
                self._source,
                STRETCH,
                label(about, "muted", 0.95, wrap=True),
            )
        )
        form.setFixedWidth(round(self.fontMetrics().horizontalAdvance(INPUTS["benefit_width"].title) * 1.05) + 110)
        self._uses_data.setVisible(pilot is not None)

        self._headline = named(label(scale=1.5, bold=True), "plan_cases")
        self._sentence = named(label(wrap=True), "plan_sentence")
        self._sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._notes = named(label("", "muted", 0.95, wrap=True), "plan_notes")
        self._copy = button("Copy the sentence", self._copy_sentence, name="plan_copy")
        self.plot, self._legend = FigureView("plan_plot", words("Precision or power by the number of cases")), Legend()
        self._card = Card("", column(self.plot, self._legend, stretch=[1, 0]))
        self._export = ExportButton("Study plan", self._card, self._figure)
        self._export.requested.connect(export)
        self._card.header.addWidget(self._export)
        head = row(self._headline, STRETCH, self._copy)
        result = column(head, self._sentence, self._notes, self._card, stretch=[0, 0, 0, 1])
        body = row(form, result, spacing=20, stretch=[0, 1])
        self.setLayout(column(body, self.buttons(cancel=False), margin=14, stretch=[1, 0]))
        self.fit_on_screen(1080, 660)

        self._offer_metrics(asked[1])
        self.question.on_choice(lambda _: self._offer_metrics(self.metric_choice.value))
        self.metric_choice.on_choice(lambda _: self._fill())
        self._exact.toggled.connect(self._draw)
        self._uses_data.toggled.connect(self._start_again)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter after a figure must not close the dialog on its answer."""
        if not is_enter(event):
            super().keyPressEvent(event)

    @property
    def _data(self) -> Pilot | None:
        return self._pilot if self._uses_data.isChecked() else None

    def _key(self, name: str) -> tuple[str, str]:
        """What was typed is kept for each metric, apart from what has nothing to do with the metric."""
        return name, "" if name in ("prevalence", "power") else self.metric_choice.value

    def _edited(self, name: str, text: str) -> None:
        self._typed[self._key(name)] = text
        self._draw()

    def _start_again(self) -> None:
        self._typed.clear()
        self._fill()

    def _offer_metrics(self, wanted: str) -> None:
        keys = metrics_for(self.question.value)
        names = {key: METRICS[key][0].upper() + METRICS[key][1:] for key in keys}
        self.metric_choice.offer(names, wanted if wanted in keys else keys[0])
        self._metric_row.setVisible(len(keys) > 1)
        self._fill()

    def _fill(self) -> None:
        question, metric = self.question.value, self.metric_choice.value
        known = self._data.figures_for(question, metric) if self._data else EXAMPLES
        for name, field in self._fields.items():
            value = known.get(name, INPUTS[name].default)
            field.setText(self._typed.get(self._key(name), "" if value is None else written(name, metric, value)))
            default = INPUTS[name].default
            field.setPlaceholderText("" if default is None else written(name, metric, default))
            field.setAccessibleName(self._words(title_of(name, metric)))
            self._captions[name].setText(self._words(title_of(name, metric)))
            self._rows[name].setVisible(name in inputs_for(question, metric))
        self._exact.setVisible(question != "compare" and metric != "roc_auc")
        self._source.setVisible(self._data is None)
        self._draw()

    def _draw(self) -> None:
        question, metric = self.question.value, self.metric_choice.value
        given = {name: self._fields[name].text() for name in inputs_for(question, metric)}
        method = replace(self._method, proportion_interval="exact" if self._exact.isChecked() else "wilson")
        try:
            self.plan = plan = answer(question, metric, given, method, self._data, self._words)
        except CutlineError as error:
            self.plan = None
            self._show("No plan yet", self._words.of(error.cause), [])
            self.plot.show_only("The plot follows once there is a plan.")
            self._legend.hide()
            return
        self._show(self._words(f"{plan.cases:,} cases"), plan.sentence, plan.notes)
        self._card.title.setText(self._words(f"{plan.measure}, by the number of cases"))
        self.plot.show_figure(lambda _: plan_figure(plan), [plan])
        self._legend.show_keys(self.plot.keys)
        self._legend.setVisible(bool(self.plot.keys))

    def _show(self, headline: str, sentence: str, notes: list[str]) -> None:
        self._headline.setText(headline)
        set_role(self._sentence, "" if self.plan else "warning")
        self._sentence.setText(breakable(sentence) if self.plan is None else sentence)
        self._notes.setText(breakable("\n".join(notes)))
        self._notes.setVisible(bool(notes))
        self._copy.setText("Copy the sentence")
        for control in (self._copy, self._export):
            control.setEnabled(self.plan is not None)

    def _figure(self) -> Build:
        figure = self.plot.figure
        return lambda work: figure

    def _copy_sentence(self) -> None:
        QGuiApplication.clipboard().setText(self._sentence.text())
        self._copy.setText("Copied")
