"""The rows behind a cell of the matrix of classes."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from cutline.data.listing import CaseColumn, CaseField, label_field, number_field
from cutline.statistics.class_scores import score_of_class
from cutline.statistics.tally import Array
from cutline.study.cases import Selection
from cutline.tasks.multiclass.model import MulticlassModel


@dataclass(frozen=True)
class ClassCases(Selection):
    """What is None does not narrow the rows. `predicted`, and a None in `right`, mean the active model."""

    true: str | None = None
    predicted: str | None = None
    right: tuple[tuple[str | None, bool], ...] = ()

    def fitted_to(self, study: Any) -> "ClassCases":
        has_classes = {self.true, self.predicted} <= {None, *study.cohort.classes}
        return self if has_classes and all(name in (None, *study.subjects) for name, _ in self.right) else ClassCases()

    def usual(self, study: Any) -> list["ClassCases"]:
        wrong_or_right = (ClassCases(right=((None, right),)) for right in (False, True))
        return [ClassCases(), *wrong_or_right, *map(ClassCases, study.cohort.classes)]

    def describe(self, study: Any) -> str:
        narrowed = ("truly", self.true), ("predicted as", self.predicted)
        parts = [f"{words} {name}" for words, name in narrowed if name is not None]
        parts += [f"{name or 'predicted'} {'right' if right else 'wrong'}" for name, right in self.right]
        text = ", ".join(parts) or study.words("all cases")
        return text if self.right and self.right[0][0] else text[0].upper() + text[1:]

    def judge(self, study: Any) -> Any:
        return next((study.subjects[name] for name, right in self.right if name and not right), study.active)

    def rows(self, study: Any) -> Array:
        chosen, truth, judge = super().rows(study), study.cohort.sample.truth, self.judge(study)
        for classes, name in ((truth, self.true), (judge.predictions, self.predicted)):
            if name is not None:
                chosen &= classes == judge.classes.index(name)
        for name, right in self.right:
            chosen &= ((study.subjects[name] if name else judge).predictions == truth) == right
        return chosen

    def about(self, study: Any) -> str:
        return f"Result says whether {self.judge(study).name} is right"

    def result_field(self, subject: MulticlassModel, names_it: bool) -> CaseField:
        def is_right(rows: Array) -> Array:
            return np.asarray(subject.predictions[rows] == subject.sample.truth[rows]).view(np.int8)

        return label_field(f"Result of {subject.name}" if names_it else "Result", is_right, ("Wrong", "Right"))

    def prediction_fields(self, study: Any) -> dict[CaseColumn, CaseField]:
        judge, models = self.judge(study), study.subjects.items()
        fields = {CaseColumn("score", key): label_field(key, own.predictions.take, own.classes) for key, own in models}
        if not judge.has_scores:
            return fields
        what = "Probability" if judge.gives_risks else "Score"
        for whose, classes in (("answer", judge.predictions), ("truth", judge.sample.truth)):
            fields[CaseColumn("chance", whose)] = number_field(f"{what}: {whose}", partial(_chances, judge, classes))
        return fields

    def usual_order(self, study: Any) -> str:
        return "Most confident mistakes first" if study.active.has_scores else "Mistakes first"

    def rank(self, study: Any, rows: Array) -> Array:
        """Without scores, those that are the most classes off."""
        model = self.judge(study)
        answers, truth = model.predictions, model.sample.truth
        off_by = np.abs(answers[rows] - truth[rows])
        if not model.has_scores:
            return np.asarray(-(off_by if model.is_ordered else np.sign(off_by)))
        with np.errstate(invalid="ignore"):
            lead = np.fmax(_chances(model, answers, rows).astype(float) - _chances(model, truth, rows), 1e-300)
        return np.where(off_by, -lead, 0)


def _chances(model: MulticlassModel, classes: Array, rows: Array) -> Array:
    dtype = next(scores.dtype for scores in model.class_scores if scores is not None)
    return score_of_class(model.class_scores, classes, rows).astype(dtype)
