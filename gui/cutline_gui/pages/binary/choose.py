"""Which threshold meets my goal, and what will it do on new cases?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QButtonGroup, QCheckBox, QLabel, QLayout, QRadioButton

from cutline.errors import CutlineError
from cutline.inference.result import Interval
from cutline.metrics.binary import METRICS
from cutline.metrics.goals import GOALS, Goal, Rule
from cutline.setup.thresholds import Origin, Threshold
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.resampling import plausible_range
from cutline.tasks.binary.sheets import expectation_sheet
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.wording import range_sentence
from cutline.text import count_text
from cutline.vocabulary import Vocabulary
from cutline_gui.pages.binary.choose_views import PlotViews, TableViews
from cutline_gui.pages.binary.page import BinaryPage
from cutline_gui.pages.page import as_is
from cutline_gui.state import State
from cutline_gui.views.sheet_view import Layout, SheetView
from cutline_gui.widgets.basics import STRETCH, Card, column, flow, label, named, row, tooltip
from cutline_gui.widgets.fields import PresetField

RULING = "To rule out, go by sensitivity or NPV; to rule in, by specificity or PPV."
NO_RULE = "Pick a goal above to see how its threshold is likely to do on new cases."
NO_SCORES = "A goal sets a threshold on scores. Select a model on the left that has scores of its own."


def _if_all_are_flagged(cut: Cut, words: Vocabulary) -> str:
    if cut.matrix.cleared or not cut.sample.positives:
        return ""
    nearest = replace(cut, threshold=Threshold(cut.model.sweep.threshold(cut.index - 1), Origin.HAND))
    share, rule = nearest.matrix.tp / cut.matrix.positives, cut.threshold.rule
    found = METRICS["sensitivity"].show(share, cut.sample.n)
    seems_enough = rule and rule.goal.leaves_open == "specificity" and share >= rule.target
    unsure = ", too thin a margin to be sure of" if seems_enough else ""
    only = words("Only flagging every case meets this goal, which decides nothing. The next threshold")
    return f"{only}, {nearest.condition}, finds {found} of the positives{unsure}."


class ChoosePage(BinaryPage):
    title = "Choose"
    hint = "Pick a goal, drag the line, or click a row. Undo brings the last threshold back."

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._group = QButtonGroup(self)
        self.goals = {goal: named(QRadioButton(), f"goal:{goal.key}") for goal in GOALS.values()}
        self.targets: dict[Goal, PresetField] = {}
        self.for_all = named(QCheckBox(self.words("For every model")), "for_every_model")
        self.for_all.setToolTip(tooltip(self.words("Each model then has its own threshold, chosen by this goal.")))
        self.for_all.setChecked(True)
        self.advice = named(label(wrap=True), "advice")
        self.advice.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self.expected = SheetView(
            "expected",
            self.words("What to expect on new cases"),
            Layout((-1.2, -1, -1), 2.2, 2.3, names_intervals=True),
        )
        self.spread = named(label(wrap=True), "threshold_range")
        self._plots, self._tables = PlotViews(self), TableViews(self)
        self.plot, self.table = self._plots.plot, self._tables.table
        self.first_focus = next(iter(self.goals.values()))
        self._endings: dict[Goal, QLabel] = {}

        self._goals_card = Card(
            "My goal", column(*map(self._goal_row, self.goals), self.advice, spacing=2), self.for_all
        )
        expected = Card("What to expect", column(self.expected, self.spread, STRETCH))
        left = column(
            self._goals_card, self.offer(expected, "What to expect", table=as_is(expectation_sheet)), stretch=[0, 1]
        )
        self._right = column(self._plots.card, self._tables.card, stretch=[6, 4])
        self._both = row(left, self._right, stretch=[4, 7])
        self.setLayout(self._both)

    def arrange(self, narrow: bool) -> None:
        self._both.setDirection(flow(narrow))

    def _goal_row(self, goal: Goal) -> QLayout:
        words = self.words(goal.words) + (f" ({goal.term})" if goal.term else "")
        radio, (before, _, after) = self.goals[goal], words.partition("{}")
        radio.setText(before.strip())
        radio.setAccessibleName(words.format("…"))
        radio.setToolTip(tooltip(self.words(goal.advice)))
        radio.setMinimumHeight(24)
        radio.clicked.connect(lambda: self._apply_typed(goal, self.targets[goal].currentText() if goal.target else ""))
        self._group.addButton(radio)
        if not goal.target:
            return row(radio, STRETCH)
        presets = [goal.target_text(preset) for preset in sorted(goal.presets)]
        field = self.targets[goal] = PresetField(f"target:{goal.key}", words.format("…"), presets, 5)
        field.show_text(goal.target_text(goal.presets[0]))
        field.entered.connect(partial(self._apply_typed, goal))
        self._endings[goal] = label(after.strip())
        return row(radio, field, self._endings[goal], STRETCH, spacing=5)

    def _apply_typed(self, goal: Goal, text: str) -> None:
        try:
            self.apply(Rule.typed(goal, text))
        except CutlineError as error:
            self.refuse(self.advice, error)

    def apply(self, rule: Rule, if_refused: Callable[[], None] = lambda: None) -> None:
        def refused(error: CutlineError) -> None:
            self.refuse(self.advice, CutlineError(self.words("{why} The threshold stays as it was.", why=error.cause)))
            if_refused()

        for_all = self.for_all.isChecked()
        self.state.change_slowly(lambda study: study.with_rule(rule, for_all), refused)

    def draw(self, study: BinaryStudy) -> None:
        self._plots.draw(study)
        self._tables.draw(study)
        self._right.setStretch(1, self._tables.stretch)
        self._draw_goals(study)
        self._draw_expectation(study)

    def _draw_goals(self, study: BinaryStudy) -> None:
        rule = study.active.threshold.rule
        self._goals_card.setEnabled(study.active.model.has_scores)
        self.for_all.setVisible(len(study.models) > 1)
        self._group.setExclusive(False)
        for goal, radio in self.goals.items():
            radio.setChecked(bool(rule and rule.goal is goal))
        self._group.setExclusive(True)
        self.first_focus = self._group.checkedButton() or self._group.buttons()[0]
        for goal in (goal for goal in self.goals if goal.needs_amounts):
            for part in (self.goals[goal], self.targets[goal], self._endings[goal]):
                part.setVisible(study.cohort.sample.amount is not None)
        sample = study.cohort.sample
        is_weighted = sample.has_sampling_weights or sample.is_reweighed  # and not only for censoring
        cases = f"{count_text(sample.total, sample.total)} weighted" if is_weighted else f"{sample.n:,}"
        self._endings[GOALS["top"]].setText(self.words(f"of the {cases} cases"))
        useless = _if_all_are_flagged(study.active, study.words) if rule else ""
        advice = self.words(rule.goal.advice) if rule else ""
        if self.words is Vocabulary.TEST and not (rule and rule.goal.leaves_open):
            advice = f"{advice} {RULING}".strip()
        refused = self.say(self.advice, useless or advice, "warning" if useless else "muted")
        if rule and rule.goal.target and not refused:
            self.targets[rule.goal].show_text(rule.goal.target_text(rule.target))

    def _draw_expectation(self, study: BinaryStudy) -> None:
        cut, method, work = study.active, study.setup.method, self.state.work
        self.expected.show_sheet(sheet := expectation_sheet(study, work))
        self.expected.setFixedHeight(round((2.5 + 2.2 * len(sheet.rows)) * self.expected.line))
        plausible = plausible_range(cut, method, work)
        spread = range_sentence(Interval(*plausible), method) if plausible else ""
        advice = self.words(NO_RULE if cut.model.has_scores else NO_SCORES)
        self.spread.setText(self.words.of(spread) if cut.threshold.rule else advice)
