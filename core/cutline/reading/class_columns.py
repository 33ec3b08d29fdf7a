"""Which of a model's probability columns belongs to which class: `mild`, `p_mild` or `.pred_mild`."""

import re
from collections.abc import Callable, Iterator, Sequence

from cutline.errors import CutlineError
from cutline.setup.columns import ModelColumn
from cutline.text import label_key, listed

UNNAMED = "Probability model"
_SAYS_NOTHING = r"(?i)\b(p|pr|preds?|predicted|proba?|probs|probabilit(y|ies)|scores?|class|of|y|x)\b"


def _loosely(text: str) -> str:
    """R and SPSS turn "very high" into very.high or very_high."""
    return re.sub(r"[\W_]+", "_", label_key(text))


def _families(
    columns: Sequence[str], classes: Sequence[str], key: Callable[[str], str]
) -> Iterator[tuple[dict[str, str], dict[str, str]]]:
    """For each text around the class names that gives every class a column: those columns, and the others like them."""
    by_key, keys = {key(column): column for column in columns}, [key(name) for name in classes]
    if len(set(keys)) < len(keys) or not all(keys):
        return
    for text in by_key:
        for found in re.finditer(f"(?={re.escape(keys[0])})", text):
            before, after = text[: found.start()], text[found.start() + len(keys[0]) :]
            if all(before + name + after in by_key for name in keys):
                own = {name: by_key[before + known + after] for name, known in zip(classes, keys, strict=True)}
                like = {
                    other[len(before) : len(other) - len(after)]: column
                    for other, column in by_key.items()
                    if other.startswith(before) and other.endswith(after) and len(other) > len(before + after)
                }
                yield own, {name: column for name, column in like.items() if name not in keys}


def bind(columns: Sequence[str], classes: Sequence[str]) -> dict[str, str]:
    """The column of each class. One that is named like the others, for a class without cases, adds that class."""
    for key in (label_key, _loosely, str.strip):  # the last for classes such as AA and Aa
        for own, others in _families(columns, classes, key):
            if len(own) + len(others) == len(columns):
                return own | {_as_spelt(name, column): column for name, column in others.items()}
    bound = {_last_class_in(column, classes): column for column in columns}
    if len(bound) == len(columns) and bound.keys() == set(classes):
        return {name: bound[name] for name in classes}
    lacking = [name for name in classes if name not in bound]
    cause = f"no column is named for {listed(lacking)}" if lacking else "some name no class, or the same one"
    raise CutlineError(
        f"The columns {listed(columns)} cannot be matched to the classes {listed(classes)}: {cause}. "
        f'Each class needs one column with its name, such as "p_{(lacking or classes)[0]}".',
        "Or give each class its column, as --class-scores CLASS=COL,CLASS=COL,...",
        "models",
    )


def _as_spelt(key: str, column: str) -> str:
    found = re.search(re.escape(key), column, re.IGNORECASE)
    return found[0] if found else key


def _last_class_in(column: str, classes: Sequence[str]) -> str | None:
    words = f"_{_loosely(column)}_"
    ends = {name: words.rfind(f"_{_loosely(name)}_") + len(_loosely(name)) for name in classes}
    named = [name for name in classes if f"_{_loosely(name)}_" in words]
    return max(named, key=lambda name: (ends[name], len(name)), default=None)


def find_families(columns: Sequence[str], classes: Sequence[str]) -> list[tuple[str, ...]]:
    """The sets of columns that are named alike, one for each class."""
    found: dict[frozenset[str], tuple[str, ...]] = {}
    for key in (label_key, _loosely, str.strip) if classes else ():
        for own, others in _families(columns, classes, key):
            has_affix = any(key(column) != key(name) for name, column in own.items())
            are_numbered = all(name.isdigit() for name in classes)  # so `pred` beside p0 and p1 is no class "red"
            extra = [
                column
                for name, column in others.items()
                if has_affix and not any(key(c) in name for c in classes) and (name.isdigit() or not are_numbered)
            ]
            found.setdefault(frozenset(own.values()), (*own.values(), *extra))
    return [tuple(sorted(family, key=columns.index)) for family in found.values()]


def named_models(families: Sequence[Sequence[str]], taken: Sequence[str]) -> list[ModelColumn]:
    """Each model is named after the words that its columns share, as "rf" for rf_mild and rf_severe."""
    models: list[ModelColumn] = []
    for columns in families:
        words = [re.findall(r"[^\W_]+", column) for column in columns]
        shared = " ".join(word for word in words[0] if all(word in own for own in words))
        name = stem = " ".join(re.sub(_SAYS_NOTHING, "", shared).split()) or UNNAMED
        for number in range(1, len(taken) + len(families) + 2):
            if name in taken or any(model.name == name for model in models):
                name = f"{stem} (probabilities)" if number == 1 and stem in taken else f"{stem} {number + 1}"
        models.append(ModelColumn(name, class_scores=tuple(columns)))
    return models
