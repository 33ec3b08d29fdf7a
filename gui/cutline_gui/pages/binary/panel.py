"""The active model's threshold: its value, how it was set, and how the others follow it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from cutline.errors import CutlineError
from cutline.metrics.goals import GOALS, Rule
from cutline.setup.thresholds import Origin, Threshold
from cutline.study.study import Study
from cutline.tasks.binary.cuts import LINK_NAMES
from cutline.tasks.binary.fitted import FittedModel
from cutline.tasks.binary.study import BinaryStudy
from cutline_gui import theme
from cutline_gui.pages.binary.dragging import step_value
from cutline_gui.pages.binary.parts import PartThresholds
from cutline_gui.pages.binary.rules import offer_rules
from cutline_gui.state import State
from cutline_gui.widgets.basics import (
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
    tooltip,
)
from cutline_gui.widgets.fields import NumberField


class ThresholdPanel(QWidget):
    rule_chosen = Signal(object)  # a Rule, or None for the page of goals

    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self.drawn: BinaryStudy | None = None
        self._declared: list[tuple[Threshold, Origin]] = []  # each that was ticked, with the origin that it had
        self.rule = ElidedLabel()
        self.sign = label(scale=1.25, bold=True)
        self.field = NumberField("threshold", "")
        state.keep_worded(self.field.setAccessibleName, "Threshold")
        self.field.setFont(theme.font(1.25, bold=True))
        typing = "Type a threshold and press Enter. Up and Down step to the next observed score."
        state.keep_worded(self.field.setToolTip, tooltip(typing))
        self.field.entered.connect(self._typed)
        self.field.stepped.connect(partial(step_value, state))
        self.field.reverted.connect(self._revert)
        self.choose = button("Choose…", name="choose")
        self.choose.setMenu(self._goal_menu())
        self.problem = label(role="warning", wrap=True)
        self.problem.setObjectName("threshold_problem")
        self.origin = label(role="muted", scale=0.92, wrap=True)
        self.origin.setObjectName("threshold_origin")
        self.origin.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.origin.setMinimumHeight(3 * self.origin.fontMetrics().lineSpacing())
        self.in_advance = named(QCheckBox("It was set in advance"), "in_advance")
        self.in_advance.setToolTip(tooltip("Tick this only if the value was fixed before anyone looked at these data."))
        self.in_advance.clicked.connect(self._declare)
        self.risks = named(QCheckBox("Scores are risks"), "risks")
        self.risks.setToolTip(
            tooltip("Scores within 0 to 1 are taken as probabilities. Untick this for a concentration or the like.")
        )
        self.risks.clicked.connect(self._set_risks)
        self.link = Choice("link", "")
        self.link.on_choice(lambda link: state.change(lambda study: study.with_link(link)))
        linking = caption("", self.link)
        for show in (linking.setText, self.link.setAccessibleName):
            state.keep_worded(show, "Other models' thresholds")
        self._linking = holder(column(linking, self.link, spacing=3))
        self._entry = holder(row(self.sign, self.field, stretch=[0, 1]))
        self._heading, self.parts = label(bold=True), PartThresholds(state)
        threshold = column(
            self._heading,
            self.rule,
            self._entry,
            self.parts,
            self.problem,
            self.choose,
            self.origin,
            self.in_advance,
            self._linking,
            self.risks,
            spacing=5,
        )
        self.setLayout(threshold)

    def _goal_menu(self) -> QMenu:
        def offer(place: QMenu, text: str, rule: Rule | None) -> None:
            action = place.addAction("")
            self._state.keep_worded(action.setText, text)
            action.triggered.connect(lambda: self.rule_chosen.emit(rule))

        menu = QMenu(self)
        # Qt misses that the pointer has left the button, and would keep it lit.
        menu.aboutToHide.connect(lambda: self.choose.setAttribute(Qt.WidgetAttribute.WA_UnderMouse, False))
        for goal in GOALS.values():
            targets = menu.addMenu("") if goal.target else menu
            if goal.needs_amounts:
                menu.aboutToShow.connect(partial(self._offer_with_amounts, targets))
            for rule in [Rule(goal, target) for target in sorted(goal.presets)] or [Rule(goal)]:
                offer(targets, rule.words, rule)
            if goal.target:
                self._state.keep_worded(targets.setTitle, goal.words.format("…"))
                offer(targets, "Another value…", None)
        menu.addSeparator()
        offer(menu, "What to expect on new cases…", None)
        offer_rules(menu.addMenu("Copy the rule"), self._state)
        return menu

    def _offer_with_amounts(self, targets: QMenu) -> None:
        targets.menuAction().setVisible(bool(self._state.study.cohort.rows.amount))

    @staticmethod
    def applies(study: Study) -> bool:
        return isinstance(study, BinaryStudy)

    def draw(self, study: BinaryStudy) -> None:
        cut, words = study.active, study.words
        if study is not self.drawn:
            self.problem.hide()
        self.drawn = study
        self.field.show_text(cut.text)
        scored = cut.model.has_scores
        name = cut.model.name if len(words("Flag when") + cut.model.name) <= 26 else "its score"
        name = "its risk" if cut.model.derives_its_risk else name
        self.rule.setText(words("Flag when {name} is", name=name) if scored else cut.model.name)
        self.sign.setText(cut.sign)
        self._entry.setVisible(scored)
        self.choose.setVisible(scored)
        self._heading.setText(words("Thresholds" if cut.parts else "Threshold"))
        self.rule.setVisible(not cut.parts)
        self.origin.setVisible(not cut.parts)
        self.parts.setVisible(bool(cut.parts))
        self.parts.draw(study)
        grade = f"That is, {cut.sign} {cut.grade}. " if cut.grade else ""
        how = words.of(cut.how_set)
        how = breakable(f"{grade}{how[0].upper()}{how[1:]}.")
        self.origin.setText(how if scored else words("It gives labels, so it has no threshold."))
        self.in_advance.setVisible(bool(cut.threshold.typed))
        self.in_advance.setChecked(cut.threshold.origin is Origin.ADVANCE)
        self.risks.setVisible(cut.model.lies_within_unit and not (study.whole or isinstance(cut.model, FittedModel)))
        self.risks.setChecked(cut.model.is_risk)
        self._linking.setVisible(len(study.single_cuts) > 1)
        self.link.offer({link: words(name).capitalize() for link, name in LINK_NAMES.items()}, study.link)

    def _typed(self, text: str) -> None:
        try:
            self._state.change(lambda study: study.with_typed(text))
        except CutlineError as error:
            self._revert()
            cut, text = self._state.study.active, "{cause} The threshold is still {value}."
            self.problem.setText(breakable(cut.words(text, cause=error.cause, value=cut.text)))
            self.problem.show()

    def _revert(self) -> None:
        self.drawn = None
        self.draw(self._state.settled)

    def _declare(self, in_advance: bool) -> None:
        cut = self._state.study.active
        if in_advance:
            declared = replace(cut.threshold, origin=Origin.ADVANCE)
            self._declared.append((declared, cut.threshold.origin))
        else:
            # Of one that came from a project or an option, it is known only that the user gave it.
            earlier = next((origin for ticked, origin in self._declared if ticked is cut.threshold), Origin.GIVEN)
            declared = replace(cut.threshold, origin=earlier)
        self._state.change(lambda study: study.with_threshold(cut.model.name, declared))

    def _set_risks(self, are_risks: bool) -> None:
        study = self._state.study
        columns = study.setup.columns.with_model(study.active.model.name, not_risk=not are_risks)
        self._state.rebuild(study.setup_with(columns))
