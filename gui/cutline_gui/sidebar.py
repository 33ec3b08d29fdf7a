"""The models and the active one's threshold, beside every page."""

from dataclasses import replace

from PySide6.QtCore import QEvent, QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit, QListWidget, QListWidgetItem, QSizePolicy

from cutline.analysis.analysis import Analysis
from cutline.analysis.cuts import LINK_NAMES
from cutline.analysis.results import estimate
from cutline.analysis.wording import value_text
from cutline.errors import CutlineError
from cutline.metrics.catalogue import METRICS
from cutline.setup import Origin, Threshold
from cutline.text import typed_number
from cutline_gui import theme
from cutline_gui.pages.page import looks_of
from cutline_gui.state import State
from cutline_gui.widgets.basics import (
    STRETCH,
    Choice,
    ElidedLabel,
    breakable,
    caption,
    column,
    holder,
    label,
    named,
    row,
    tooltip,
)

WIDTH, TEXT_WIDTH = 216, 132


class ThresholdField(QLineEdit):
    """Up and Down step through the observed scores; Ctrl+Z is the window's unless the user is typing."""

    def __init__(self, state: State) -> None:
        super().__init__()
        self.setObjectName("threshold")
        self._state = state
        self.setAccessibleName("Threshold")
        self.setFont(theme.font(1.25, bold=True))
        self.setToolTip(tooltip("Type a threshold and press Enter. Up and Down step to the next observed score."))

    def event(self, event: QEvent) -> bool:
        is_override = event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)
        keys = QKeySequence.StandardKey
        if is_override and not self.isModified() and (event.matches(keys.Undo) or event.matches(keys.Redo)):  # type: ignore[attr-defined]
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.setModified(False)
            higher = 1 if event.key() == Qt.Key.Key_Up else -1
            self._state.step(higher * self._state.analysis.active.model.sweep.sign, event.isAutoRepeat())
        elif event.key() == Qt.Key.Key_Escape:
            self.setModified(False)
            self._state.changed.emit()
        else:
            super().keyPressEvent(event)


class Sidebar(QFrame):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._names: list[str] = []
        self._listed: object = None
        self._drawn: Analysis | None = None
        self.setProperty("role", "card")
        self.setFixedWidth(WIDTH)
        self.models = named(QListWidget(), "models", "Models. Space shows or hides one; the selected one is active.")
        self.models.setFrameShape(QFrame.Shape.NoFrame)
        self.models.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.models.setWordWrap(True)
        self.models.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.models.setIconSize(QSize(14, 14))
        self.models.setSpacing(1)
        self.models.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.models.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.models.currentRowChanged.connect(self._selected)
        self.models.itemChanged.connect(self._ticked)

        self.rule = ElidedLabel()
        self.sign = label(scale=1.25, bold=True)
        self.field = ThresholdField(state)
        self.field.editingFinished.connect(self._typed)
        self.problem = label(role="warning", wrap=True)
        self.problem.setObjectName("threshold_problem")
        self.origin = label(role="muted", scale=0.92, wrap=True)
        self.origin.setObjectName("threshold_origin")
        self.origin.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.origin.setMinimumHeight(2 * self.origin.fontMetrics().lineSpacing())
        self.in_advance = named(QCheckBox("It was set in advance"), "in_advance")
        self.in_advance.setToolTip(tooltip("Tick this only if the value was fixed before anyone looked at these data."))
        self.in_advance.clicked.connect(self._declare)
        self.risks = named(QCheckBox("Scores are risks"), "risks")
        self.risks.setToolTip(
            tooltip("Scores within 0 to 1 are taken as probabilities. Untick this for a concentration or the like.")
        )
        self.risks.clicked.connect(self._set_risks)
        self.link = Choice("link", "Other models' thresholds")
        self.link.on_choice(lambda link: state.change(lambda analysis: analysis.with_link(link)))
        self._linking = holder(column(caption("Other models' thresholds", self.link), self.link, spacing=3))
        self._entry = holder(row(self.sign, self.field, stretch=[0, 1]))
        threshold = column(
            self.rule, self._entry, self.problem, self.origin, self._linking, self.risks, self.in_advance, spacing=5
        )
        headings = label("Models", bold=True), label("Threshold", bold=True)
        self.setLayout(column(headings[0], self.models, headings[1], threshold, STRETCH, margin=10, stretch=[0, 100]))

    def draw(self, analysis: Analysis) -> None:
        cut = analysis.active
        self._draw_models(analysis)
        if analysis is not self._drawn:
            self.field.setModified(False)  # what was half typed was meant for another threshold
        self._drawn = analysis
        if not self.field.isModified():
            self.problem.hide()
            if self.field.text() != cut.text:
                self.field.setText(cut.text)
                self.field.setCursorPosition(0)
        scored = cut.model.has_scores
        name = cut.model.name if len(cut.model.name) <= 18 else "its score"
        self.rule.setText(f"Flag when {name} is" if scored else cut.model.name)
        self.sign.setText(cut.sign)
        self._entry.setVisible(scored)
        grade = f"That is, {cut.sign} {cut.grade}. " if cut.grade else ""
        how = f"{grade}{cut.how_set[0].upper()}{cut.how_set[1:]}."
        self.origin.setText(breakable(how) if scored else "It gives labels, so it has no threshold.")
        self.in_advance.setVisible(bool(cut.threshold.typed))
        self.in_advance.setChecked(cut.threshold.origin is Origin.ADVANCE)
        self.risks.setVisible(cut.model.lies_within_unit)
        self.risks.setChecked(cut.model.is_risk)
        self._linking.setVisible(len(analysis.models) > 1)
        self.link.offer({link: name.capitalize() for link, name in LINK_NAMES.items()}, analysis.link)

    def _draw_models(self, analysis: Analysis) -> None:
        looks = looks_of(analysis)
        with QSignalBlocker(self.models):
            if (listed := (analysis.cohort, theme.colors())) != self._listed:
                self._listed, self._names = listed, list(looks)
                while self.models.count() > len(looks):
                    self.models.takeItem(0)
                while self.models.count() < len(looks):
                    self.models.addItem(QListWidgetItem())
                for at, (name, look) in enumerate(looks.items()):
                    item = self.models.item(at)
                    item.setText(text := f"{breakable(name)}\n{self._summary(analysis, name)}")
                    room = QRect(0, 0, TEXT_WIDTH, 0)
                    item.setSizeHint(
                        QSize(0, self.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text).height() + 2)
                    )
                    item.setIcon(look.icon())
                    item.setToolTip(tooltip(name))
                    item.setCheckState(Qt.CheckState.Checked)
                self.models.setMaximumHeight(sum(self.models.sizeHintForRow(at) + 2 for at in range(len(looks))) + 6)
            for at, name in enumerate(self._names):
                self.models.item(at).setCheckState(
                    Qt.CheckState.Checked if name in analysis.models else Qt.CheckState.Unchecked
                )
            # The keyboard must be able to rest on a hidden model, to tick it again.
            active = self._names.index(analysis.active.model.name)
            on_hidden = self.models.hasFocus() and self._names[self.models.currentRow()] not in analysis.models
            if not on_hidden:
                self.models.setCurrentRow(active)
            self.models.item(active).setSelected(True)

    def _summary(self, analysis: Analysis, name: str) -> str:
        if name not in analysis.models:
            return "hidden"
        cut, auc = analysis.cuts[name], METRICS["roc_auc"]
        return (
            f"AUC {value_text(auc, estimate(cut, auc, analysis.setup.method), 0)}" if cut.model.has_scores else "labels"
        )

    def _selected(self, at: int) -> None:
        if at >= 0:
            self._state.activate(self._names[at])

    def _ticked(self, item: QListWidgetItem) -> None:
        analysis = self._state.analysis
        hidden = analysis.setup.hidden ^ {self._names[self.models.row(item)]}
        if len(hidden) < len(self._names):
            self._state.rebuild(analysis.setup_showing(hidden))
        else:
            self.draw(analysis)  # the last model stays

    def _typed(self) -> None:
        if not self.field.isModified():
            return
        cut, text = self._state.analysis.active, self.field.text().strip()
        try:
            value = typed_number(text)
        except CutlineError as error:
            self.problem.setText(breakable(f"{error.cause} The threshold is still {cut.text}."))
            self.problem.show()
            return
        self.field.setModified(False)
        # A value typed after exploring by hand is not known to have been set in advance.
        origin = Origin.HAND if cut.is_by_hand else Origin.ADVANCE
        self._state.change(lambda analysis: analysis.with_threshold(cut.model.name, Threshold(value, origin, text)))

    def _declare(self, in_advance: bool) -> None:
        cut = self._state.analysis.active
        declared = replace(cut.threshold, origin=Origin.ADVANCE if in_advance else Origin.HAND)
        self._state.change(lambda analysis: analysis.with_threshold(cut.model.name, declared))

    def _set_risks(self, are_risks: bool) -> None:
        analysis = self._state.analysis
        columns = analysis.setup.columns.with_model(analysis.active.model.name, not_risk=not are_risks)
        self._state.rebuild(analysis.setup_with(columns))
