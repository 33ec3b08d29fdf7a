"""Moving the horizon by hand."""

from contextlib import suppress
from typing import Any

from cutline.errors import CutlineError
from cutline.tasks.follow_up.times import horizon_beside
from cutline_gui.state import State

LIVE_ROWS = 200_000  # with more, only the line follows a drag, and the results follow when it is let go


def _preview(state: State, horizon: float) -> None:
    settled = state.settled
    if horizon == settled.horizon:
        state.preview(settled)
    elif settled.cohort.sample.rows > LIVE_ROWS:
        state.preview(settled.changed(horizon=settled.setup_at(horizon).horizon), needs_rebuilding=True)
    else:
        state.preview(settled.at_horizon(horizon))


def drag_horizon(state: State, horizon: float) -> None:
    shown: Any = state.study
    if horizon != shown.horizon:
        with suppress(CutlineError):  # a rule cannot be met there, so the line stays where it last could
            _preview(state, horizon)


def step_horizon(state: State, steps: int, is_held: bool) -> None:
    if state.is_dragging:
        return
    try:
        _preview(state, horizon_beside(state.settled.follow_up, state.settled.horizon, steps))
    except CutlineError as error:
        state.outputs.say(f"The horizon stays. {error.cause}")
    else:
        state.drop(is_held)
