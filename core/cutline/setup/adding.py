"""Adding, editing and renaming one added model."""

from dataclasses import replace
from typing import Any

from cutline.metrics.goals import Rule
from cutline.setup.added import AddedModel
from cutline.setup.setup import MOST_SHOWN, Setup


def with_one_added(setup: Setup, new: AddedModel, old: AddedModel | None = None) -> Setup:
    """In place of `old`. A goal carries over to a fitted model; other choices only where just the name changes.

    A new fitted model takes on the goal that its parts share.
    """
    if old is None:
        grown = setup.with_added([*setup.added, new])
        if new.is_fitted and (rule := setup.goal_of(new.parts)):
            return replace(grown, thresholds={**grown.thresholds, new.name: rule})
        return grown

    def now(name: str) -> str:
        return new.name if name == old.name else name

    def carried(choices: Any) -> dict[str, Any]:
        is_same = replace(old, title="") == replace(new, title="")
        return {
            now(name): own
            for name, own in choices.items()
            if is_same or name != old.name or (isinstance(own, Rule) and new.is_fitted)
        }

    return replace(
        setup,
        added=tuple(new if own == old else own for own in setup.added),
        thresholds=carried(setup.thresholds),
        zones=carried(setup.zones),
        bands=carried(setup.bands),
        leader=setup.leader and now(setup.leader),
        reference=setup.reference and now(setup.reference),
        hidden=frozenset(map(now, setup.hidden)),
        colours=tuple(map(now, setup.colours)),
    )


def making_room(setup: Setup, new: AddedModel) -> frozenset[str]:
    """The models to hide so that this one is shown: its parts and the reference go last."""
    hidden = setup.hidden - {new.name}
    others = [name for name in reversed(setup.model_names) if name not in hidden and name != new.name]
    others.sort(key=lambda name: (name == setup.reference, name in new.parts))
    return hidden.union(others[: max(len(others) + 1 - MOST_SHOWN, 0)])
