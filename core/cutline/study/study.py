"""A study is a cohort and a setup. All that is shown is a function of it, and each edit returns a new one.

This class serves any task as it is. A task's own subclass adds what is particular to it.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, filterfalse
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from cutline.data.cohort import Cohort, Model
from cutline.inference import subjects as inference
from cutline.inference.result import Result
from cutline.inference.subjects import Subject
from cutline.metrics.definition import Metric
from cutline.metrics.without_outcome import MEAN_PREDICTION
from cutline.notes import Note, warnings_first
from cutline.progress import Progress
from cutline.reading.files import Files
from cutline.reading.memory import give_back_after
from cutline.reading.table import Table
from cutline.remembering import lazy, remembered
from cutline.setup.columns import Columns
from cutline.setup.grouping import Grouping
from cutline.setup.setup import MOST_SHOWN, Setup
from cutline.setup.view import View
from cutline.statistics.sample import Sample
from cutline.statistics.tally import Array
from cutline.study.folds import mean_differences, mean_result
from cutline.study.proposed_words import proposed_words
from cutline.study.wording import places_for, with_interval
from cutline.vocabulary import Vocabulary
from cutline.work import Work, side_by_side

if TYPE_CHECKING:
    from cutline.exhibits.sheet import Entry
    from cutline.study.cases import Selection
    from cutline.tasks.task import Task


class Agreement(NamedTuple):
    """For some cases, how many both of two models get right, only the first, only the second, and neither."""

    cases: str
    counts: Sequence[int] | None  # None until they are known
    selections: Sequence["Selection"]
    why_unknown: str = ""


class Tendency(NamedTuple):
    metric: Metric
    subject: Subject
    of_class: str | None = None


RIGHT_OR_WRONG = ((True, True), (True, False), (False, True), (False, False))


@remembered
def _without(cohort: Cohort, hidden: frozenset[str]) -> Cohort:
    """The hidden parts of an added model were read for it, and stay out of view while there is anything else."""
    shown = {name: model for name, model in cohort.models.items() if name not in hidden}
    return replace(cohort, models=shown) if 0 < len(shown) < len(cohort.models) else cohort


@dataclass(frozen=True, eq=False)
class Study:
    task: "Task"
    cohort: Cohort
    setup: Setup
    view: View = field(default_factory=View)
    new_files: Files | None = None  # to check the results on
    whole: Cohort | None = None  # where a limit or a class made this a yes-or-no question: what it was asked of
    over_folds: bool = False  # its results and differences are means of the folds of a cross-validation

    # What is studied

    @property
    def source(self) -> Cohort:
        """The cohort that was built from the columns."""
        return self.whole or self.cohort.as_read

    @property
    def parts(self) -> tuple["Study", ...]:
        """The task as a whole and then, if one is asked, its yes-or-no question."""
        return (self,) if self.whole is None else (self._as_a_whole, self)

    @lazy
    def _as_a_whole(self) -> "Study":
        task = self.setup.columns.task
        return task.study_type(task, _without(self.source, self.setup.hidden), self.setup, self.view, self.new_files)

    @property
    def tables(self) -> tuple[Table, ...]:
        """All that it reads from."""
        return *self.cohort.dataset.files.tables, *(self.new_files.tables if self.new_files else ())

    @property
    def source_paths(self) -> list[Path]:
        return [one.path for table in self.tables for one in table.source.parts if one.path]

    @property
    def size(self) -> int:
        """The number of predictions."""
        return self.cohort.sample.rows * sum(len(model.columns) for model in self.setup.columns.models)

    @property
    def model_names(self) -> list[str]:
        """Shown or hidden. Added models belong to a yes-or-no question alone."""
        return [model.name for model in self.setup.columns.models]

    @property
    def subjects(self) -> Mapping[str, Any]:
        """What is judged: one `Subject` for each model that is shown."""
        return self.cohort.models

    @property
    def baseline(self) -> Any:
        """The subject that knows nothing about a case; None where the task has none."""
        return None

    @property
    def active(self) -> Any:
        return self._shown_or_first(self.view.active)

    @property
    def reference(self) -> Any:
        return self._shown_or_first(self.setup.reference)

    @property
    def grouping(self) -> Grouping | None:
        """The one in view."""
        kept = self.setup.groupings
        return kept[min(self.view.grouping, len(kept) - 1)] if kept else None

    @property
    def by_grouping(self) -> list[Self]:
        """With each of its groupings in view."""
        return [self.viewed(grouping=at) for at in range(len(self.setup.groupings))]

    def _shown_or_first(self, name: str | None) -> Any:
        return self.subjects[name if name is not None and name in self.cohort.models else next(iter(self.subjects))]

    @property
    def compared(self) -> list[Any]:
        """The subjects, and the baseline where it is shown."""
        return [*self.subjects.values(), *([self.baseline] if self.setup.baseline and self.baseline else [])]

    @lazy
    def words(self) -> Vocabulary:
        return self.setup.vocabulary or proposed_words(self.cohort.dataset, self.setup.columns)

    @property
    def statement(self) -> str:
        """What is predicted, and for how many."""
        return self.words.of(self.cohort.statement)

    @property
    def unit(self) -> str:
        """Of the outcome, and so of errors."""
        return self.setup.columns.names.unit_of(self.setup.columns.truth)

    def number_of(self, name: str) -> int | None:
        """Which colour a model has. It keeps that while it is shown and, where there are enough for all, for good."""
        return self._numbers.get(name)

    @lazy
    def _numbers(self) -> dict[str, int]:
        if not self.has_many_models:
            return {name: at for at, name in enumerate(self.setup.model_names)}
        numbers = {name: at for at, name in enumerate(self.setup.colours) if name in self.cohort.models}
        free = filterfalse(set(numbers.values()).__contains__, count())
        return numbers | {name: next(free) for name in self.cohort.models if name not in numbers}

    @property
    def has_many_models(self) -> bool:
        """More than can be shown at once."""
        return len(self.setup.model_names) > MOST_SHOWN

    # Its metrics

    def metrics(self, subjects: Iterable[Any]) -> list[Metric]:
        """All that are worth listing for these."""
        if (subjects := list(subjects)) == list(self.subjects.values()):
            return list(self._own_metrics)
        return self._metrics_for(subjects)

    @lazy
    def _own_metrics(self) -> list[Metric]:
        return self._metrics_for(list(self.subjects.values()))

    def _metrics_for(self, subjects: list[Any]) -> list[Metric]:
        offered = (m for m in self.task.metrics.values() if m.applies(self.setup.method))
        return [metric for metric in offered if not all(subject.lacks(metric) for subject in subjects)]

    def listed_metrics(self, subjects: Iterable[Any], leading_only: bool) -> list[Metric]:
        """Those that the user chose to lead come first."""
        offered = {metric.key: metric for metric in self.metrics(subjects)}
        chosen = [offered.pop(key) for key in self.setup.leading if key in offered]
        return [*chosen, *(metric for metric in offered.values() if metric.leads or not leading_only)]

    @property
    def main_metrics(self) -> list[Metric]:
        """The few that each subgroup is judged by. The first stands beside a model's name."""
        return self.listed_metrics(self.subjects.values(), leading_only=False)[:4]

    @property
    def possible_group_metrics(self) -> list[Metric]:
        return [metric for metric in self.metrics(self.subjects.values()) if metric.requires != "rule"]

    @property
    def group_metrics(self) -> list[Metric]:
        """Those that the user chose for the subgroups, or else the main ones."""
        offered = {metric.key: metric for metric in self.possible_group_metrics}
        return [offered[key] for key in self.setup.group_metrics if key in offered] or self.main_metrics

    @property
    def carried_metrics(self) -> list[Metric]:
        """Those that sum up how a model does on new data."""
        return self.main_metrics[:2]

    @property
    def calibration_metrics(self) -> list[Metric]:
        """Of the active model, for subgroups."""
        return []

    @property
    def outcome_measure(self) -> tuple[Any, Metric] | None:
        """A subject and a metric that sum up the outcome itself, as the prevalence does."""
        return None

    @property
    def usual_deciding_key(self) -> str:
        return self.main_metrics[0].key

    @property
    def deciding_metric(self) -> Metric:
        """What the verdict is about."""
        offered = {metric.key: metric for metric in self.metrics(self.subjects.values()) if metric.better}
        wanted = self.setup.rank_by or "", *self.setup.leading, self.usual_deciding_key, *offered
        return next(offered[key] for key in wanted if key in offered)

    @property
    def ranking_metric(self) -> Metric:
        """The same, unless that is known only from resamples."""
        return self.main_metrics[0] if self.deciding_metric.requires == "rule" else self.deciding_metric

    # Its results

    def estimate(self, subject: Subject, metric: Metric, work: Work) -> Result:
        """Without an interval."""
        if self.over_folds:
            return mean_result(self, subject, metric, work)
        return inference.estimate(subject, metric, self.setup.method, work)

    def result(self, subject: Any, metric: Metric, work: Work) -> Result:
        if self.over_folds:
            return mean_result(self, subject, metric, work)
        return inference.result(subject, metric, self.setup.method, work)

    def results(self, subject: Subject, metrics: Iterable[Metric], work: Work) -> list[Result]:
        return [self.result(subject, metric, work) for metric in metrics]

    def differences(self, metrics: Iterable[Metric], work: Work, subjects: Sequence[Subject] = ()) -> list[Result]:
        """From the reference: for each metric, one for each other subject, or for each of those given."""
        subjects = subjects or list(self.subjects.values())
        return [own for metric in metrics for own in self.family(self.reference, subjects, metric, work)]

    def family(self, reference: Subject, subjects: Sequence[Subject], metric: Metric, work: Work) -> list[Result]:
        if self.over_folds:
            return mean_differences(self, reference, subjects, metric, work)
        return inference.differences(reference, subjects, metric, self.setup.method, work)

    judges_right_or_wrong = False  # so it has an `agreement`

    def agreement(self, subject: Any, work: Work) -> list[Agreement]:
        """With the reference. Empty where an answer is not right or wrong."""
        return []

    def head_rows(self, subjects: Sequence[Any]) -> list[list["Entry"]]:
        """What stands above the metrics where subjects are side by side."""
        return []

    def notes(self, subjects: Sequence[Any], work: Work) -> list[Note]:
        """Warnings first. Only those that apply are given."""
        return warnings_first([note.in_words(self.words) for note in self.cohort.notes()])

    def sentence(self, subject: Any, work: Work, interval: str = "plausibly") -> str:
        """What the results mean. Empty until the estimates are in."""
        metric = self.main_metrics[0]
        if (found := self.result(subject, metric, work)).value is None:
            return ""
        figure = with_interval(metric, found, subject.sample.n, interval)
        return f"For {subject.name}, {self.words(metric.in_sentence)} is {figure}."

    def stated(self, subject: Any, metric: Metric, work: Work, interval: str = "") -> str:
        """For print: the value with its interval, in the decimals of the report."""
        found, n = self.result(subject, metric, work), subject.sample.n
        return with_interval(metric, found, n, interval, places_for(metric, found, n, self.setup.composition.decimals))

    def tendencies(self, subject: Any, predictions: Array, sample: Sample) -> list[Tendency]:
        """What sums up a subject's predictions for some cases, whatever their outcome. The truth of `sample` is 0."""
        return [Tendency(MEAN_PREDICTION, Model(subject.column, sample, predictions))]

    def predicts_classes(self, subject: Any) -> bool:
        """Its predictions are the numbers of classes, and no amounts."""
        return bool(subject.model.column.predicts_labels)

    def owes_to_these_data(self, subject: Any, metric: Metric) -> bool:
        """The result depends on a choice that was made on these very cases, and so is flattered."""
        return False

    def new_data_notes(self) -> list[Note]:
        return []

    @property
    def all_cases(self) -> "Selection":
        from cutline.study.cases import Selection

        return Selection()

    def work_ahead(self, progress: Progress) -> None:
        """Make the passes over the rows that the first pages need, so that the window never waits for them."""
        self.prepare_models()

    def prepare_models(self) -> None:
        # This takes less memory than the pieces that come later.
        side_by_side(lambda model: model.prepare(), list(self.cohort.models.values()), self.size // 2)
        give_back_after(self.cohort.sample.rows)

    # Its edits and slices

    @lazy
    def averaged(self) -> Self:
        return replace(self, over_folds=True)

    def changed(self, **changes: Any) -> Self:
        """For fields of the setup that leave the rows and the models as they are."""
        return replace(self, setup=replace(self.setup, **changes))

    def viewed(self, **changes: Any) -> Self:
        return replace(self, view=replace(self.view, **changes))

    def following(self, earlier: "Study") -> Self:
        """With the view and the new data of the study that it replaces."""
        return replace(self, view=earlier.view, new_files=earlier.new_files)

    def within(self, cohort: Cohort, is_new: bool = False) -> Self:
        """The same question of a subgroup, or of new data."""
        setup = replace(self.setup, baseline=False, groupings=(), split=None, vocabulary=self.words)
        return replace(self, cohort=cohort, setup=setup, new_files=None)

    def setup_showing(self, hidden: frozenset[str]) -> Setup:
        holders = {at: name for name, at in self._numbers.items()}
        colours = tuple(holders.get(at, "") for at in range(MOST_SHOWN)) if self.has_many_models else ()
        return replace(self.setup, hidden=hidden, colours=colours)

    def setup_with(self, columns: Columns) -> Setup:
        """Other columns, keeping what still means what it meant."""
        return self.setup.with_columns(columns)
