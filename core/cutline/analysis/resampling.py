"""Resampling for models: which unit is drawn, and when a large-sample formula takes its place."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from cutline.analysis import choosing
from cutline.analysis.cuts import MATCHING, Cut
from cutline.analysis.model import Cases, Model, Outcomes
from cutline.metrics.catalogue import METRICS
from cutline.metrics.definition import MatrixMetric, Method, SweepMetric
from cutline.progress import Progress, unwatched
from cutline.setup import Link, Origin
from cutline.statistics import bootstrap, intervals, rules
from cutline.statistics.bootstrap import Design
from cutline.statistics.calibration import RatioOfSums
from cutline.statistics.intervals import Interval
from cutline.statistics.sweep import ROWS_AT_ONCE, Sweep
from cutline.statistics.tally import CHUNK, Array, Matrix, Tally, Values, chunks
from cutline.text import counted


class Band(NamedTuple):
    x: Array
    low: Array
    high: Array


def outline(band: Band) -> tuple[Array, Array]:
    return np.r_[band.x, band.x[::-1]], np.r_[band.low, band.high[::-1]]


LARGE_SAMPLE = 200_000
LARGE_CLASS = 1_000
NO_RESAMPLES = "it needs resampling, which is switched off"
PILOT_POINTS, PILOT_RESAMPLES, NEARBY_POINTS = 400, 100, 128
FEWEST_IDS = 20  # set by tests/benchmarks/false_claims.py


class Basis(NamedTuple):
    """The IDs that a figure rests on."""

    ids: int
    which: str = ""


_COUNTED: WeakKeyDictionary[Outcomes, list[int]] = WeakKeyDictionary()  # pages ask at every drawing


def why_too_few_ids(cases: Outcomes, basis: Basis | None = None) -> str | None:
    """A few IDs cannot show how much IDs differ. A yes-or-no question rests by default on its rarer class."""
    if cases.ids is None:
        return None
    ids, which = basis or (rarest_class(cases) if isinstance(cases, Cases) else Basis(cases.id_count))
    if ids >= FEWEST_IDS:
        return None
    return f"it rests on only {counted(ids, 'ID')}{which}, and an interval or test takes {FEWEST_IDS}"


def rarest_class(cases: Outcomes) -> Basis:
    """Of the classes that occur, the one that the fewest IDs have."""
    if cases.ids is None:
        return Basis(cases.n)
    fewest = min(filter(None, _ids_in_each_class(cases)))
    return Basis(fewest, " in the smallest class" if fewest < cases.id_count else "")


def basis_at(metric: MatrixMetric, *splits: tuple[Model, int]) -> Basis | None:
    """A share rests on the IDs in its total, such as the flagged for PPV. Each model comes with its cut's index."""
    cases = splits[0][0].cases
    if cases.ids is None or metric.share is None:
        return None
    totals = []
    for model, index in splits:
        truth, flagged = cases.truth, model.sweep.flags(model.scores, model.sweep.threshold(index))
        rows = Matrix(truth & flagged, ~truth & flagged, truth & ~flagged, ~truth & ~flagged)
        totals.append(_ids_among(cases.ids, metric.share(rows)[1]))
    return Basis(min(totals))


def ids_by_class(cases: Cases) -> tuple[int, int]:
    """How many IDs have a positive case, and a negative one."""
    if cases.ids is None:
        return cases.positives, cases.negatives
    negatives, positives = _ids_in_each_class(cases)
    return positives, negatives


def _ids_in_each_class(cases: Outcomes) -> list[int]:
    assert cases.ids is not None
    if cases not in _COUNTED:
        classes = range(max(int(cases.truth.max()), 1) + 1)
        _COUNTED[cases] = [_ids_among(cases.ids, cases.truth == number) for number in classes]
    return _COUNTED[cases]


def _ids_among(ids: Array, rows: Array) -> int:
    return int(np.count_nonzero(np.bincount(ids.compress(rows))))


def is_large(cases: Cases) -> bool:
    return cases.n > LARGE_SAMPLE and min(cases.positives, cases.negatives, cases.id_count // 10) >= LARGE_CLASS


def draw(
    progress: Progress,
    views: Sequence[tuple[Model, Sweep]],
    statistic: Callable[[list[Tally]], Array],
    method: Method,
) -> Array:
    """A statistic on each resample. Each model is seen through a thinning of its sweep; all get the same resamples."""
    return bootstrap.resample(
        progress, _design(views), lambda cells: statistic([*map(Tally.of_cells, cells)]), method.resamples, method.seed
    )


def _design(views: Sequence[tuple[Model, Sweep]]) -> Design:
    cases, tallies = views[0][0].cases, [sweep.tally for _, sweep in views]
    if cases.ids is None and len(views) == 1:
        return Design(tallies[0].cells())
    cells = [sweep.cell_of_each(cases.truth, model.scores) for model, sweep in views]
    return design_of(cases, [2 * tally.last for tally in tallies], cells)


def design_of(cases: Outcomes, shape: list[int], cells: list[Array]) -> Design:
    if cases.ids is None:
        return Design.of_cases(shape, cells, cases.counts)
    return Design.of_ids(shape, cells, cases.counts, cases.ids)


def interval_from(
    draws: Array, cases: Outcomes, method: Method, detail: str = "", unit: float = 1, basis: Basis | None = None
) -> Interval:
    if lack := why_too_few_ids(cases, basis):
        return Interval(reason=lack)
    name = "percentile bootstrap" + (" of whole IDs" if cases.ids is not None else "") + detail
    return bootstrap.percentile_interval(draws, method.confidence, name, unit)


def share_by_ids(all_hit: bool, ids: int, method: Method) -> Interval:
    """Resampling cannot move a share of 0 or 1, so each ID counts as one case."""
    return Interval(*intervals.wilson(ids * all_hit, ids, method.confidence), f"Wilson, on the number of IDs ({ids:,})")


def band_from(x: Array, draws: Array, method: Method) -> Band | None:
    """Pointwise percentile intervals of a curve."""
    if not len(draws := draws[np.isfinite(draws).all(axis=1)]):
        return None
    low, high = np.quantile(draws, [(1 - method.confidence) / 2, (1 + method.confidence) / 2], axis=0)
    return Band(x, low, high)


def draw_sweep_metrics(
    progress: Progress, models: Sequence[Model], metrics: Sequence[SweepMetric], method: Method
) -> Array:
    """By resample, model and metric. The metrics have the same `points`."""
    views = [(model, metrics[0].points(model.sweep)) for model in models]
    statistics = [[metric.statistic(sweep, method) for metric in metrics] for _, sweep in views]
    terms = [[statistic.terms for statistic in own if isinstance(statistic, RatioOfSums)] for own in statistics]
    if len(terms[0]) == len(metrics):
        sums = bootstrap.resample_sums(
            progress, _design(views), list(map(np.vstack, terms)), method.resamples, method.seed
        )
        ratios = RatioOfSums.of_sums(sums.reshape(-1, 3)).reshape(method.resamples, len(models), len(metrics))
        return np.where(np.isfinite(ratios), ratios, np.nan)

    def values(tallies: list[Tally]) -> Array:
        by_model = [[statistic(tally) for statistic in own] for own, tally in zip(statistics, tallies, strict=True)]
        return np.where(np.isfinite(by_model), by_model, np.nan).transpose(2, 0, 1)

    return draw(progress, views, values, method)


def sharing_resamples(metric: SweepMetric, method: Method) -> tuple[SweepMetric, ...]:
    """The metrics that are resampled together with this one."""
    if metric.interval:  # it is resampled for repeated IDs only, and may be slow
        return (metric,)
    others = (other for other in METRICS.values() if isinstance(other, SweepMetric) and other.applies(method))
    return tuple(other for other in others if other.points is metric.points and not other.interval)


def large_sample_name(cases: Cases) -> str:
    return "infinitesimal jackknife" + (" over whole IDs" if cases.ids is not None else "")


def large_sample_error(
    progress: Progress, metric: SweepMetric, method: Method, model: Model, reference: Model | None = None
) -> float:
    """The standard error of a metric, or of its difference from the reference's, from each case's influence."""
    cases, influences = model.cases, []
    for of in filter(None, (model, reference)):
        sweep = metric.points(of.sweep)
        influences.append(metric.statistic(sweep, method).influence(sweep))
    if reference is None and cases.ids is None:
        pieces = (
            (np.full(len(scores), not at), scores, own)
            for scores, *both in sweep.pieces()
            for at, own in enumerate(both)
        )
        return math.sqrt(
            sum(
                weights @ influences[0](truth, scores.astype(sweep.keys.dtype)) ** 2
                for truth, scores, weights in pieces
            )
        )
    squares, by_id = 0.0, np.zeros(0 if cases.ids is None else cases.id_count)
    for rows in chunks(len(cases.truth), ROWS_AT_ONCE if metric.requires == "scores" else CHUNK):
        progress(rows.start / len(cases.truth))
        influence = influences[0](cases.truth[rows], model.scores[rows])
        if reference:
            influence -= influences[1](cases.truth[rows], reference.scores[rows])
        weighted = influence if cases.counts is None else cases.counts[rows] * influence
        if cases.ids is None:
            squares += weighted @ influence
        else:
            np.add.at(by_id, cases.ids[rows], weighted)
    return math.sqrt(squares + by_id @ by_id)


def matrix_values(metrics: Sequence[MatrixMetric], matrix: Matrix, method: Method) -> Array:
    """One column for each metric; NaN where it is undefined, and infinite where a ratio is."""
    floats = matrix.as_floats()
    return np.stack([metric.of(floats, method) for metric in metrics], axis=-1)


def draw_at_thresholds(
    progress: Progress, cuts: Sequence[Cut], statistic: Callable[[list[Matrix]], Array], method: Method
) -> Array:
    """A statistic of the models' matrices. A threshold that a rule or a link set is set again in each resample."""
    involved = list(dict.fromkeys([*(cut.leader for cut in cuts if cut.leader), *cuts]))  # the leader first
    sweeps = [_candidates(cut, involved) for cut in involved]
    if is_large(cuts[0].model.cases) and not all(map(stays, involved)):
        sweeps = near_the_estimates(involved, sweeps, method)

    def of_tallies(tallies: list[Tally]) -> Array:
        picks = _pick_again(involved, sweeps, tallies)
        values = statistic([tallies[at].matrix(picks[at]) for at in map(involved.index, cuts)])
        values[(np.array(picks) == rules.UNMET).any(axis=0)] = np.nan
        return values

    return draw(progress, [(cut.model, sweep) for cut, sweep in zip(involved, sweeps, strict=True)], of_tallies, method)


def stays(cut: Cut) -> bool:
    return cut.threshold.origin not in (Origin.RULE, Origin.MATCHED)


def _candidates(cut: Cut, involved: list[Cut]) -> Sweep:
    sweep = cut.model.sweep
    if stays(cut):
        return sweep.split_at(cut.index)
    lends_its_value = any(other.link is Link.VALUE for other in involved)
    return choosing.candidates(cut.model, cut.threshold.rule) if cut.threshold.rule and not lends_its_value else sweep


def _pick_again(cuts: list[Cut], sweeps: list[Sweep], tallies: list[Tally]) -> list[Values]:
    picks: list[Values] = []
    for cut, sweep, tally in zip(cuts, sweeps, tallies, strict=True):
        if stays(cut):
            picks.append(np.ones(len(tally.tp), dtype=int))
        elif cut.threshold.rule:
            picked = choosing.pick(cut.model, cut.threshold.rule, tally)
            picks.append(np.where(picked == rules.UNMET, picked, rules.at_observed_score(tally, picked)))
        elif cut.link is Link.VALUE:
            value = sweeps[0].sign * sweeps[0].keys[np.maximum(picks[0], 1) - 1]
            picks.append(sweep.index_of_key((sweep.sign * value).astype(sweep.keys.dtype)))
        else:
            picks.append(MATCHING[cut.link](tally, tallies[0].matrix(picks[0])))
    return picks


def near_the_estimates(cuts: list[Cut], sweeps: list[Sweep], method: Method) -> list[Sweep]:
    """With many rows, resampled thresholds stay close to the estimate. A pilot run finds how close."""
    coarse = [s if stays(cut) else s.spaced(0, s.tally.last, PILOT_POINTS) for cut, s in zip(cuts, sweeps, strict=True)]
    views = [(cut.model, sweep) for cut, sweep in zip(cuts, coarse, strict=True)]
    pilot = replace(method, resamples=PILOT_RESAMPLES)
    picks = draw(unwatched, views, lambda tallies: np.stack(_pick_again(cuts, coarse, tallies), axis=-1), pilot)
    narrowed = []
    for cut, sweep, rough, picked in zip(cuts, sweeps, coarse, picks.T, strict=True):
        picked = np.append(picked[picked != rules.UNMET], rough.keys.searchsorted(sweep.sign * cut.value))
        margin = np.ptp(picked) // 2 + 2
        ends = np.clip([picked.min() - margin, picked.max() + margin], 1, rough.tally.last)
        start, stop = sweep.index_of_key(rough.keys[ends - 1])
        narrowed.append(sweep if stays(cut) else sweep.spaced(start if ends[0] > 1 else 0, stop, NEARBY_POINTS))
    return narrowed
