"""Two thresholds make three zones: rule out, grey, and rule in."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cutline.analysis import resampling
from cutline.analysis.analysis import Analysis
from cutline.analysis.cuts import Cut
from cutline.analysis.model import Model
from cutline.analysis.results import Result
from cutline.analysis.work import Work
from cutline.metrics.catalogue import ZONE_METRICS
from cutline.metrics.definition import Method
from cutline.progress import Progress
from cutline.statistics.intervals import Interval
from cutline.statistics.tally import Array, Matrix, Tally

ZONES = {"rule_in": "Rule in", "grey": "Grey zone", "rule_out": "Rule out"}
ZONE_COUNTS = "positives", "negatives"


@dataclass(frozen=True)
class Zones:
    rule_out: Cut  # cases that it does not flag are ruled out
    rule_in: Cut

    @property
    def conditions(self) -> list[str]:
        """In the order of `ZONES`."""
        low, high = self.rule_out.text, self.rule_in.text
        if self.rule_in.model.column.lower_is_positive:
            return [f"≤ {high}", f"> {high} to {low}", f"> {low}"]
        return [f"≥ {high}", f"{low} to < {high}", f"< {low}"]

    @property
    def indices(self) -> tuple[int, ...]:
        return 0, self.rule_in.index, self.rule_out.index, self.rule_in.model.sweep.tally.last


def zones_of(analysis: Analysis, name: str) -> Zones | None:
    if (second := analysis.second_cut(name)) is None:
        return None
    first = analysis.setup.zones[name].first
    both = (Cut(second.model, first) if first else analysis.cuts[name]), second
    return Zones(*sorted(both, key=lambda cut: cut.model.sweep.sign * cut.value, reverse=True))


def zone_matrices(tally: Tally, indices: tuple[int, ...] | Array) -> list[Matrix]:
    """For each zone, the matrix of a test that flags just that zone."""
    matrices = []
    for start, stop in pairwise(indices):
        tp, fp = (totals[..., stop] - totals[..., start] for totals in (tally.tp, tally.fp))
        matrices.append(Matrix(tp, fp, tally.positives - tp, tally.negatives - fp))
    return matrices


def zone_results(zones: Zones, method: Method, work: Work) -> list[Result]:
    model, results = zones.rule_in.model, []
    resampled = None
    if model.cases.ids is not None and method.resamples:
        resampled = work.get(_resampled, model, zones.indices, method)
    for zone, counts in zip(ZONES, zone_matrices(model.sweep.tally, zones.indices), strict=True):
        if unknown := zones.rule_in.unknown or zones.rule_out.unknown:
            results += [Result(model.name, key, zone=zone, reason=unknown) for key in (*ZONE_COUNTS, *ZONE_METRICS)]
            continue
        matrix = Matrix(*map(int, counts))
        results += [
            Result(model.name, key, n, zone=zone) for key, n in zip(ZONE_COUNTS, (matrix.tp, matrix.fp), strict=True)
        ]
        for key, metric in ZONE_METRICS.items():
            reason = metric.why_undefined(matrix)
            value = None if reason else float(metric.of(matrix.as_floats(), method))
            interval: Interval | None = Interval(reason=resampling.NO_RESAMPLES)
            if model.cases.ids is None and metric.interval:
                interval = metric.interval(matrix, method)
            elif reason or method.resamples:
                interval = Interval() if reason else None if resampled is None else resampled[zone, key]
            results.append(Result(model.name, key, value, zone=zone, reason=reason).with_interval(interval))
    return results


def _resampled(
    progress: Progress, model: Model, indices: tuple[int, ...], method: Method
) -> dict[tuple[str, str], Interval]:
    distinct, places = np.unique(indices, return_inverse=True)

    def values(tallies: list[Tally]) -> Array:
        metrics = list(ZONE_METRICS.values())
        return np.hstack(
            [resampling.matrix_values(metrics, zone, method) for zone in zone_matrices(tallies[0], places)]
        )

    draws = resampling.draw(progress, [(model, model.sweep.thinned(distinct))], values, method)
    keys = [(zone, key) for zone in ZONES for key in ZONE_METRICS]
    everyone = resampling.Basis(model.cases.id_count)  # the total of a zone's share
    return {
        (zone, key): resampling.interval_from(
            column, model.cases, method, basis=everyone if ZONE_METRICS[key].share else None
        )
        for (zone, key), column in zip(keys, draws.T, strict=True)
    }
