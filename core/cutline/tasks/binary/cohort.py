"""The cases and models of a yes-or-no question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np

from cutline.data.cohort import Cohort
from cutline.data.rows import MISSING, NEITHER, KeptRows, RowFilter, label_totals
from cutline.data.unlabelled import Unlabelled
from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.questions import Answer, Ruling
from cutline.reading.dataset import Dataset
from cutline.reading.labels import matching
from cutline.remembering import lazy
from cutline.setup.columns import Columns, ModelColumn
from cutline.setup.names import refuse_namesakes
from cutline.statistics.decimals import widened
from cutline.statistics.sample import BinarySample, Pair
from cutline.statistics.tally import Array
from cutline.tasks.binary.classes import NEGATIVE, POSITIVE, Classes, resolve_classes, roles_of_predictions
from cutline.tasks.binary.data_notes import (
    balance_notes,
    new_data_doubts,
    range_notes,
    reweighed_apart_note,
    reweighing_note,
)
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.binary.pairs import PairModel
from cutline.tasks.binary.verification import bias_text, find_gap
from cutline.text import percent
from cutline.vocabulary import either, joined, phrase

SMALL_CLASS = 10
NEITHER_CLASS = "neither positive nor negative"


@dataclass(frozen=True, eq=False)
class BinaryCohort(Cohort):
    sample: BinarySample
    models: dict[str, BinaryModel]
    classes: Classes
    made_from: "BinaryCohort | None" = None  # with the same rows, and other weights or added models
    hidden_parts: dict[str, BinaryModel] = field(default_factory=dict)  # not shown, but a shown model is made of them
    reweighed_to: float | None = None  # the prevalence of its rows, with those across a split
    is_new: bool = False  # it is judged against a first set
    last_added: dict[Any, Any] = field(default_factory=dict, init=False)  # what `with_added` made of it
    _last_made: dict[float, Any] = field(default_factory=dict, init=False)

    @property
    def as_read(self) -> "BinaryCohort":
        return self.made_from or self

    def take(self, rows: Array) -> Self:
        taken = super().take(rows)
        parts = {name: model.take(taken.sample, rows) for name, model in self.hidden_parts.items()}
        return replace(taken, made_from=None, hidden_parts=parts, reweighed_to=None)

    def part(self, name: str) -> BinaryModel:
        """Of an added model, whether it is shown or not."""
        return self.models.get(name) or self.hidden_parts[name]

    @lazy
    def single_models(self) -> dict[str, BinaryModel]:
        """Those whose thresholds count: the shown ones that are no pairs, and the hidden parts of pairs."""
        shown = {name: model for name, model in self.models.items() if not isinstance(model, PairModel)}
        parts = (part for model in self.models.values() if isinstance(model, PairModel) for part in model.parts)
        return shown | {part.name: part for part in parts if part.name not in shown}

    def added_to(self, cases: Unlabelled) -> Unlabelled:
        from cutline.tasks.binary.adding import predicted_for

        return predicted_for(self, cases)

    def with_added_of(self, first: Cohort) -> Self:
        from cutline.tasks.binary.adding import carried_over

        assert isinstance(first, BinaryCohort)
        return replace(carried_over(first, self), is_new=True)

    @property
    def class_labels(self) -> tuple[str, ...]:
        return self.classes.positive, *self.classes.also_positive, *self.classes.negatives

    def named(self, columns: Sequence[ModelColumn]) -> Self:
        classes = replace(self.classes, names=self.rows.names)
        if classes.names.classes:
            refuse_namesakes(classes.shown(*self.class_labels))
            refuse_namesakes([classes.positive_name, classes.negative_name])
        return replace(super().named(columns), classes=classes)

    def remade(self, key: float, make: Callable[[], Self]) -> Self:
        """The last one is kept, so that another edit does not make it again."""
        if (found := self._last_made.get(key)) is None:
            found = replace(make(), made_from=self)
            self._last_made.clear()
            self._last_made[key] = found
        return found

    def reweighed(self, prevalence: float, other_side: Callable[[], Pair]) -> "BinaryCohort":
        """`other_side` gives the totals across a split. Both sides were sampled alike, and so get the same factors."""

        def make() -> BinaryCohort:
            others = other_side()
            if not np.add(self.sample.totals, others).all():
                raise CutlineError(phrase("Weighting to a prevalence takes both positive and negative cases."))
            sample = self.sample.reweighed(prevalence, others)
            models = {name: own.on(sample) for name, own in self.models.items()}
            return replace(self, sample=sample, models=models, reweighed_to=prevalence)

        return self.remade(prevalence, make)

    @property
    def shares_its_factors(self) -> bool:
        """It was reweighed together with the other side of a split, so its own prevalence is an estimate."""
        return self.reweighed_to is not None and not self.sample.is_reweighed

    @property
    def statement(self) -> str:
        return phrase(
            f"Positive: {{definition}}; that is {self._share(' cases')}{{side}}{self.weighting}",
            definition=self.classes.definition,
            side=self.rows.side,
        )

    @property
    def weighting(self) -> str:
        if not (self.rows.weight or self.reweighed_to):
            return ""
        return (
            f"; weighted to {percent(self.sample.prevalence)}, with an effective size of {self.sample.effective_n:,.0f}"
        )

    def _share(self, noun: str = "") -> str:
        sample = self.sample
        share = f" ({percent(sample.prevalence)})" if sample.weight is None else ""
        return f"{sample.positives:,} of {sample.n:,}{noun}{share}"

    @property
    def context(self) -> dict[str, str]:
        return {"Positive": self.classes.definition} | self.rows.context

    def job(self, verb_ending: str) -> str:
        truth, positive = self.classes.outcome, self.classes.positives_text
        return joined(" ", [phrase(f"find{verb_ending} the cases"), f'where "{truth}" is {positive}: {self._share()}'])

    @property
    def sizes(self) -> dict[str, int]:
        return {phrase("Cases"): self.sample.n, either(test="Affected", model="Positives"): self.sample.positives}

    @property
    def strata(self) -> dict[str, Array]:
        return {self.classes.name(positive): self.sample.is_of(positive) for positive in (True, False)}

    @property
    def why_small(self) -> str:
        is_small = min(self.sample.positives, self.sample.negatives) < SMALL_CLASS
        return f"fewer than {SMALL_CLASS} positives or negatives" if is_small else ""

    def notes(self) -> list[Note]:
        notes = balance_notes(self.sample) + range_notes(self.models.values())
        if self.reweighed_to and not self.is_new:
            notes.append(reweighing_note(self.sample, self.reweighed_to))
        elif self.reweighed_to and self.rows.split is None:
            notes.append(reweighed_apart_note(self.reweighed_to))
        return [*notes, *self.rows.notes_for(self.sample)]

    def doubts_about(self, new: Self) -> list[Note]:
        return new_data_doubts(self.single_models, new.single_models)

    def predictions_in(self, rows: RowFilter, columns: Columns, model: ModelColumn) -> Array:
        return scores_of(rows.dataset, columns, model, self.classes, rows)

    def settled(self, columns: Columns) -> Columns:
        return replace(columns, positive=self.classes.positive, negatives=self.classes.negatives)

    @lazy
    def baseline(self) -> BinaryModel:
        """The model that always answers the commoner class."""
        answer = self.sample.prevalence > 0.5
        column = ModelColumn(f"Always {self.classes.name(answer)}", predicts_labels=True)
        return BinaryModel(column, self.sample, np.broadcast_to(np.float32(answer), self.sample.truth.shape))


def binary_cohort(rows: RowFilter, columns: Columns, shown: list[ModelColumn], previous: Cohort | None) -> BinaryCohort:
    """Models of `previous` are used again where their rows are the same, so that nothing is sorted twice."""
    dataset = rows.dataset
    outcome = dataset.labels[columns.truth]
    classes = resolve_classes(columns, outcome.names, occurring_labels(rows))
    counts_as_negative = Answer(Ruling.MISSING_IS_NEGATIVE, columns.truth) in columns.answers
    if gap := find_gap(dataset, columns, rows.in_filter):
        gap = gap._replace(model=rows.names.of(gap.model))
        rows.notes.insert(0, Note(bias_text(gap, columns.truth, counts_as_negative), warns=True, is_bias=True))
    elif counts_as_negative:
        rows.notes.append(Note(phrase('Cases for which "{truth}" is missing count as negative.', truth=columns.truth)))
    if_missing = NEGATIVE if counts_as_negative else MISSING
    roles = rows.remove_by_label(columns.truth, outcome, classes.roles(outcome.names), NEITHER_CLASS, if_missing)
    rows.remove_uncounted()
    scores = {model: scores_of(dataset, columns, model, classes, rows) for model in shown}
    rows.price_by(columns.amount, roles == POSITIVE)
    kept = rows.finish()
    if (
        type(previous) is BinaryCohort
        and previous.classes == replace(classes, names=previous.classes.names)
        and previous.rows.are_those_of(kept)
    ):
        sample, known = previous.sample, {model.column.as_read: model for model in previous.models.values()}
    else:
        plain = kept.sample(roles == POSITIVE)
        sample, known = plain.with_outcome(plain.truth), {}
    models = {model.name: known.get(model) or model_of(model, sample, scores[model], kept) for model in shown}
    return BinaryCohort(kept, sample, models, classes)


def occurring_labels(rows: RowFilter) -> list[str]:
    """A stray label on rows that are left out anyway, or are outside the filter, is no third class."""
    names = rows.dataset.labels[rows.dataset.request.truth].names
    return list(names if len(names) <= 2 else label_totals(rows.dataset, rows.in_filter))


def model_of(column: ModelColumn, sample: BinarySample, scores: Array, kept: KeptRows) -> BinaryModel:
    """`scores` has an entry for every row of the dataset, so that no choice of rows changes whether they are risks."""
    beyond_unit = kept.kept is not None and bool(np.fmin.reduce(scores) < 0 or np.fmax.reduce(scores) > 1)
    rulings = {answer.ruling for answer in kept.dataset.request.answers if answer.column == column.name}
    return BinaryModel(
        column,
        sample,
        kept.of_kept(scores),
        beyond_unit=beyond_unit,
        bounds=kept.bounds_of(column.name),
        is_converted=bool(rulings & {Ruling.PERCENT, Ruling.SURVIVAL, Ruling.SCORE_FOR}),
    )


def scores_of(dataset: Dataset, columns: Columns, model: ModelColumn, classes: Classes, rows: RowFilter) -> Array:
    if model.predicts_labels:
        return _flags(dataset, columns, model.name, classes, rows).astype(np.float32)
    if model.grades:
        labels = dataset.labels[model.name]
        key = matching(labels.names)
        order = [key(grade) for grade in model.grades]
        roles = [order.index(known) + 1 if known in order else NEITHER for known in labels.keys]
        grades = rows.remove_by_label(model.name, labels, roles, "not one of the ordered grades")
        return grades.astype(float)
    remedy = f"For predicted classes use --predicted; for grades, give --grades {model.name}=LOWEST,...,HIGHEST."
    scores = rows.numbers(model.name, remedy)
    if (beside := columns.labels_beside(model)) is None:
        return scores
    if len(rows.labels_in_use(dataset.labels[beside])) > 2:
        cause = f'"{beside}" has more than two labels, so a confidence in one does not tell the risk of another.'
        raise CutlineError(cause, field="models")
    whole = 100 if np.fmax.reduce(scores) > 1 else 1
    if np.fmin.reduce(scores) < 0 or np.fmax.reduce(scores) > whole:
        raise CutlineError(f'"{model.name}" is no confidence: it does not lie within 0 to 1.', field="models")
    rows.notes.append(
        Note(f'"{model.name}" is the confidence in "{beside}", and was turned into the risk of a positive.')
    )
    confidence = widened(scores) / whole
    is_flagged = _flags(dataset, columns, beside, classes, rows) == POSITIVE
    return np.asarray(np.where(is_flagged, confidence, 1 - confidence).round(15))


def _flags(dataset: Dataset, columns: Columns, name: str, classes: Classes, rows: RowFilter) -> Array:
    """The role of each row's predicted label."""
    labels = dataset.labels[name]
    used = rows.labels_in_use(labels)
    found, note = roles_of_predictions(name, [labels.names[code] for code in used], classes, bool(columns.negatives))
    if note:
        rows.notes.append(Note(note))
    role_of = dict(zip(used, found, strict=True))
    roles = [role_of.get(code, NEITHER) for code in range(len(labels.names))]
    return rows.remove_by_label(name, labels, roles, NEITHER_CLASS)
