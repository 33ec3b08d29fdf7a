"""The metrics on what the positives are worth."""

import numpy as np

from cutline.metrics.definition import AmountMetric, Need, Unit
from cutline.statistics.amounts import Takings
from cutline.statistics.intervals import FRACTIONS, POSITIVE_NUMBERS, Scale
from cutline.statistics.tally import Values, ratio
from cutline.vocabulary import phrase


def profit(takings: Takings, alert_cost: float, total: float) -> Values:
    """For `total` cases like these."""
    with np.errstate(invalid="ignore"):  # a resample may leave no case out
        return (takings.found - alert_cost * takings.matrix.flagged) * ratio(total, takings.matrix.n)


FOUND = AmountMetric(
    key="amount_found",
    short="Amount found",
    meaning="The sum of the amounts of the positive cases that are flagged.",
    formula="sum of the amounts of the true positives",
    span="0 to the amount of all positives",
    use="Where cases differ in what is at stake, as with fraud or loans.",
    limits="It grows with the number of cases, so between groups or data sets compare its share instead.",
    unit=Unit.AMOUNT,
    of=lambda takings, given: profit(takings, 0, given.total),
    scale=POSITIVE_NUMBERS,
    requires="amounts",
)
FOUND_SHARE = AmountMetric(
    key="amount_found_share",
    short="Share of the amount",
    meaning="The share of all positives' amount that belongs to those that are flagged.",
    formula="amount of the true positives / amount of all positives",
    span="0 to 100%",
    use="In place of sensitivity, where finding a large case matters more than finding a small one.",
    limits="Flagging everyone makes it 100%, so compare models at the same number flagged.",
    if_not_finite="every positive's amount is 0",
    unit=Unit.PERCENT,
    of=lambda takings, _: ratio(takings.found, takings.found + takings.missed),
    scale=FRACTIONS,
    needs=(Need(lambda m: m.positives, phrase("there are no positive cases")),),
    requires="amounts",
    leads=True,
)
PROFIT = AmountMetric(
    key="profit",
    short="Profit",
    meaning="The amount found, less the cost of each flag.",
    formula="amount of the true positives − cost of a flag × (TP + FP)",
    span="any number; 0 for flagging no one",
    use="To weigh what is found against the work of looking.",
    limits="It assumes that a flag saves a positive's whole amount. It grows with the number of cases.",
    if_not_finite=phrase("it needs the cost of a flag"),
    unit=Unit.AMOUNT,
    of=lambda takings, given: profit(takings, given.alert_cost, given.total),
    scale=Scale(),
    requires="amounts",
    applies=lambda method: method.alert_cost is not None,
    needs_option="--alert-cost",
    leads=True,
)
