"""Which labels are positive and which negative, in the outcome and in a model's predicted labels."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from cutline.data.rows import NEITHER
from cutline.errors import CutlineError
from cutline.reading.labels import NEGATIVE_WORDS, POSITIVE_WORDS, conventional_positive, matching
from cutline.setup.columns import Columns
from cutline.setup.names import Names
from cutline.text import label_key, listed

POSITIVE, NEGATIVE = 1, 0


@dataclass(frozen=True)
class Classes:
    column: str
    positive: str
    negatives: tuple[str, ...]
    also_positive: tuple[str, ...] = ()
    by_limit: bool = False  # the labels are conditions, as in "≥ 50"
    by_when: str = ""  # in follow-up, the horizon in words
    names: Names = field(default_factory=Names)

    @property
    def outcome(self) -> str:
        return self.names.of(self.column)

    def shown(self, *labels: str) -> list[str]:
        if not self.by_limit:
            return [self.names.of_class(label) for label in labels]
        return [f"{label} {self.names.unit_of(self.column)}".rstrip() for label in labels]

    @property
    def definition(self) -> str:
        when = f" by {self.by_when}" if self.by_when else ""
        return f"{self.outcome} {'' if self.by_limit else '= '}{self.positives_text}{when}"

    @property
    def positives_text(self) -> str:
        return listed(self.shown(self.positive, *self.also_positive), quote=False, last="or")

    @property
    def _speaks_for_itself(self) -> bool:
        keys = [label_key(label) for label in self.shown(self.positive, *self.negatives)]
        return not any(re.fullmatch(r"-?[\d.]+|true|false|yes|no|[yntf+-]", key) for key in keys)

    @property
    def positive_name(self) -> str:
        has_a_name = self._speaks_for_itself or self._is_renamed(self.positive)
        return self._as_truth(self.positives_text) if has_a_name else "Positive"

    @property
    def negative_name(self) -> str:
        speaks, is_one = self._speaks_for_itself, len(self.negatives) == 1 and not self.by_when
        if is_one and (speaks or self._is_renamed(self.negatives[0])):
            return self._as_truth(self.shown(*self.negatives)[0])
        return f"Not {self.positives_text}" if speaks or self._is_renamed(self.positive) else "Negative"

    def _is_renamed(self, label: str) -> bool:
        return self.names.of_class(label) != label

    def _as_truth(self, label: str) -> str:
        return f"truly {label}" if self.by_limit else label

    def name(self, positive: bool) -> str:
        return self.positive_name if positive else self.negative_name

    def roles(self, labels: Sequence[str]) -> list[int]:
        positives = self.positive, *self.also_positive
        key = matching(labels, (*positives, *self.negatives))
        known = dict.fromkeys(map(key, self.negatives), NEGATIVE) | dict.fromkeys(map(key, positives), POSITIVE)
        return [known.get(key(label), NEITHER) for label in labels]


def resolve_classes(columns: Columns, known: tuple[str, ...], occurring: list[str]) -> Classes:
    """`known` are all the labels of the outcome column; `occurring` those on rows that could be analysed."""
    key = matching(known)
    subject, spelling = f'Column "{columns.truth}"', {key(label): label for label in known}
    if not known:
        raise CutlineError(f"{subject} has no values.", field="truth")
    occurring = occurring or list(known)

    def find(label: str) -> str:
        if key(label) not in spelling and len(known) > 1:
            raise CutlineError(f'{subject} has no label "{label}". Its labels are {listed(known)}.', field="positive")
        return spelling.get(key(label), label)

    negatives = tuple(dict.fromkeys(map(find, columns.negatives)))
    if columns.positive is not None:
        positive: str | None = find(columns.positive)
    elif negatives:
        words = [label for label in occurring if label_key(label) in POSITIVE_WORDS]
        positive = words[0] if len(words) == 1 and all(label_key(n) in NEGATIVE_WORDS for n in negatives) else None
    else:
        positive = conventional_positive(occurring)
    if positive is None:
        more = ""
        if len(occurring) > 2 and not negatives:
            more = ", and which are negative with --negative. For several classes give --task multiclass"
            more += "; for measured values, --task regression"
        raise CutlineError(
            f"{subject} holds {listed(occurring)}, and Cutline does not guess which is positive.",
            f"Say which with --positive{more}.",
            field="positive",
        )
    positives = tuple(dict.fromkeys([positive, *map(find, columns.also_positive)]))
    if both := [label for label in positives if label in negatives]:
        raise CutlineError(f'"{both[0]}" cannot be both positive and negative.', field="positive")
    others = tuple(label for label in occurring if label not in positives)
    if not negatives and len(others) > 1:
        raise CutlineError(
            f'Besides "{positive}", column "{columns.truth}" holds {listed(others)}, which may not all be negative.',
            "Name each negative label with --negative; rows with other labels are left out.",
            field="positive",
        )
    return Classes(columns.truth, positive, negatives or others, positives[1:])


def roles_of_predictions(name: str, labels: list[str], classes: Classes, others_allowed: bool) -> tuple[list[int], str]:
    """Whether each predicted label is a flag, and a note where that rests on convention."""
    roles = classes.roles(labels)
    if NEITHER not in roles:
        return roles, ""
    outcomes = [classes.positive, *classes.negatives]
    outcome_convention = conventional_positive(outcomes)
    if (flag := conventional_positive(labels)) and (outcome_convention or set(roles) == {NEITHER}):
        inverted = outcome_convention is not None and label_key(classes.positive) in NEGATIVE_WORDS
        roles = [int((label == flag) != inverted) for label in labels]
        meaning = classes.negatives[0] if inverted and classes.negatives else classes.positive
        is_plain = outcome_convention is not None and not inverted
        return roles, "" if is_plain else f'In "{name}", "{flag}" was read as a prediction of "{meaning}".'
    if not classes.negatives and roles.count(NEITHER) == 1 and POSITIVE in roles:
        return [max(role, NEGATIVE) for role in roles], ""
    has_both = POSITIVE in roles and NEGATIVE in roles
    if has_both and others_allowed:
        return roles, ""
    strangers = [label for label, role in zip(labels, roles, strict=True) if role == NEITHER]
    raise CutlineError(
        f'Column "{name}" predicts {listed(strangers, most=6)}, but the outcome\'s classes are {listed(outcomes)}.',
        "Name the negative labels with --negative, and rows with other predictions are left out."
        if has_both
        else "Use the same labels in both columns or, if these are scores, give the column with --score.",
        field="models",
    )
