"""A study's results as one long list, which the command line and Python give. A task's subclass adds its own."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from cutline.inference.result import MEAN_OF_FOLDS, Result
from cutline.metrics.definition import Metric
from cutline.metrics.without_outcome import SHIFT, WITHOUT_OUTCOME
from cutline.study.study import Study
from cutline.study.trend import is_by_period, period_results
from cutline.work import Work

RANKS = {"rank": "Rank", "could_be_best": "Could be the best"}  # given with --rank-by, whatever else is asked for


class Tabulation:
    # The results that are no estimates.
    COUNTS: ClassVar[Mapping[str, str]] = {
        "n": "Cases",
        "n_effective": "Effective sample size",
        "n_excluded": "Left out",
    }

    def __init__(self, study: Study) -> None:
        self.study: Any = study

    @property
    def keys(self) -> list[str]:
        """All that can be asked for."""
        return [*self.COUNTS, *self.study.task.metrics]

    @property
    def usual_keys(self) -> list[str]:
        unlisted = self.study.task.metrics.keys() - {m.key for m in self.study.metrics(self.study.subjects.values())}
        return [key for key in self.keys if key not in unlisted]

    def metric_of(self, result: Result) -> Metric | None:
        """None for a count."""
        metric: Metric | None = self.study.task.metrics.get(result.metric) or WITHOUT_OUTCOME.get(result.metric)
        return metric

    def results(self, keys: Sequence[str], work: Work) -> list[Result]:
        results = []
        for subject in self.study.compared:
            results += [count for count in self.counts(subject, keys, work) if count.metric in keys]
            results += self.estimates(subject, keys, work)
        return results + self.differences(keys, work)

    @property
    def keys_across_groups(self) -> list[str]:
        return [SHIFT.key] if any(map(is_by_period, self.study.by_grouping)) else []

    def across_groups(self, asked: Sequence[str], work: Work) -> tuple[list[Result], list[str]]:
        """Results and sentences on the periods, and whatever else a task says of its groups."""
        return period_results(self.study, asked, work)

    def means(self, keys: Sequence[str], work: Work) -> list[Result]:
        """Of a study over folds. Counts and what a rule would choose elsewhere have no mean."""
        of_a_rule = {key for key, metric in self.study.task.metrics.items() if metric.requires == "rule"}
        keys = [key for key in keys if key not in self.COUNTS and key not in of_a_rule]
        results = [own for subject in self.study.compared for own in self.estimates(subject, keys, work)]
        return [own._replace(group=MEAN_OF_FOLDS) for own in (*results, *self.differences(keys, work))]

    def _metrics(self, keys: Sequence[str]) -> list[Metric]:
        return [self.study.task.metrics[key] for key in keys if key in self.study.task.metrics]

    def counts(self, subject: Any, keys: Sequence[str], work: Work) -> list[Result]:
        sizes = {} if subject.sample.weight is None else {"n_effective": subject.sample.effective_n}
        counts = {"n": subject.sample.n, **sizes, "n_excluded": self.study.cohort.rows.excluded}
        return [Result(subject.name, key, count) for key, count in counts.items()]

    def estimates(self, subject: Any, keys: Sequence[str], work: Work) -> list[Result]:
        return list(self.study.results(subject, self._metrics(keys), work))

    def differences(self, keys: Sequence[str], work: Work) -> list[Result]:
        return list(self.study.differences(self._metrics(keys), work))

    def statements(self) -> list[str]:
        """What is predicted, for outputs that have no other place for that."""
        return [f"{self.study.statement}."]

    def findings(self, work: Work) -> list[str]:
        """Sentences that go with the full results, however many the models are."""
        return []

    def remarks(self, results: Sequence[Result], is_complete: bool, work: Work) -> list[str]:
        """Sentences on these results, which may be only those that were asked for."""
        sentences = (self.study.sentence(subject, work) for subject in self.study.subjects.values() if is_complete)
        return list(filter(None, sentences))

    def about(self, result: Result) -> dict[str, str | None]:
        """What a result must state to be read alone."""
        return {"positive": None, "flagged_when": None, "class": result.of_class}

    def subtitle(self, result: Result) -> str:
        """Which part of a model's results this is in."""
        return "" if result.of_class is None else f"class {result.of_class}"

    def appendix(self, name: str) -> tuple[str, list[list[str]]] | None:
        """A titled table to print below a model's results."""
        return None
