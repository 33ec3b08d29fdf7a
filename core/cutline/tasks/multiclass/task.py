"""The task of an outcome of several classes."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from cutline.data.cohort import Cohort
from cutline.data.rows import RowFilter
from cutline.metrics.multiclass import MULTICLASS_METRICS
from cutline.progress import Progress
from cutline.questions import Question
from cutline.reading import limits
from cutline.reading.dataset import Dataset
from cutline.reading.labels import NEGATIVE_WORDS, POSITIVE_WORDS, matching
from cutline.reading.proposals import Profiles, possible_outcomes
from cutline.setup.columns import Columns, ModelColumn, Role
from cutline.setup.setup import Setup
from cutline.study.advice import ONLY_IF_BALANCED, Advice, Concern, advise, balance
from cutline.study.study import Study
from cutline.tasks.binary.task import BINARY
from cutline.tasks.multiclass.cohort import MulticlassCohort, multiclass_cohort
from cutline.tasks.multiclass.output import MulticlassChapter, MulticlassTabulation
from cutline.tasks.multiclass.plots import PLOTS
from cutline.tasks.multiclass.proposals import class_models, probability_models
from cutline.tasks.multiclass.questions import multiclass_questions
from cutline.tasks.multiclass.study import MulticlassStudy
from cutline.tasks.task import Task
from cutline.text import percent
from cutline.work import Work

MOST_CODED_CLASSES = 20  # numbers with more values than this are measurements, unless they have probability columns
CONCERNS = (
    Concern("All mistakes cost the same", ("accuracy",), ONLY_IF_BALANCED, if_unbalanced=("mcc", "balanced_accuracy")),
    Concern(
        "Missing a rare class is as bad as missing a common one",
        ("balanced_accuracy", "f1_macro"),
        "These count each class the same. Read each class's sensitivity too.",
    ),
    Concern(
        "The classes are ordered, and a near miss costs less",
        ("kappa_quadratic",),
        "The weighted kappa charges a mistake by how far it is off.",
    ),
    Concern(
        "The probabilities themselves will be used",
        ("log_loss", "roc_auc_macro"),
        "These judge the probabilities, not only the class with the highest.",
    ),
)


class Multiclass(Task):
    key, title = "multiclass", "One of several classes (multiclass)"
    predictions = "predicted classes (probabilities need a column for each class, named like p_mild)"
    roles = frozenset({Role.LABELS, Role.CLASS_SCORES, Role.CLASS_ORDER, Role.ONE_CLASS})
    metrics, concerns = MULTICLASS_METRICS, CONCERNS
    plots = PLOTS
    study_type, tabulation_type, chapter_type = MulticlassStudy, MulticlassTabulation, MulticlassChapter

    def cohort(
        self, progress: Progress, rows: RowFilter, columns: Columns, shown: list[ModelColumn], previous: Cohort | None
    ) -> Cohort:
        return multiclass_cohort(progress, rows, replace(columns, models=tuple(shown)))

    def study(self, progress: Progress, cohort: Cohort, setup: Setup) -> Study:
        assert isinstance(cohort, MulticlassCohort)
        if setup.one_class is None:
            return super().study(progress, cohort, setup)
        return BINARY.asked_of(progress, cohort, cohort.asked(setup.one_class), setup)

    def questions(self, dataset: Dataset, columns: Columns) -> Iterable[Question | None]:
        return multiclass_questions(dataset, columns)

    def advice(self, concern: Concern, study: Study | None) -> Advice:
        return advise(self, concern, study, _class_sizes(study) if study else ())

    def about_the_data(self, study: Study, work: Work) -> str:
        if len(sizes := _class_sizes(study)) == 1:
            return study.words("In these data all cases are of one class.")
        least, most = (percent(size / sum(sizes)) for size in (min(sizes), max(sizes)))
        return f"In these data the classes are {balance(sizes)}: from {least} to {most}."

    def merits_as_outcome(self, profiles: Profiles, is_chosen: bool) -> dict[str, float]:
        merits = {}
        for column, named in possible_outcomes(profiles).items():
            if (2 if is_chosen else 3) <= len(column.labels) <= limits.CLASSES:
                if class_models(profiles, column.name, column.labels):
                    merits[column.name] = named + 4.6
                elif is_chosen:
                    merits[column.name] = named
        return merits

    def fit(self, profiles: Profiles, truth: str, labels: Collection[str]) -> float:
        keys = set(map(matching(labels), labels))
        has_a_third_label = len(keys) == 3 and keys & POSITIVE_WORDS - {"1"} and keys & NEGATIVE_WORDS
        models = class_models(profiles, truth, labels) if len(keys) > 2 and not has_a_third_label else []
        are_classes = len(keys) <= MOST_CODED_CLASSES or not profiles[truth].is_numeric
        return 4 if models and (are_classes or models[0].class_scores) else 1

    def proposed_models(self, profiles: Profiles, columns: Columns, labels: Collection[str]) -> Sequence[ModelColumn]:
        return class_models(profiles, columns.truth, labels)

    def models_of_several_columns(self, profiles: Profiles, truth: str, labels: Collection[str]) -> list[ModelColumn]:
        return probability_models(profiles, truth, labels)


def _class_sizes(study: Study) -> list[float]:
    return [size for size in study.active.margins.true if size]


MULTICLASS = Multiclass()
