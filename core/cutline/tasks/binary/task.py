"""The task of a yes-or-no outcome."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial

from cutline.data.cohort import Cohort
from cutline.data.rows import RowFilter
from cutline.exhibits.chapter import Chapter
from cutline.exhibits.new_data import BothSets
from cutline.exhibits.sheet import Sheet
from cutline.metrics.binary import METRICS
from cutline.progress import Progress, unwatched
from cutline.questions import Question
from cutline.reading import proposals
from cutline.reading.dataset import Dataset
from cutline.reading.labels import matching
from cutline.reading.proposals import Profile, Profiles
from cutline.setup.columns import UNORDERED, Columns, ModelColumn, Role
from cutline.setup.setup import Setup
from cutline.statistics.sample import Pair
from cutline.study.advice import ONLY_IF_BALANCED, Advice, Concern, advise, balance
from cutline.study.opening import other_side_of
from cutline.study.study import Study
from cutline.study.tabulation import Tabulation
from cutline.tasks.binary.adding import with_added
from cutline.tasks.binary.both_sets import carried_zones_sheet, plots_of_both
from cutline.tasks.binary.chapter import BinaryChapter
from cutline.tasks.binary.cohort import BinaryCohort, binary_cohort
from cutline.tasks.binary.data_notes import RARE
from cutline.tasks.binary.decisions import rules_of
from cutline.tasks.binary.plots import PLOTS
from cutline.tasks.binary.questions import binary_questions
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.tabulation import BinaryTabulation, roc_bands_as_csv
from cutline.tasks.task import Task
from cutline.text import percent
from cutline.vocabulary import either
from cutline.work import Work

_WEIGHTED = "F-beta balances precision and recall, with {} counting twice as much."
CONCERNS = (
    Concern(
        "A miss is what costs most",
        ("sensitivity", "npv"),
        "Recall says how many positives are found; NPV, how far no flag can be trusted.",
    ),
    Concern(
        "A false alarm is what costs most",
        ("ppv", "specificity"),
        "Precision says how many flags are right; specificity, how many negatives are left alone.",
    ),
    Concern("Both matter, a miss more", ("f_beta", "sensitivity", "ppv"), _WEIGHTED.format("recall"), 2),
    Concern("Both matter, a false alarm more", ("f_beta", "ppv", "sensitivity"), _WEIGHTED.format("precision"), 0.5),
    Concern("Both cost the same", ("accuracy",), ONLY_IF_BALANCED, if_unbalanced=("mcc", "balanced_accuracy", "f1")),
    Concern("I only need to rank the cases", ("roc_auc",), "ROC AUC judges the ranking, at no one threshold."),
    Concern(
        either(test="A patient's treatment depends on the risk", model="What is done for a case depends on its risk"),
        ("net_benefit", "calibration_intercept", "calibration_slope"),
        "Set the threshold to the risk at which acting is worthwhile, and read Calibration & benefit.",
    ),
)


def _totals_across_the_split(cohort: BinaryCohort, columns: Columns) -> Pair:
    other = other_side_of(unwatched, cohort, columns)
    return other.sample.totals if isinstance(other, BinaryCohort) else (0, 0)


class Binary(Task):
    key, title, predictions = "binary", "Yes or no (binary)", "scores or predictions"
    roles = frozenset({Role.POSITIVE_CLASS, Role.SCORES, Role.LABELS, Role.REWEIGHING})
    metrics, concerns = METRICS, CONCERNS
    on_new_data = ", judged at the thresholds of the other data"
    plots = PLOTS
    study_type: type[Study] = BinaryStudy
    tabulation_type: type[Tabulation] = BinaryTabulation
    chapter_type: type[Chapter] = BinaryChapter

    def cohort(
        self, progress: Progress, rows: RowFilter, columns: Columns, shown: list[ModelColumn], previous: Cohort | None
    ) -> Cohort:
        return binary_cohort(rows, columns, shown, previous)

    def rules(self, study: BinaryStudy, kind: str) -> str:
        return rules_of(study, kind)

    def roc_bands(self, study: BinaryStudy) -> str:
        return roc_bands_as_csv(study)

    def study(self, progress: Progress, cohort: Cohort, setup: Setup) -> Study:
        assert isinstance(cohort, BinaryCohort)
        if (prevalence := setup.asked.reweighed_to) is not None:
            cohort = cohort.reweighed(prevalence, partial(_totals_across_the_split, cohort, setup.columns))
        return super().study(progress, with_added(progress, cohort, setup), setup)

    def asked_of(self, progress: Progress, whole: Cohort, question: BinaryCohort, setup: Setup) -> Study:
        """The study of a yes-or-no question that another task's cohort has been asked."""
        return BinaryStudy(self, with_added(progress, question, setup), setup, whole=whole)

    def questions(self, dataset: Dataset, columns: Columns) -> Iterable[Question | None]:
        return binary_questions(dataset, columns)

    def advice(self, concern: Concern, study: Study | None) -> Advice:
        sizes = list(study.cohort.sample.totals) if isinstance(study, BinaryStudy) else []
        rare = "Where positives are rare, read the precision–recall curve, which average precision sums up."
        if not sizes:
            concern = concern._replace(besides=rare)
        elif sizes[0] < RARE * sum(sizes):
            if "roc_auc" in concern.keys:
                concern = concern._replace(besides=rare, first=("average_precision",))
            else:
                concern = concern._replace(besides=rare, last=("average_precision",))
        return advise(self, concern, study, sizes)

    def plots_of_both_sets(self, study: BinaryStudy, new: BinaryStudy) -> dict[str, BothSets]:
        return plots_of_both(study, new)

    def tables_of_new_data(self, new: BinaryStudy) -> dict[str, Callable[[BinaryStudy, Work], Sheet]]:
        return {"Grey zone": carried_zones_sheet} if new.second_cut(new.active.name) else {}

    def about_the_data(self, study: Study, work: Work) -> str:
        assert isinstance(study, BinaryStudy)
        sample = study.cohort.sample
        rare = " Positives are rare." if 0 < sample.prevalence < RARE else ""
        share, classes = percent(sample.prevalence), balance(sample.totals)
        return study.words(f"In these data {share} of the cases are positive, so the classes are {classes}.{rare}")

    def merits_as_outcome(self, profiles: Profiles, is_chosen: bool) -> dict[str, float]:
        return proposals.binary_merits(profiles)

    def fit(self, profiles: Profiles, truth: str, labels: Collection[str]) -> float:
        return 2 if len(set(map(matching(labels), labels))) <= 6 else 0

    def proposed_models(self, profiles: Profiles, columns: Columns, labels: Collection[str]) -> Sequence[ModelColumn]:
        seen = profiles[columns.truth].labels
        positive = columns.positive or (proposals.propose_positive(seen) if seen else "")
        return proposals.propose_models(profiles, columns.truth, positive, set())

    def model_for(self, column: Profile, truth: Profile) -> ModelColumn:
        if proposals.holds_labels(column, truth):
            return ModelColumn(column.name, predicts_labels=True)
        return ModelColumn(column.name, grades=() if column.is_numeric else UNORDERED)


BINARY = Binary()
