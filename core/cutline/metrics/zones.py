"""The metrics of a zone or band of scores, from the matrix of a test that flags just that."""

from dataclasses import replace
from typing import cast

from cutline.metrics.amounts import FOUND_SHARE
from cutline.metrics.binary import CHANGES_WITH_PREVALENCE, FALSE_ALARMS, FLAGGED, METRICS, NEGATIVES, POSITIVES
from cutline.metrics.definition import MatrixMetric, Metric, Parameters
from cutline.statistics.forms import Form, PredictiveValue, Share
from cutline.statistics.tally import Matrix
from cutline.vocabulary import phrase

ANY_CASE = FLAGGED._replace(reason=phrase("the zone holds no cases"))


def _like(key: str) -> MatrixMetric:
    return cast(MatrixMetric, METRICS[key])


def _predictive_values(ending: str, short_ending: str) -> tuple[MatrixMetric, MatrixMetric]:
    ppv, there = _like(f"ppv{ending}"), ", at the prevalence that you gave" if ending else ""

    def opposite(matrix: Matrix, given: Parameters) -> Form | None:
        form = ppv.form(matrix, given)
        return (
            form._replace(is_negative=True) if isinstance(form, PredictiveValue) else Share(matrix.fp, matrix.flagged)
        )

    ppv = replace(
        ppv,
        key=f"zone_ppv{ending}",
        short=f"PPV{short_ending}",
        alias="",
        meaning=f"The share of the cases in this zone that are positive{there}.",
        formula="positives in the zone / cases in the zone",
        needs=(*ppv.needs[:-1], ANY_CASE),
    )
    return ppv, replace(
        ppv,
        key=f"zone_npv{ending}",
        short=f"NPV{short_ending}",
        meaning=f"The share of the cases in this zone that are negative{there}.",
        formula="negatives in the zone / cases in the zone",
        of=lambda matrix, given: 1 - ppv.of(matrix, given),
        share=None if ending else lambda matrix: (matrix.fp, matrix.flagged),
        form=opposite,
    )


SHARE = replace(
    _like("flagged_share"),
    key="zone_share",
    short="Share of cases",
    meaning="The share of all cases whose score lies in this zone.",
    formula="cases in the zone / all cases",
    use="To see how many cases two thresholds leave undecided.",
    limits="It changes with prevalence. A wide grey zone leaves many cases undecided.",
)
LIKELIHOOD_RATIO = replace(
    _like("lr_positive"),
    key="likelihood_ratio",
    short="Likelihood ratio",
    alias="",
    meaning="The factor by which a score in this zone multiplies the odds of being positive.",
    formula="share of the positives in the zone / share of the negatives in the zone",
    limits="It is unsteady when the zone holds few cases.",
    needs=(
        POSITIVES,
        NEGATIVES,
        ANY_CASE,
        FALSE_ALARMS._replace(reason="the zone holds no negatives, so it would be infinite"),
    ),
)
HERE, THERE = _predictive_values("", ""), _predictive_values("_at_prevalence", " in my population")
RATE = replace(HERE[0], key="band_rate", short="Positive rate", limits=CHANGES_WITH_PREVALENCE)
RATE_THERE = replace(THERE[0], key="band_rate_at_prevalence", short="Rate in my population")
CAPTURE = replace(
    _like("sensitivity"),
    key="band_capture",
    short="Capture",
    alias="",
    meaning="The share of all positives whose score lies in this band.",
    formula="positives in the band / all positives",
    limits="A wide band captures more, so read it with the number of cases.",
)
AMOUNT_CAPTURE = replace(
    FOUND_SHARE,
    key="band_amount_share",
    meaning="The share of all positives' amount that lies in this band.",
    formula="amount of the positives in the band / amount of all positives",
    limits=CAPTURE.limits,
)

OF_A_ZONE: tuple[Metric, ...] = SHARE, LIKELIHOOD_RATIO, *HERE, *THERE
OF_A_BAND: tuple[Metric, ...] = RATE, RATE_THERE, CAPTURE, LIKELIHOOD_RATIO, AMOUNT_CAPTURE
ZONE_METRICS = {metric.key: metric for metric in (*OF_A_ZONE, *OF_A_BAND)}
