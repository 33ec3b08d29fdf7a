"""Moving a threshold by hand."""

from typing import Any

from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.study import BinaryStudy
from cutline_gui.state import State


def _cut(study: BinaryStudy, name: str, second: bool) -> Cut | None:
    return study.second_cut(name) if second else study.cuts[name]


def drag(state: State, name: str, index: int, second: bool = False) -> None:
    """Preview a model's threshold, or its second one, at an index of its sweep."""
    shown: Any = state.study
    if state.is_dragging and shown.active.name == name and (now := _cut(shown, name, second)) and now.index == index:
        return
    before, cut = state.settled, _cut(state.settled, name, second)
    stays = cut is not None and index == cut.index  # one that has not moved keeps its value and its origin
    state.preview(before.viewed(active=name) if stays else before.moved_to(name, index, second))


def step(state: State, steps: int, is_held: bool = False, second: bool = False) -> None:
    """Flag this many more observed scores of the active model."""
    cut = _cut(state.settled, state.settled.active.name, second)
    if cut and cut.model.has_scores and not state.is_dragging:
        sweep = cut.model.sweep
        drag(state, cut.name, min(max(cut.index + steps, sweep.first), sweep.tally.last), second)
        state.drop(is_held)


def step_value(state: State, direction: int, is_held: bool, second: bool = False) -> None:
    """To the next higher observed score, or with -1 the next lower."""
    step(state, direction * state.settled.active.model.sweep.sign, is_held, second)
