"""The study of an outcome of several classes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.inference.result import Result
from cutline.metrics.binary import METRICS
from cutline.metrics.definition import Metric
from cutline.metrics.multiclass import CLASS_METRICS, MULTICLASS_METRICS
from cutline.metrics.without_outcome import PREDICTED_SHARE
from cutline.notes import Note, warnings_first
from cutline.progress import Progress
from cutline.remembering import lazy
from cutline.statistics.sample import Sample
from cutline.statistics.tally import Array
from cutline.study.study import RIGHT_OR_WRONG, Agreement, Study, Tendency
from cutline.study.wording import with_interval
from cutline.tasks.binary.cuts import answering
from cutline.tasks.multiclass.cases import ClassCases
from cutline.tasks.multiclass.cohort import MulticlassCohort
from cutline.tasks.multiclass.model import MulticlassModel, OneClass
from cutline.tasks.multiclass.notes import class_notes, commonest_confusions
from cutline.text import counted, percent
from cutline.work import Work

COMMONEST_SHARE = replace(METRICS["prevalence"], short="Share of the commonest class", alias="")


@dataclass(frozen=True, eq=False)
class MulticlassStudy(Study):
    cohort: MulticlassCohort

    judges_right_or_wrong = True

    @property
    def baseline(self) -> MulticlassModel:
        return self.cohort.baseline

    @property
    def main_metrics(self) -> list[Metric]:
        keys = "accuracy", "balanced_accuracy", "f1_macro", "kappa_quadratic" if self.active.is_ordered else "kappa"
        return [MULTICLASS_METRICS[key] for key in keys]

    @lazy
    def outcome_measure(self) -> tuple[OneClass, Metric]:
        number = int(self.active.margins.true.argmax())
        return self.active.each_class[number], COMMONEST_SHARE

    @property
    def usual_deciding_key(self) -> str:
        return "balanced_accuracy"

    def tendencies(self, subject: MulticlassModel, predictions: Array, sample: Sample) -> list[Tendency]:
        return [
            Tendency(PREDICTED_SHARE, answering(subject.name, sample, predictions == number), name)
            for number, name in enumerate(self.cohort.classes)
        ]

    def predicts_classes(self, subject: MulticlassModel) -> bool:
        return True

    def class_metrics(self, models: Iterable[MulticlassModel]) -> list[Metric]:
        has_scores = any(model.has_scores for model in models)
        return [metric for metric in CLASS_METRICS.values() if has_scores or not metric.requires]

    def class_differences(self, metric: Metric, number: int, work: Work) -> list[Result]:
        """From the reference, for one class."""
        each = [model.each_class[number] for model in self.subjects.values()]
        return self.family(self.reference.each_class[number], each, metric, work)

    def agreement(self, subject: MulticlassModel, work: Work) -> list[Agreement]:
        counts = work.get_for(subject.sample.rows, _right_or_wrong, self.reference, subject)
        cases = [ClassCases(right=((self.reference.name, a), (subject.name, b))) for a, b in RIGHT_OR_WRONG]
        return [Agreement("Any class", counts, cases)]

    def notes(self, subjects: Sequence[MulticlassModel], work: Work) -> list[Note]:
        return warnings_first([*class_notes(subjects), *self.cohort.notes()])

    def sentence(self, subject: MulticlassModel, work: Work, interval: str = "plausibly") -> str:
        metric, n = MULTICLASS_METRICS["accuracy"], subject.sample.n
        classes, true = subject.classes, subject.margins.true
        own = with_interval(metric, self.result(subject, metric, work), n, interval)
        text = f"{subject.name} gives {own} of the {self.words('cases')} their true class."
        text += f" Always answering {classes[true.argmax()]} would get {metric.show(true.max() / true.sum(), n)} right."
        by_weight = "" if subject.sample.weight is None else " by weight"
        for mistake in commonest_confusions(subject, 1):
            text += f" Its commonest mistake is to take {classes[mistake.true]} for {classes[mistake.predicted]}"
            text += (
                f" ({counted(mistake.cases, self.words('case'))}, {percent(mistake.share)} of that class{by_weight})."
            )
        return text

    @property
    def all_cases(self) -> ClassCases:
        return ClassCases()

    def work_ahead(self, progress: Progress) -> None:
        self.prepare_models()
        self.baseline.prepare()


def _right_or_wrong(progress: Progress, first: MulticlassModel, second: MulticlassModel) -> list[int]:
    truth = first.sample.truth
    cells = (first.predictions != truth).view(np.uint8) * 2 + (second.predictions != truth).view(np.uint8)
    return [int(count) for count in np.bincount(cells, first.sample.frequency, minlength=4)]
