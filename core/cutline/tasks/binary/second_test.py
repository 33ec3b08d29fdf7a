"""How many cases need the second test of a pair, where it is done only when the first leaves the answer open."""

from dataclasses import dataclass, replace

from cutline.inference import subjects as inference
from cutline.inference.result import Reason, Result
from cutline.inference.subjects import Subject
from cutline.metrics.binary import METRICS
from cutline.metrics.definition import Metric
from cutline.metrics.method import Method
from cutline.statistics.sample import BinarySample
from cutline.statistics.tally import Matrix
from cutline.study.wording import with_interval
from cutline.tasks.binary.cuts import Flagging
from cutline.tasks.binary.pairs import PairCut
from cutline.text import level
from cutline.work import Work

SECOND_TEST = replace(
    METRICS["flagged_share"],
    key="second_test_share",
    short="Share needing the second model",
    meaning="The share of all cases for which the first model of a pair leaves the answer open.",
    formula='cases not flagged (for "either") or flagged (for "both") by the first model / all cases',
    use="To plan the work and cost of using one model after the other.",
)


@dataclass(frozen=True)
class _LeftOpen(Subject):
    """Judged as a test that flags the cases that go on to the second part."""

    pair: str
    table: Flagging
    unknown: str

    @property
    def name(self) -> str:
        return self.pair

    @property
    def sample(self) -> BinarySample:
        return self.table.sample

    @property
    def known_matrix(self) -> Matrix | None:
        return None if self.unknown else self.table.matrix

    def lacks(self, metric: Metric) -> Reason | None:
        return Reason(self.unknown) if self.unknown else None


def second_test_share(pair: PairCut, method: Method, work: Work) -> Result:
    first = pair.parts[0]
    cleared = Flagging(first.model, first.index, first.model.sweep.tally.last)
    subject = _LeftOpen(pair.name, first.table if pair.model.needs_both else cleared, first.unknown)
    return inference.result(subject, SECOND_TEST, method, work)


def second_test_sentence(pair: PairCut, method: Method, work: Work) -> str:
    """Empty until the share is known."""
    found, (first, second) = second_test_share(pair, method, work), (cut.name for cut in pair.parts)
    if found.value is None:
        return (
            ""
            if found.pending
            else f"How many would need {second} after {first} is unknown: {pair.words.of(found.reason)}."
        )
    share = with_interval(SECOND_TEST, found, pair.sample.n, f"{level(method.confidence)} interval")
    if pair.model.needs_both:
        when = pair.words.either(test=f"when {first} is positive", model=f"for the cases that {first} flags")
    else:
        when = pair.words.either(test=f"when {first} is negative", model=f"for the cases that {first} does not flag")
    return f"If {second} is done only {when}, {share} of all {pair.words('cases')} need it."
