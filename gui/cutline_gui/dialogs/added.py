"""Adding or editing a model that is made of others, with a preview of what it would be."""

from dataclasses import replace
from functools import partial
from itertools import count, pairwise
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QCheckBox, QLineEdit, QRadioButton, QWidget

from cutline.errors import CutlineError
from cutline.metrics.binary import METRICS
from cutline.progress import Progress
from cutline.setup.added import MOST_PARTS, AddedModel, Kind
from cutline.setup.adding import making_room, with_one_added
from cutline.setup.setup import MOST_SHOWN, Setup
from cutline.study.opening import analyse_ahead
from cutline.study.study import Study
from cutline.study.wording import with_interval
from cutline.tasks.binary.added_value import added_value
from cutline.tasks.binary.fitted import FittedModel, equation
from cutline.tasks.binary.pairs import PairCut
from cutline.tasks.binary.proposed_parts import can_fit, is_marker, wants_a_log
from cutline.tasks.binary.second_test import second_test_sentence
from cutline.tasks.binary.wording import how_judged
from cutline.text import level, listed
from cutline.vocabulary import either, phrase
from cutline.work import Work
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.dialogs.names import LONGEST_NAME
from cutline_gui.jobs import Errand
from cutline_gui.state import State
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
    set_role,
    tooltip,
)

LONGEST_USUAL_NAME = 60
KINDS: dict[Kind, tuple[str, str]] = {
    "either": (
        "Either of two models",
        either(
            test="Positive when one test or the other is. It misses fewer of the affected.",
            model="Flags a case when one model or the other does. It misses fewer cases.",
        ),
    ),
    "both": (
        "Both of two models",
        either(
            test="Positive only when both tests are. It gives fewer false alarms.",
            model="Flags a case only when both models do. It gives fewer false alarms.",
        ),
    ),
    "combined": (
        "A combination of scores",
        "One risk from several scores. Put last the one whose added value you want.",
    ),
    "recalibrated": ("Recalibrated risks", "Corrects a model's risks for these data, or turns a marker into a risk."),
}


def _built(progress: Progress, study: Study, setup: Setup, name: str) -> Study:
    cohort = study.source
    return analyse_ahead(progress, cohort.dataset.files, setup, cohort).following(study).viewed(active=name)


def _findings(progress: Progress, study: Any) -> str:
    cut, work, method = study.active, Work(progress), study.setup.method
    if found := None if cut.parts else added_value(study, cut.name, work):
        return found.sentence
    metrics = [METRICS[key] for key in (("sensitivity", "specificity") if cut.parts else ("roc_auc", "brier"))]
    lines = [
        f"{metric.short}: {with_interval(metric, own, cut.sample.n, f'{level(method.confidence)} interval')}."
        if own.value is not None
        else f"{metric.short} is undefined, because {study.words.of(own.reason)}."
        for metric, own in zip(metrics, study.results(cut, metrics, work), strict=True)
    ]
    return "\n".join([*lines, *([second_test_sentence(cut, method, work)] if isinstance(cut, PairCut) else [])])


class _PartLine(QWidget):
    def __init__(self, number: int) -> None:
        super().__init__()
        self.title = label()
        self.title.setMinimumWidth(self.title.fontMetrics().horizontalAdvance("Second model "))
        self.model = Choice(f"part{number}", f"Part {number}")
        self.log = named(QCheckBox("Log"), f"log{number}", f"Use the logarithm of part {number}")
        self.log.setToolTip(tooltip("Use its logarithm, which suits a marker with a few very high values."))
        policy = self.log.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.log.setSizePolicy(policy)
        self.remove = button("Remove", role="link", name=f"remove_part{number}")
        self.remove.setAccessibleName(f"Remove part {number}")
        self.setLayout(row(self.title, self.model, self.log, self.remove, stretch=[0, 1]))


class AddedDialog(Dialog):
    """Accepting it commits the study of its preview, so nothing is fitted twice."""

    def __init__(
        self,
        parent: QWidget,
        state: State,
        kind: Kind | None = None,
        editing: AddedModel | None = None,
        renames: bool = False,
    ) -> None:
        """With a `kind`, it starts on that, for the active model."""
        title, verb = ("Edit an added model", "Apply") if editing else ("Add a model", "Add")
        super().__init__(parent, state.words(title), "added_dialog", verb)
        study = self._study = state.settled
        self._state, self._editing, self.previewing = state, editing, Errand(self)
        self.finished.connect(self.previewing.cancel)
        self._models = {model.name: model for model in study.setup.columns.models}
        self._ready: Study | None = None
        self._accepts_when_ready = False
        scored = [name for name, model in self._models.items() if can_fit(study) and not model.predicts_labels]
        usual: list[Kind] = ["either", "recalibrated", "combined"]  # by the number of scores that could be fitted
        self._kind: Kind = editing.kind if editing else kind or usual[min(len(scored), 2)]
        self._parts = list(editing.parts) if editing else [study.active.name]
        self._logs = {part: part in editing.logged for part in editing.parts} if editing else {}
        kinds, self._about = self._kind_buttons(len(scored)), label(role="muted", wrap=True)
        self._lines = [self._line(at) for at in range(MOST_PARTS)]
        self._more = button("Add a score", self._add_part, "link", "add_part")
        self._slope = named(QRadioButton("Intercept and slope"), "with_slope")
        self._intercept = named(QRadioButton("Intercept alone"), "intercept_alone")
        self._intercept.setToolTip(tooltip(study.words("Moves all risks up or down together, and needs fewer cases.")))
        (self._intercept if editing and not editing.free_slope else self._slope).setChecked(True)
        self._slope.toggled.connect(self._edited)
        self._freedom = holder(row(self._slope, self._intercept, STRETCH, spacing=14))
        self._name = named(QLineEdit(editing.title if editing else ""), "added_name")
        self._name.setMaxLength(max(LONGEST_NAME, len(self._name.text())))
        self._name.textChanged.connect(self._edited)
        self._rule, self._said = named(label(wrap=True), "preview_equation"), named(label(wrap=True), "preview")
        self._rule.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._remark = named(label(role="muted", scale=0.92, wrap=True), "preview_remark")
        preview = Card("Preview", scrolling(holder(column(self._rule, self._said, self._remark, STRETCH))))
        parts = column(*self._lines, row(self._more, STRETCH), self._freedom, spacing=5)
        name = row(caption("Name", self._name), self._name)
        form = column(kinds, self._about, parts, STRETCH, name, spacing=10)
        self.setLayout(column(row(form, preview, spacing=16, stretch=[1, 1]), self.buttons(), margin=14))
        fields = (own for line in self._lines for own in (line.model, line.log, line.remove))
        for before, after in pairwise([*self._kinds, *fields, self._more, self._slope, self._intercept, self._name]):
            self.setTabOrder(before, after)
        self.finished.connect(self.previewing.cancel)
        self.fit_on_screen(820, 400)
        self._edited()
        (self._name if renames else self._kinds[list(KINDS).index(self._kind)]).setFocus()

    def _kind_buttons(self, scored: int) -> QWidget:
        self._kinds, group = list[QRadioButton](), QButtonGroup(self)
        for kind, (title, _) in KINDS.items():
            self._kinds.append(choice := named(QRadioButton(self._study.words(title)), f"kind_{kind}"))
            group.addButton(choice)
            choice.setChecked(kind == self._kind)
            choice.setEnabled({"recalibrated": scored > 0, "combined": scored > 1}.get(kind, len(self._models) > 1))
            choice.clicked.connect(partial(self._kind_chosen, kind))
        return holder(column(*self._kinds, spacing=4))

    def _line(self, at: int) -> _PartLine:
        line = _PartLine(at + 1)
        line.model.on_choice(partial(self._part_chosen, at))
        line.log.clicked.connect(partial(self._log_ticked, at))
        line.remove.clicked.connect(partial(self._remove_part, at))
        return line

    # Its edits

    def _kind_chosen(self, kind: Kind, *_: object) -> None:
        self._kind = kind
        self._edited()

    def _part_chosen(self, at: int, name: str) -> None:
        """Picking a model that is a part already swaps the two."""
        if name in self._parts:
            self._parts[self._parts.index(name)] = self._parts[at]
        self._parts[at] = name
        self._edited()

    def _log_ticked(self, at: int, *_: object) -> None:
        self._logs[self._parts[at]] = self._lines[at].log.isChecked()
        self._edited()

    def _add_part(self) -> None:
        self._parts.append(self._unused[0])
        self._edited()
        self._lines[len(self._parts) - 1].model.setFocus()

    def _remove_part(self, at: int, *_: object) -> None:
        del self._parts[at]
        self._lines[min(at, len(self._parts) - 1)].model.setFocus()
        self._edited()

    @property
    def _is_pair(self) -> bool:
        return self._kind in ("either", "both")

    @property
    def _offered(self) -> list[str]:
        return [name for name, model in self._models.items() if self._is_pair or not model.predicts_labels]

    @property
    def _unused(self) -> list[str]:
        """The shown ones first."""
        return sorted(
            (name for name in self._offered if name not in self._parts), key=self._study.setup.hidden.__contains__
        )

    def _draw(self) -> AddedModel:
        """Fits the parts to the kind, and returns the model that the fields describe."""
        kind, is_combined, offered = self._kind, self._kind == "combined", self._offered
        fewest = 1 if kind == "recalibrated" else 2
        self._parts = [name for name in self._parts if name in offered][: MOST_PARTS if is_combined else fewest]
        self._parts += self._unused[: max(fewest - len(self._parts), 0)]
        markers = [name for name in self._parts if not self._is_pair and is_marker(self._study, self._models[name])]
        self._logs |= {name: wants_a_log(self._study, self._models[name]) for name in markers if name not in self._logs}
        logged = tuple(name for name in markers if self._logs[name])
        self._about.setText(self._study.words(KINDS[kind][1]))
        for at, line in enumerate(self._lines):
            line.setVisible(at < len(self._parts))
            if at < len(self._parts):
                of_a_pair = "Second model" if at else "First model"
                title = {"recalibrated": "Model", "combined": f"Score {at + 1}"}.get(kind, of_a_pair)
                line.title.setText(self._study.words(title))
                line.model.offer({name: name for name in offered}, self._parts[at])
                line.log.setVisible(self._parts[at] in markers)
                line.log.setChecked(self._parts[at] in logged)
                line.remove.setVisible(len(self._parts) > 2)
        self._more.setVisible(is_combined and len(self._parts) < MOST_PARTS and bool(self._unused))
        first = self._models[self._parts[0]]
        may_keep_slope = kind == "recalibrated" and not (markers or first.grades or first.lower_is_positive)
        self._freedom.setVisible(may_keep_slope)
        added = AddedModel(kind, tuple(self._parts), logged, not may_keep_slope or self._slope.isChecked())
        self._name.setPlaceholderText(self._proposed_name(added))
        return added.titled(self._name.text().strip() or self._name.placeholderText())

    def _proposed_name(self, added: AddedModel) -> str:
        """A list of many long names would swamp every table and sentence."""
        if len(added.usual_name) <= LONGEST_USUAL_NAME or (self._editing and self._editing.parts == added.parts):
            return added.usual_name
        names = (f"{added.kind.capitalize()} {number}" for number in count(1))
        return next(name for name in names if name not in self._study.setup.model_names)

    # Its preview

    def _edited(self) -> None:
        self._ready, self._accepts_when_ready, study = None, False, self._study
        try:
            added = self._draw()
            before = study.setup if added == self._editing else study.setup_showing(study.setup.hidden)
            setup = with_one_added(before, added, self._editing)
            setup = replace(setup, hidden=making_room(setup, added))
        except CutlineError as error:
            self.previewing.cancel()
            self._refused(error)
            return
        self._show("", "Working it out…", "muted")
        self.confirm.setEnabled(True)  # Enter need not wait for the preview
        task = partial(_built, study=study, setup=setup, name=added.name)
        self.previewing.start("Fitting", task, self._show_built, self._refused)

    def _show(self, rule: str, text: str, role: str = "", remark: str = "") -> None:
        for place, words in ((self._rule, rule), (self._said, text), (self._remark, remark)):
            place.setText(breakable(self._study.words.of(words)))
            place.setVisible(bool(words))
        set_role(self._said, role)

    def _refused(self, error: CutlineError) -> None:
        self._ready, self._accepts_when_ready = None, False
        self._show("", error.cause, "warning")
        self.confirm.setEnabled(False)

    def _show_built(self, study: Study) -> None:
        self._ready, cut = study, study.active
        if self._accepts_when_ready:
            self.accept()
            return
        rule = (
            equation(cut.model)
            if isinstance(cut.model, FittedModel)
            else phrase("Flag when {when}.", when=cut.condition)
        )
        remark = study.words(how_judged(cut))
        if gone := [name for name in self._study.subjects if name in study.setup.hidden]:
            remark += study.words(
                f" Up to {MOST_SHOWN} models are shown at once, so {{gone}} will be hidden.",
                gone=listed(gone, quote=False),
            )
        self._show(rule, "Working it out…", "muted", remark)
        self.previewing.start(
            "Judging",
            partial(_findings, study=study),
            lambda text: self._show(rule, text, "", remark),
            lambda error: self._show(rule, error.cause, "warning", remark),
        )

    def accept(self) -> None:
        if self._ready is None:
            self._accepts_when_ready = self.confirm.isEnabled()
            return
        self._state.errand.cancel()  # a change that is under way would replace this one
        self._state.commit(self._ready)
        super().accept()
