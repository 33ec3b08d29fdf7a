"""What the command line and a report give for an outcome of several classes."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from cutline.exhibits.chapter import Chapter
from cutline.exhibits.matrix import Shown, matrix_figure
from cutline.inference.result import Result
from cutline.metrics.definition import Metric
from cutline.metrics.multiclass import CLASS_METRICS
from cutline.setup.composition import Section
from cutline.study.tabulation import Tabulation
from cutline.tasks.multiclass.model import MulticlassModel
from cutline.tasks.multiclass.sheets import class_matrix_sheet, classes_sheet, confusions_sheet
from cutline.tasks.multiclass.study import MulticlassStudy
from cutline.text import count_text, listed
from cutline.work import Work

CLASSES_ACROSS = 8


class MulticlassTabulation(Tabulation):
    COUNTS: ClassVar[Mapping[str, str]] = {**Tabulation.COUNTS, "n_predicted": "Predicted"}
    study: MulticlassStudy

    @property
    def keys(self) -> list[str]:
        return [*super().keys, *CLASS_METRICS]

    @property
    def usual_keys(self) -> list[str]:
        unlisted = CLASS_METRICS.keys() - {m.key for m in self.study.class_metrics(self.study.subjects.values())}
        return [key for key in super().usual_keys if key not in unlisted]

    def metric_of(self, result: Result) -> Metric | None:
        of_a_class = None if result.of_class is None else CLASS_METRICS.get(result.metric)
        return of_a_class or super().metric_of(result)

    def counts(self, subject: MulticlassModel, keys: Sequence[str], work: Work) -> list[Result]:
        results = super().counts(subject, keys, work)
        cases = subject.confusion.cases
        for name, *totals in zip(subject.classes, cases.sum(axis=1), cases.sum(axis=0), strict=True):
            named = zip(("n", "n_predicted"), totals, strict=True)
            results += [Result(subject.name, key, int(total), of_class=name) for key, total in named]
        return results

    def estimates(self, subject: MulticlassModel, keys: Sequence[str], work: Work) -> list[Result]:
        metrics = [CLASS_METRICS[key] for key in keys if key in CLASS_METRICS]
        by_class = [self.study.result(own, metric, work) for metric in metrics for own in subject.each_class]
        return super().estimates(subject, keys, work) + by_class

    def differences(self, keys: Sequence[str], work: Work) -> list[Result]:
        results = super().differences(keys, work)
        for metric in (CLASS_METRICS[key] for key in keys if key in CLASS_METRICS):
            for number in range(len(self.study.cohort.classes)):
                results += self.study.class_differences(metric, number, work)
        return results

    def appendix(self, name: str) -> tuple[str, list[list[str]]]:
        model = next(model for model in self.study.compared if model.name == name)
        confusion, is_weighted = model.confusion, model.sample.weight is not None

        def text(count: float, cases: int) -> str:
            shown = count_text(confusion.as_count(count), model.sample.total)
            return f"{shown} ({cases:,})" if is_weighted else shown

        lines = zip(model.classes, confusion.counts, confusion.cases.astype(int), strict=True)
        rows = [["", *model.classes], *([true, *map(text, counts, cases)] for true, counts, cases in lines)]
        key = "; sums of weights (cases)" if is_weighted else ""
        return f"{name}: true classes down, predicted classes across{key}", rows


class MulticlassChapter(Chapter):
    study: MulticlassStudy
    title = "All classes"

    def results(self) -> None:
        document, work = self.document, self.work
        self.metric_tables(self.subjects, self.chosen(Section.PERFORMANCE), "Performance over all classes")
        for one in self.each_model():
            document.heading(one.active.name, 2)
            matrix = class_matrix_sheet(one, work)
            document.figures([matrix_figure(one, matrix, Shown.COUNTS)])
            document.table(matrix if len(one.cohort.classes) <= CLASSES_ACROSS else confusions_sheet(one, work))
            document.table(classes_sheet(one, work))

    def methods(self) -> list[str]:
        sentences = ["Each class was also judged against the rest; macro averages weighted the classes equally."]
        if any(model.has_scores for model in self.subjects):
            sentences.append(self.words("Where a model scored each class, the highest score gave its predicted class."))
        if self.subjects[0].is_ordered:
            order = listed(self.study.cohort.classes, 100, quote=False)
            sentences.append(f"The weighted kappa had quadratic weights over the order {order}.")
        return sentences
