"""The guide: what each metric of the catalogue means, and which to use."""

import html

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QButtonGroup, QListWidget, QRadioButton, QStackedWidget, QTabBar, QTextBrowser, QWidget

from cutline.metrics.definition import Metric
from cutline.study.advice import CAVEATS, Advice
from cutline.study.study import Study
from cutline.tasks.registry import USUAL_TASK
from cutline.text import listed
from cutline.vocabulary import Vocabulary
from cutline.work import Work
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.dialogs.task_titles import TASK_TITLES
from cutline_gui.widgets.basics import (
    STRETCH,
    Card,
    Choice,
    breakable,
    button,
    caption,
    column,
    holder,
    label,
    named,
    row,
    scrolling,
)

COUNTS = "TP: positives found. FN: positives missed. FP: false alarms. TN: negatives cleared. n: all cases."


class GuideDialog(Dialog):
    advice_taken = Signal(object)

    def __init__(self, parent: QWidget, study: Study | None, work: Work, advice_first: bool) -> None:
        super().__init__(parent, "Guide", "guide_dialog", "Close")
        self._study, self._about_the_data = study, study.task.about_the_data(study, work) if study else ""
        self._advice: Advice | None = None
        self._words = study.words if study else Vocabulary.MODEL
        self.confirm.setProperty("role", "")
        self.task = Choice("guide_task", "", 26)
        self.task.offer(TASK_TITLES, study.task if study else USUAL_TASK)
        self.task.on_choice(lambda _: self._show_task())
        self.tabs, stack = named(QTabBar(expanding=False), "guide_views", "Parts of the guide"), QStackedWidget()
        for title, part in (("The metrics", self._metrics_part()), ("Which metric should I use?", self._advice_part())):
            self.tabs.addTab(title)
            stack.addWidget(part)
        self.tabs.currentChanged.connect(stack.setCurrentIndex)
        self.tabs.setCurrentIndex(int(advice_first))
        header = row(self.tabs, STRETCH, caption("&Kind of outcome", self.task), self.task)
        self.setLayout(column(header, stack, self.buttons(cancel=False), margin=14, stretch=[0, 1]))
        self.fit_on_screen(860, 560)
        self._show_task()

    def _metrics_part(self) -> QWidget:
        self.names = named(QListWidget(), "guide_metrics", "Metrics")
        self.names.setFixedWidth(240)
        self.names.setSpacing(1)
        self.names.currentRowChanged.connect(self._show_metric)
        self.text = named(QTextBrowser(openLinks=False), "guide_text", "About the metric")
        self.text.document().setDocumentMargin(14)
        return holder(row(self.names, self.text))

    def _advice_part(self) -> QWidget:
        self._concerns = QButtonGroup(self)
        for at in range(max(len(task.concerns) for task in TASK_TITLES)):
            self._concerns.addButton(named(QRadioButton(), f"concern:{at}"), at)
        self._concerns.idClicked.connect(self._advise)
        self.data = named(label(role="muted", wrap=True), "guide_data")
        self.answer = named(label(scale=1.15, bold=True, wrap=True), "guide_answer")
        self.reasons = named(label(wrap=True), "guide_reasons")
        self.take = button("Lead with these metrics", self._take, "primary", "take_advice")
        asked = Card("What do errors cost you?", column(*self._concerns.buttons(), STRETCH, self.data))
        answered = Card("Advice", column(self.answer, self.reasons, STRETCH, row(self.take, STRETCH)))
        caveats = Card("Whichever you use", column(*(label(self._words(text), wrap=True) for text in CAVEATS)))
        return scrolling(holder(column(row(asked, answered, stretch=[1, 1]), caveats, stretch=[1])))

    @property
    def _own_study(self) -> Study | None:
        return self._study if self._study and self._study.task is self.task.value else None

    def _show_task(self) -> None:
        self.names.clear()
        self.names.addItems([self._words(metric.name) for metric in self.task.value.metrics.values()])
        self.names.setCurrentRow(0)
        concerns = self.task.value.concerns
        for at, radio in enumerate(self._concerns.buttons()):
            radio.setVisible(at < len(concerns))
            radio.setText(self._words(concerns[at].words) if at < len(concerns) else "")
        self.data.setText(breakable(self._about_the_data) if self._own_study else "Open data to have them considered.")
        if concerns:
            self._concerns.button(0).setChecked(True)
            self._advise(0)

    def _show_metric(self, at: int) -> None:
        if at >= 0:
            self.text.setHtml(_entry(list(self.task.value.metrics.values())[at], self._words))

    def _advise(self, at: int) -> None:
        self._advice = advice = self.task.value.advice(self.task.value.concerns[at], self._own_study)
        self.answer.setText(listed((metric.name for metric in advice.metrics), quote=False) or "Not with these data")
        self.reasons.setText("\n\n".join(map(self._words, advice.reasons)))
        self.take.setVisible(bool(self._own_study and advice.metrics))

    def _take(self) -> None:
        self.advice_taken.emit(self._advice)
        self.accept()


def _entry(metric: Metric, words: Vocabulary) -> str:
    parts = {
        "Formula": [metric.formula, COUNTS] if "TP" in metric.formula or "TN" in metric.formula else [metric.formula],
        "Range": [metric.span],
        "When to use it": [metric.use],
        "How it misleads": [metric.limits],
    }

    def shown(text: str) -> str:
        return html.escape(words(text))

    sections = (f"<p><b>{title}</b><br>{'<br>'.join(map(shown, lines))}</p>" for title, lines in parts.items())
    return f"<h2>{shown(metric.name)}</h2><p>{shown(metric.meaning)}</p>{''.join(sections)}"
