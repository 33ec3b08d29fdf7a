"""Setting the limit that makes a yes-or-no question of a measured value."""

from dataclasses import replace

from cutline.setup.setup import Limit
from cutline.tasks.regression.scatter import proposed_limit
from cutline.text import exact
from cutline_gui.state import State


def propose_limit(state: State) -> None:
    limit = replace(proposed_limit(state.study.source.sample.truth), sign=state.limit_sign)
    state.ask(limit)
    state.outputs.say(f"The limit of {exact(limit.value)} is only a place to start. Type your own, or drag its line.")


def drag_limit(state: State, value: float) -> None:
    whole = state.settled.parts[0]
    setup = whole.setup.asking(replace(whole.setup.limit or Limit(value), value=value))
    state.preview(replace(whole, setup=setup), needs_rebuilding=True)
