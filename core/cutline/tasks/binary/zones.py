"""Two thresholds make three zones: rule out, grey, and rule in."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from cutline.inference.result import Reason, Result
from cutline.inference.subjects import Subject
from cutline.metrics.definition import Metric
from cutline.statistics.sample import BinarySample
from cutline.statistics.tally import Matrix
from cutline.tasks.binary.cuts import LACKING, Cut, Flagging
from cutline.tasks.binary.study import BinaryStudy

ZONES = {"rule_in": "Rule in", "grey": "Grey zone", "rule_out": "Rule out"}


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
    def each(self) -> list["Zone"]:
        model = self.rule_in.model
        indices = 0, self.rule_in.index, self.rule_out.index, model.sweep.tally.last
        unknown = self.rule_in.unknown or self.rule_out.unknown
        spans = zip(ZONES, pairwise(indices), strict=True)
        return [Zone(key, Flagging(model, *span), unknown) for key, span in spans]


@dataclass(frozen=True)
class Zone(Subject):
    """Judged as a test that flags just this zone."""

    key: str
    table: Flagging
    unknown: str

    @property
    def name(self) -> str:
        return self.table.model.name

    @property
    def sample(self) -> BinarySample:
        return self.table.sample

    @property
    def known_matrix(self) -> Matrix | None:
        return None if self.unknown else self.table.matrix

    def blank(self, metric: Metric) -> Result:
        return Result(self.name, metric.key, zone=self.key)

    def lacks(self, metric: Metric) -> Reason | None:
        if metric.requires == "amounts" and self.sample.amount is None:
            return LACKING["amounts"]
        return Reason(self.unknown) if self.unknown else None

    @property
    def counts(self) -> dict[str, float | None]:
        matrix = self.known_matrix
        return {"positives": matrix.tp, "negatives": matrix.fp} if matrix else {"positives": None, "negatives": None}


def offered(study: BinaryStudy, metrics: Iterable[Metric]) -> list[Metric]:
    """Those of a zone or band that this study has a use for."""
    has_amounts, method = study.cohort.sample.amount is not None, study.setup.method
    return [metric for metric in metrics if metric.applies(method) and (has_amounts or metric.requires != "amounts")]


def zones_of(study: BinaryStudy, name: str) -> Zones | None:
    if (second := study.second_cut(name)) is None:
        return None
    first = study.setup.zones[name].first
    both = (Cut(second.model, first, words=study.words) if first else study.cuts[name]), second
    return Zones(*sorted(both, key=lambda cut: cut.model.sweep.sign * cut.value, reverse=True))
