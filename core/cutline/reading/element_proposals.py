"""Which elements of a table's lists are probably predictions."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from cutline.reading.elements import add_up_to_one, element_of
from cutline.text import label_key

if TYPE_CHECKING:
    from cutline.reading.proposals import Profile

_INPUTS = frozenset({"x", "feature", "features", "embedding", "embeddings", "emb", "input", "inputs"})
_PLACES = ({"0": 0, "1": 1}, {"false": 0, "true": 1})  # only with these is a class's place in a list beyond doubt


def _by_list(columns: "Sequence[Profile]") -> "dict[str, list[Profile]]":
    lists: dict[str, list[Profile]] = {}
    for column in columns:
        if found := element_of(column.header):
            lists.setdefault(column.name.replace(f"[{found[2]}]", ""), []).append(column)
    return lists


def without_inputs(columns: "Sequence[Profile]") -> "list[Profile]":
    """Beside a list of probabilities, the other lists are its raw scores or the model's inputs."""
    lists = _by_list(columns).values()
    likely = [own for own in lists if len(own) > 1 and add_up_to_one([column.values for column in own])]
    likely = likely or [own for own in lists if not own[0].words & _INPUTS]
    unlikely = {column for own in lists if own not in likely for column in own}
    return [column for column in columns if column not in unlikely]


def for_the_positive(columns: "Sequence[Profile]", truth: "Profile", positive: str) -> "list[Profile]":
    """Of a list of two, the positive class's element, where the classes' codes tell it."""
    columns = without_inputs(columns)
    place = next((own.get(label_key(positive)) for own in _PLACES if own.keys() == truth.labels.keys()), None)
    others = {own[1 - place] for own in _by_list(columns).values() if len(own) == 2 and place is not None}
    return [column for column in columns if column not in others]
