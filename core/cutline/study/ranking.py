"""All models of a study in order, hidden ones too, and which of them could be the best.

A hidden model is sorted, judged and let go of, so that hundreds take the memory of a few.
"""

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from cutline.errors import CutlineError
from cutline.inference.best import Influences, contest_of_folds, could_be_best
from cutline.inference.fitting import wider
from cutline.inference.paired import why_untestable
from cutline.inference.result import Reason, Result
from cutline.inference.single import why_too_few_ids
from cutline.inference.subjects import Subject
from cutline.metrics.definition import MatrixMetric, Metric
from cutline.progress import Progress, part
from cutline.remembering import lazy
from cutline.setup.setup import MOST_SHOWN, Setup
from cutline.statistics.sample import BinarySample, Sample
from cutline.statistics.tally import Array
from cutline.study.folds import fold_values, folds_of, mean_result
from cutline.study.opening import analyse
from cutline.study.study import Study
from cutline.text import listed
from cutline.vocabulary import phrase
from cutline.work import Work, side_by_side

SHOWN_AT_FIRST = 4
CHANCE = {"roc_auc": 0.5, "kappa": 0.0, "r2": 0.0}  # each task has one of these
PICKED = Reason(phrase("a threshold was picked from these very cases"))
_OF_THRESHOLDS = {"thresholds", "link", "leader", "hidden"}
_OF_THE_VIEW = {"reference", "baseline", "groupings", "group_metrics", "zones", "leading", "rank_by", "colours"}


@dataclass(frozen=True, eq=False)
class Standing(Subject):
    """One model's place. It holds none of its predictions."""

    result: Result
    cases: Sample
    is_below_chance: bool
    rank: int | None = None  # 1 is best, and ties share; None where the metric is undefined
    could_be_best: bool | None = None

    @property
    def name(self) -> str:
        return self.result.model

    @property
    def sample(self) -> Sample:
        return self.cases


@dataclass(frozen=True, eq=False)
class Ranking:
    metric: Metric
    standings: Sequence[Standing]  # the best first
    statement: str  # of the cases that all models have
    folds: str = ""  # their design, where the figures are means over folds
    no_set: Reason | None = None  # why it is not known which could be the best

    @lazy
    def by_name(self) -> dict[str, Standing]:
        return {own.name: own for own in self.standings}


def can_rank(metric: Metric) -> bool:
    return bool(metric.better) and metric.requires != "rule"


def asked_metric(study: Study) -> Metric | None:
    """What the setup asks this part of a study to be ranked by."""
    metric = study.task.metrics.get(study.setup.rank_by or "")
    return metric if metric and can_rank(metric) and metric.applies(study.setup.method) else None


def refuse_unfit_metric(study: Study) -> None:
    if study.setup.rank_by is not None and not any(map(asked_metric, study.parts)):
        method, metrics = study.setup.method, (own for one in study.parts for own in one.task.metrics.values())
        keys = dict.fromkeys(own.key for own in metrics if can_rank(own) and own.applies(method))
        raise CutlineError(f'--rank-by is one of {listed(keys, 99, quote=False)}; not "{study.setup.rank_by}".')


def is_below_chance(study: Study, subject: Any, work: Work) -> bool:
    key = next((key for key in CHANCE if key in study.task.metrics), None)
    value = study.estimate(subject, study.task.metrics[key], work).value if key else None
    return key is not None and value is not None and value < CHANCE[key] - 1e-12


@dataclass(frozen=True)
class _Request:
    """Equal for studies that have the same ranking, so that a drag or a tick does not start it again."""

    dataset: Hashable
    metric: Metric
    choices: tuple[object, ...] = field(hash=False)
    study: Study = field(compare=False)


def ranking_of(study: Study, metric: Metric, work: Work) -> Ranking | None:
    """None until it is ready."""
    ignored = _OF_THE_VIEW if isinstance(metric, MatrixMetric) else _OF_THE_VIEW | _OF_THRESHOLDS
    choices = tuple(getattr(study.setup, own.name) for own in fields(Setup) if own.name not in ignored)
    return work.get(ranked, _Request(study.cohort.dataset, metric, (study.task, *choices), study))


def ranked(progress: Progress, request: _Request) -> Ranking:
    return rank_models(progress, request.study, request.metric, Work())


class _Entry(NamedTuple):
    standing: Standing
    in_folds: Array | None
    objection: Reason | None  # to testing it against others
    restates: str


def rank_models(progress: Progress, study: Study, metric: Metric, work: Work, values_only: bool = False) -> Ranking:
    """`work` waits for its pieces, and may already hold those of the shown models."""
    names, method = study.model_names, study.setup.method
    try:
        everyone = _with_all_models(part(progress, 0, 10), study)
    except CutlineError as error:
        reason = Reason(phrase("the models cannot all be judged on the same cases. {why}", why=error.cause.rstrip(".")))
        lacking = [Standing(Result(name, metric.key, reason=reason), study.cohort.sample, False) for name in names]
        return Ranking(metric, lacking, study.cohort.statement, no_set=reason)
    sample, folds = everyone.cohort.sample, folds_of(everyone, work)
    shown = study
    if study.setup.hidden:
        shown = _among(everyone, {name: everyone.cohort.models[name] for name in study.cohort.models})
    influences = None if folds or values_only else Influences(sample, len(names))

    def judge(at: int) -> _Entry:
        progress(0.1 + 0.8 * at / len(names))
        name, own, its_work = names[at], shown, work
        if name not in shown.cohort.models:
            all_rows: Any = slice(None)  # so the copy shares its predictions, and what it works out goes with it
            copy = everyone.cohort.models[name].take(sample, all_rows)
            beside = shown.cohort.models if isinstance(metric, MatrixMetric) else {}  # its threshold may follow them
            own, its_work = _among(everyone, {**beside, name: copy}), Work()
        try:
            subject = own.subjects[name]
        except CutlineError as error:  # a rule that it cannot meet
            unmet = Result(name, metric.key, reason=Reason(error.cause.rstrip(".")))
            return _Entry(Standing(unmet, sample, False), None, None, name)
        if folds:
            result, in_folds = _in_folds(everyone, subject, metric, its_work)
        else:
            result, in_folds = (own.estimate if values_only else own.result)(subject, metric, its_work), None
        objection = _objection(subject, own.reference, metric)
        if influences and result.value is not None:
            influences.add(lambda _: None, at, estimator := metric.estimator(subject, method))
            objection = objection or why_untestable(estimator)
        standing = Standing(result, sample, is_below_chance(own, subject, its_work))
        return _Entry(standing, in_folds, objection, subject.restates(metric))

    entries = side_by_side(judge, range(len(names)), 4 * sample.rows if sample.rows > 20_000 else 0)
    places = [at for at, entry in enumerate(entries) if entry.standing.result.value is not None]
    no_set = next(filter(None, (entries[at].objection for at in places)), None if folds else _too_few(sample))
    # A recalibrated model shares its source's verdict: only the noise of cross-fitting would tell them apart.
    place_of = {names[at]: at for at in places}
    stands_for = {at: place_of.get(entries[at].restates, at) for at in places}
    rivals = sorted(set(stands_for.values()))
    kept = np.ones(len(entries), dtype=bool)
    if len(rivals) > 1 and not (no_set or values_only):
        if influences:
            contest = influences.contest(rivals)
        else:
            assert folds is not None
            contest = contest_of_folds(np.array([entries[at].in_folds for at in rivals]), folds.inflation)
        level = wider(method, max(own.allowance.paired for own in everyone.cohort.models.values())).confidence
        kept[rivals] = could_be_best(part(progress, 9, 10), contest, metric.better, level, method.seed)
    ranks = _ranks([metric.better * (entries[at].standing.result.value or 0) for at in places])
    standings = [
        replace(
            entries[at].standing, rank=rank, could_be_best=None if no_set else bool(kept[stands_for[at]]) or rank == 1
        )
        for at, rank in zip(places, ranks, strict=True)
    ]
    standings.sort(key=lambda own: own.rank or 0)
    standings += [entry.standing for entry in entries if entry.standing.result.value is None]
    return Ranking(metric, standings, everyone.cohort.statement, folds.design if folds else "", no_set)


def _with_all_models(progress: Progress, study: Study) -> Study:
    if not study.setup.hidden:
        return study
    setup = replace(study.setup, hidden=frozenset())
    whole = analyse(progress, study.cohort.dataset.files, setup, study.source)
    return next(own for own in whole.parts if own.task is study.task)


def _among(study: Study, models: dict[str, Any]) -> Study:
    return replace(study, cohort=replace(study.cohort, models=models))


def _in_folds(study: Study, subject: Any, metric: Metric, work: Work) -> tuple[Result, Array]:
    found = fold_values(study, subject, metric, work) if not subject.lacks(metric) else None
    return mean_result(study, subject, metric, work), found.values if found else np.empty(0)


def _objection(subject: Subject, reference: Subject, metric: Metric) -> Reason | None:
    if subject.is_twin_of(reference, metric):
        return None
    pairing = subject.paired_with(reference, metric)
    if pairing.is_exploratory or pairing.set_again:
        return PICKED
    return pairing.no_difference or pairing.no_interval


def _too_few(sample: Sample) -> Reason | None:
    if isinstance(sample, BinarySample) and min(sample.positives, sample.negatives) == 1:
        return Reason(phrase("one of the classes has only one case"))
    return why_too_few_ids(sample)


def _ranks(merits: Sequence[float]) -> list[int]:
    """Sums of weights that were added in another order still tie."""
    ranks, order = [1] * len(merits), sorted(range(len(merits)), key=merits.__getitem__, reverse=True)
    for place, (before, at) in enumerate(pairwise(order), 2):
        is_tied = math.isclose(merits[at], merits[before], rel_tol=1e-13)
        ranks[at] = ranks[before] if is_tied else place
    return ranks


def with_the_best_shown(progress: Progress, study: Study) -> Study:
    """Of more models than can be shown at once, the best few, and those that the setup singles out."""
    setup, files, names = study.setup, study.cohort.dataset.files, list(study.cohort.models)
    if len(names) <= MOST_SHOWN:
        return study
    everyone = frozenset(setup.model_names)
    named = [name for name in (setup.reference, setup.leader if len(setup.thresholds) == 1 else None) if name in names]
    few = analyse(part(progress, 0, 10), files, replace(setup, hidden=everyone - {*named, names[0]}), study.source)
    first = few.parts[0]
    ranking = rank_models(
        lambda done: progress(0.1 + 0.8 * done), first, first.ranking_metric, Work(), values_only=True
    )
    best = [own.name for own in ranking.standings[:SHOWN_AT_FIRST]]
    setup = replace(setup, hidden=everyone - {*best, *named}, reference=setup.reference or best[0], colours=tuple(best))
    return analyse(part(progress, 9, 10), files, setup, few.source).viewed(active=best[0])
