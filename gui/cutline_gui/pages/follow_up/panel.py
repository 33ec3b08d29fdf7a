"""The sidebar's question in follow-up: by when?"""

from functools import partial

from PySide6.QtWidgets import QWidget

from cutline.errors import CutlineError
from cutline.progress import unwatched
from cutline.study.study import Study
from cutline.tasks.follow_up.study import FollowUpStudy
from cutline.text import exact, typed_number
from cutline_gui.pages.follow_up.horizon import step_horizon
from cutline_gui.state import State
from cutline_gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    breakable,
    button,
    column,
    holder,
    label,
    named,
    row,
    tooltip,
)
from cutline_gui.widgets.fields import NumberField


def _moved(study: FollowUpStudy, typed: str) -> FollowUpStudy:
    moved = study.at_horizon(typed_number(typed))
    moved.work_ahead(unwatched)
    return moved


class HorizonPanel(QWidget):
    def __init__(self, state: State) -> None:
        super().__init__()
        self._state = state
        self._drawn: object = None
        self.horizon = NumberField("horizon", "Horizon: the time by which the event counts")
        self.horizon.setToolTip(tooltip("The horizon. Type it and press Enter, or drag its line on a plot along time."))
        self.horizon.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * 7) + 16)
        self.horizon.entered.connect(self._typed)
        self.horizon.stepped.connect(partial(step_horizon, state))
        self.horizon.reverted.connect(state.changed)
        self.unit = named(ElidedLabel(), "horizon_unit")
        self.problem = named(label(role="warning", wrap=True), "horizon_problem")
        self.mismatch = named(label(role="muted", scale=0.9, wrap=True), "other_horizon")
        self.back = button("", self._go_back, "link", "back_to_horizon")
        adopt = button("The risks are for this horizon", self._adopt, "link", "adopt_horizon")
        self._other = holder(column(self.mismatch, row(self.back, STRETCH), row(adopt, STRETCH), spacing=0))
        question = row(label("Event by"), self.horizon, self.unit, spacing=6, stretch=[0, 0, 1])
        self.setLayout(column(label("Question", bold=True), question, self.problem, self._other, spacing=4))

    @staticmethod
    def applies(study: Study) -> bool:
        return isinstance(study, FollowUpStudy)

    def draw(self, study: FollowUpStudy) -> None:
        timing, own = study.cohort.timing, study.cohort.as_read.horizon
        self.horizon.show_text(exact(study.horizon))
        self.unit.setText(timing.unit_name or f"({timing.time})")
        self._other.setVisible(study.horizon != own and any(model.is_risk for model in study.models.values()))
        self.mismatch.setText(breakable(f"The risks are for {timing.moment(own)}, so calibration is not shown."))
        self.back.setText(f"Back to {timing.moment(own) if timing.unit_name else exact(own)}")
        if study.setup is not self._drawn:
            self.problem.hide()
        self._drawn = study.setup

    def _typed(self, text: str) -> None:
        if text:
            self._state.change_slowly(partial(_moved, typed=text), self._refuse)
        else:
            self._state.changed.emit()

    def _refuse(self, error: CutlineError) -> None:
        self._state.changed.emit()
        self.problem.setText(breakable(error.cause))
        self.problem.show()

    def _go_back(self) -> None:
        self.horizon.setFocus()  # the link is about to go
        self._typed(exact(self._state.settled.cohort.as_read.horizon))

    def _adopt(self) -> None:
        self.horizon.setFocus()
        self._state.rebuild(self._state.settled.setup_with_risks_for_horizon())
