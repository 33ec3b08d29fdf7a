"""The metrics that follow-up adds to those of a yes-or-no question."""

from typing import Any

from cutline.metrics.binary import POSITIVES
from cutline.metrics.definition import Metric, ModelMetric
from cutline.remembering import remembered
from cutline.statistics.concordance import ConcordanceIndex, Pairs, pairs_of
from cutline.vocabulary import phrase


@remembered
def _pairs(model: Any) -> Pairs:
    return pairs_of(model.sample, model.ordered)


def _concordance(is_unos: bool, **description: Any) -> ModelMetric:
    return ModelMetric(
        of=lambda model: ConcordanceIndex(model.sample, lambda: _pairs(model), is_unos),
        span="0 to 1; 0.5 for guessing",
        requires="scores",
        needs=(POSITIVES._replace(reason=phrase("no case has the event by the horizon")),),
        if_not_finite=phrase("no case is followed for longer than one with the event"),
        **description,
    )


_ALL = (
    _concordance(
        False,
        key="concordance_harrell",
        short="Harrell's C",
        meaning="Of two cases, the chance that the one with the more suspicious score has the event first.",
        formula="concordant pairs / pairs whose order is known, up to the horizon; tied scores count half",
        use="To judge the ranking over the whole time to the horizon. It is what most papers give.",
        limits="It depends on how long the cases were followed, so it differs between studies of one model.",
        leads=True,
    ),
    _concordance(
        True,
        key="concordance_uno",
        short="Uno's C",
        meaning="Like Harrell's C, with the pairs weighted so that it does not depend on the censoring.",
        formula="as Harrell's C, with each pair weighted by 1 / (chance of being uncensored at its event)²",
        use="To compare studies whose follow-up differs.",
        limits="Where few are still followed, a few late events decide it.",
    ),
)
CONCORDANCES: dict[str, Metric] = {metric.key: metric for metric in _ALL}
