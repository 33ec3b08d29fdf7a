"""Either or both of two tests: a model that gives labels, at each part's own threshold."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from cutline.data.cohort import Model
from cutline.metrics.definition import Metric
from cutline.remembering import lazy
from cutline.setup.added import AddedModel
from cutline.setup.columns import ModelColumn
from cutline.setup.thresholds import Origin, Threshold
from cutline.statistics.sample import BinarySample
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import Array, Tally
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.model import BinaryModel
from cutline.vocabulary import joined, phrase


class PairModel(BinaryModel):
    """In a cohort it has no `cuts`, and so no predictions: a cohort stays the same while a threshold moves.

    `at` gives one that has them. They are worked out anew each time, so that the steps of undo hold none.
    """

    def __init__(self, added: AddedModel, parts: Sequence[BinaryModel], cuts: Sequence[Cut] = ()) -> None:
        vars(self).update(column=ModelColumn(added.name, predicts_labels=True), sample=parts[0].sample)
        self.added, self.parts, self.cuts = added, tuple(parts), tuple(cuts)
        self._key = added, self.parts, tuple(cut.value for cut in cuts)
        self._last: PairModel | None = None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PairModel) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def __repr__(self) -> str:
        return f"PairModel({self.name!r})"

    def at(self, cuts: Sequence[Cut]) -> "PairCut":
        model = PairModel(self.added, [cut.model for cut in cuts], cuts)
        if self._last is not None and self._last == model:
            model = self._last  # it may have counted already
        self._last = model
        # No resample sets a part's threshold again, so one that these data chose counts as chosen by hand.
        origin = Origin.DEFAULT if all(cut.is_fixed for cut in cuts) else Origin.HAND
        return PairCut(
            model=model, threshold=Threshold(1.0, origin), parts=tuple(cuts), words=cuts[0].words, unset=self
        )

    @property
    def needs_both(self) -> bool:
        return self.added.kind == "both"

    def _flags(self, known: Mapping[str, Array]) -> Array:
        first, second = (cut.model.sweep.flags(known[cut.name], cut.value) for cut in self.cuts)
        return np.asarray(first & second if self.needs_both else first | second)

    @property
    def _own_flags(self) -> Array:
        return self._flags({part.name: part.predictions for part in self.parts})

    @property
    def predictions(self) -> Array:
        return self._own_flags.astype(np.float32)

    def predictions_among(self, known: Mapping[str, Array]) -> Array:
        return self._flags(known).astype(np.float32)

    def _counting(self, positive: Array, negative: Array, mass: Array | None) -> Sweep:
        """Without sorting, so that it can follow a drag."""
        flags = self._own_flags
        sides = flags, ~flags

        def running(rows: Array) -> Array:
            cells = (rows & side for side in sides)
            return np.cumsum([0, *(np.count_nonzero(own) if mass is None else (mass * own).sum() for own in cells)])

        tp, fp = running(positive), running(negative)
        sweep, has_cases = Sweep(np.array([-1, 0], np.float32), Tally(tp, fp), -1), np.diff(tp) + np.diff(fp) > 0
        return sweep.thinned(np.flatnonzero([True, *has_cases])) if has_cases.any() else sweep

    def _counted(self) -> Sweep:
        return self._counting(self.sample.truth, ~self.sample.truth, self.sample.mass)

    @lazy
    def cases_behind(self) -> Sweep:
        sample = self.sample
        if sample.weight is None:
            return self.sweep
        return self._counting(sample.truth, sample.is_of(False), sample.frequency)

    @lazy
    def with_censored(self) -> Sweep:
        is_censored = self.sample.is_censored
        assert is_censored is not None
        return self._counting(is_censored, ~is_censored, self.sample.frequency)

    @property
    def lies_within_unit(self) -> bool:
        return False

    @property
    def nbytes(self) -> int:
        return sum(part.predictions.nbytes for part in self.parts)

    def prepare(self) -> None:
        """There is nothing to sort."""

    def _of(self, parts: Sequence[BinaryModel]) -> Self:
        cuts = [cut.kept_for(part) for cut, part in zip(self.cuts, parts, strict=False)]
        return type(self)(self.added, parts, cuts)

    def take(self, sample: BinarySample, rows: Array) -> Self:
        return self._of([part.take(sample, rows) for part in self.parts])

    def on(self, sample: BinarySample, other_horizon: str = "") -> Self:
        return self._of([part.on(sample, other_horizon) for part in self.parts])


@dataclass(frozen=True, kw_only=True)
class PairCut(Cut):
    model: PairModel
    unset: PairModel  # as its cohort has it

    @property
    def owner(self) -> PairModel:
        return self.unset

    def kept_for(self, model: Model) -> "PairCut":
        assert isinstance(model, PairModel)
        return model.at([cut.kept_for(part) for cut, part in zip(self.parts, model.parts, strict=True)])

    def as_judged_by(self, metric: Metric) -> Cut:
        return self

    @property
    def condition(self) -> str:
        word = " and " if self.model.needs_both else " or "
        return word.join(f"{cut.name} {cut.beside_the_name}" for cut in self.parts)

    @property
    def how_set(self) -> str:
        each = [joined(", ", [f"for {cut.name}", cut.how_set]) for cut in self.parts if cut.model.has_scores]
        return phrase("each part's own threshold: {each}", each=joined("; ", each)) if each else "its parts give labels"

    @lazy
    def unknown(self) -> str:
        """A range such as "<10" matters only for the cases that the other part does not settle."""
        causes = [joined(", ", [f"in {cut.name}", cut.unknown]) for cut in self.parts if cut.unknown]
        return joined(", and ", causes) if causes and self.on_unknown_side(slice(None)).any() else ""

    def on_unknown_side(self, rows: Array | slice) -> Array:
        unsure = np.array([cut.on_unknown_side(rows) for cut in self.parts])
        flags = np.array([cut.model.sweep.flags(cut.model.predictions[rows], cut.value) for cut in self.parts])
        settles = ~unsure & (flags != self.model.needs_both)
        return np.asarray(unsure.any(axis=0) & ~settles.any(axis=0))
