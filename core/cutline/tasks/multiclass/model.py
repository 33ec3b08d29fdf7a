"""One model's predicted classes, and its answers for each class against the rest."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from cutline.data.cohort import Model
from cutline.inference.result import Reason, Result
from cutline.inference.subjects import Subject
from cutline.metrics.definition import Metric
from cutline.remembering import lazy
from cutline.setup.columns import ModelColumn
from cutline.statistics.confusion import ClassAgainstTheRest, Confusion, Margins
from cutline.statistics.ranking import Area, Ranking, roc_area
from cutline.statistics.sample import Sample
from cutline.statistics.sweep import Sweep
from cutline.statistics.tally import Array, Matrix
from cutline.tasks.binary.cuts import LACKING
from cutline.tasks.binary.model import BinaryModel

NEEDS = {
    "scores": LACKING["scores"],
    "risks": Reason("this needs a probability for each class"),
    "order": Reason("this needs the classes to be put in order"),
}
CELLS_WORTH_KEEPING = 20_000_000


@dataclass(frozen=True, eq=False)
class MulticlassModel(Model):
    """Its predictions are the number of each row's predicted class."""

    classes: tuple[str, ...]
    is_ordered: bool = False
    class_scores: tuple[Array | None, ...] = ()  # None for a class that only another model knows
    gives_risks: bool = False  # the class scores are probabilities

    @property
    def has_scores(self) -> bool:
        return bool(self.class_scores)

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in (self.predictions, *self.class_scores) if array is not None)

    def lacks(self, metric: Metric) -> Reason | None:
        has = {"scores": self.has_scores, "risks": self.gives_risks, "order": self.is_ordered}
        return None if metric.requires is None or has[metric.requires] else NEEDS[metric.requires]

    @lazy
    def confusion(self) -> Confusion:
        return Confusion(self.sample, self.predictions, len(self.classes))

    @property
    def margins(self) -> Margins:
        return self.confusion.margins

    def prepare(self) -> None:
        _ = self.margins

    @lazy
    def each_class(self) -> list["OneClass"]:
        return [OneClass(self, number) for number in range(len(self.classes))]

    @property
    def class_areas(self) -> list[Area]:
        """For the classes that occur."""
        return [own.roc_area for own, cases in zip(self.each_class, self.margins.true, strict=True) if cases]

    def take(self, sample: Sample, rows: Array) -> Self:
        scores = tuple(None if own is None else own[rows] for own in self.class_scores)
        return replace(super().take(sample, rows), class_scores=scores)

    def against_the_rest(self, number: int) -> BinaryModel:
        """By its score for that class if it has one, or else by its answers."""
        sample = self.sample.of_class(number)
        if (scores := self.each_class[number].scores) is not None:
            return BinaryModel(
                ModelColumn(self.name, not_risk=self.column.not_risk or not self.gives_risks), sample, scores
            )
        answers = (self.predictions == number).astype(np.float32)
        return BinaryModel(ModelColumn(self.name, predicts_labels=True), sample, answers)


@dataclass(frozen=True, eq=False)
class OneClass(Subject):
    """The metrics of a yes-or-no question judge it: by the model's answers, and the ROC area by its score."""

    whole: MulticlassModel
    number: int

    @property
    def name(self) -> str:
        return self.whole.name

    @property
    def sample(self) -> Sample:
        return self.whole.sample

    @property
    def model(self) -> Self:
        return self

    @property
    def owner(self) -> MulticlassModel:
        return self.whole

    def kept_for(self, model: MulticlassModel) -> "OneClass":
        return model.each_class[self.number]

    @property
    def scores(self) -> Array | None:
        return self.whole.class_scores[self.number] if self.whole.has_scores else None

    @property
    def table(self) -> ClassAgainstTheRest:
        return ClassAgainstTheRest(self.whole.confusion, self.number)

    @property
    def known_matrix(self) -> Matrix:
        return self.table.matrix

    def blank(self, metric: Metric) -> Result:
        return Result(self.name, metric.key, of_class=self.whole.classes[self.number])

    def lacks(self, metric: Metric) -> Reason | None:
        return NEEDS["scores"] if metric.requires and self.scores is None else None

    @lazy
    def _corners(self) -> Sweep:
        assert self.scores is not None
        return Sweep.of(self.sample.of_class(self.number).truth, self.scores, self.sample.mass).corners

    @lazy
    def roc_area(self) -> Area:
        assert self.scores is not None
        keeps_rows = self.sample.rows * len(self.whole.classes) <= CELLS_WORTH_KEEPING
        return roc_area(Ranking(self.sample.of_class(self.number), self.scores, lambda: self._corners, keeps_rows))
