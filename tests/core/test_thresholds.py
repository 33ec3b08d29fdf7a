"""Where thresholds start, how they are printed, linked and snapped."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from cutline import CutlineError
from cutline.metrics.goals import GOALS, Rule
from cutline.progress import unwatched
from cutline.setup.columns import ModelColumn
from cutline.statistics.sample import BinarySample
from cutline.tasks.binary.curves import PrecisionRecallCurve, RocCurve
from cutline.tasks.binary.distribution import histogram, score_axis
from cutline.tasks.binary.model import BinaryModel
from support.tables import Results, counted_by_hand, study

TIED_ROWS = st.lists(st.tuples(st.booleans(), st.integers(2, 12).map(float)), min_size=2, max_size=30).filter(
    lambda rows: len({y for y, _ in rows}) == 2
)


def model_of(truth, scores, lower=False):
    return BinaryModel(
        ModelColumn("s", lower_is_positive=lower), BinarySample(np.array(truth, dtype=bool)), np.asarray(scores)
    )


def attainable(truth, scores):
    return [counted_by_hand(truth, scores, threshold) for threshold in (math.inf, *sorted(set(scores), reverse=True))]


@given(st.data(), st.sampled_from([32, 64]), st.booleans())
def test_a_printed_threshold_reproduces_its_matrix_with_the_fewest_places(data, bits, lower):
    floats = data.draw(st.lists(st.floats(allow_nan=False, width=bits), min_size=1, max_size=8))
    scores = np.array(floats, dtype=f"float{bits}")
    scores = np.append(scores, np.nextafter(scores[0], scores.dtype.type(0)))  # differs in the last bit
    written = np.array([float(str(score)) for score in scores])
    sweep = model_of([True] * len(scores), scores, lower).sweep
    for index in range(sweep.first, sweep.tally.last + 1):
        threshold = sweep.threshold(index)
        flagged = counted_by_hand([True] * len(scores), written, float(repr(threshold)), lower)["tp"]
        assert flagged == sweep.tally.tp[index] == sweep.flags(scores, threshold).sum()
        if math.isfinite(threshold) and (places := -Decimal(repr(threshold)).normalize().as_tuple().exponent) > 0:
            coarse = Fraction(10) ** (1 - places)
            neighbours = [float(rounded(Fraction(threshold) / coarse) * coarse) for rounded in (math.floor, math.ceil)]
            assert all(sweep.index(neighbour) != index for neighbour in neighbours)


def test_among_equally_short_thresholds_the_nearest_to_the_observed_score_is_taken():
    sweep = model_of([0, 1, 1], [0.12, 0.57, 250.5]).sweep
    assert [sweep.threshold(index) for index in range(4)] == [251, 250, 0.5, 0]


def test_a_32_bit_score_meets_the_threshold_that_it_is_written_as():
    table = pd.DataFrame({"y": [1, 1, 0], "s": np.array([0.7, 0.9, 0.1], dtype="float32")})
    assert Results(table, score="s", threshold=0.7)("tp").value == 2
    assert Results(table, score="s", threshold=0.70000001)("tp").value == 1
    assert Results(table, score="s", threshold=0.1, lower_is_positive="s")("fp").value == 1


@given(TIED_ROWS)
def test_scores_that_are_not_risks_start_at_the_most_sensitive_youden_optimum(rows):
    truth, scores = zip(*rows, strict=True)
    results = Results(pd.DataFrame({"y": truth, "s": scores}), score="s", resamples=0)

    def merit(m):
        return Fraction(m["tp"], m["tp"] + m["fn"]) - Fraction(m["fp"], m["fp"] + m["tn"]), m["tp"]

    assert results.matrix() == max(attainable(truth, scores), key=merit)
    assert "Youden" in results("threshold").method


def test_risks_start_at_a_half_unless_they_are_said_not_to_be_risks():
    usual = Results(study(), score="a")("threshold")
    assert (usual.value, usual.method) == (0.5, "the default, not chosen on these data")
    assert "Youden" in Results(study(), score="a", not_risk="a")("threshold").method
    assert Results(study(), score="a", threshold=0.31)("threshold").method == "given by the user"
    assert Results(study(), score="a", threshold=0.31, in_advance=True)("threshold").method == "specified in advance"


def test_a_threshold_for_one_model_leaves_the_other_at_its_default():
    results = Results(study(), score=["a", "b"], threshold={"b": 0.2})
    assert (results("threshold", "a").value, results("threshold", "b").value) == (0.5, 0.2)


@pytest.mark.parametrize("link", ["sensitivity", "specificity", "flagged"])
@pytest.mark.parametrize("places", [None, 1])
def test_a_linked_model_comes_as_close_as_it_can(link, places):
    table = study(places=places)
    results = Results(table, score=["a", "b"], threshold="a=0.4", link=link, resamples=0)
    lead, options = results.matrix("a"), attainable(table.y, table.b)
    expected = {
        "sensitivity": next(m for m in options if m["tp"] >= lead["tp"]),
        "specificity": [m for m in options if m["fp"] <= lead["fp"]][-1],
        "flagged": [m for m in options if m["tp"] + m["fp"] <= lead["tp"] + lead["fp"]][-1],
    }
    assert results.matrix("b") == expected[link] == counted_by_hand(table.y, table.b, results("threshold", "b").value)


@given(TIED_ROWS, st.floats(0.001, 1))
def test_lines_snap_to_the_best_attainable_point(rows, place):
    truth, scores = zip(*rows, strict=True)
    model, points = model_of(truth, scores), attainable(truth, scores)
    positives, negatives = sum(truth), len(truth) - sum(truth)
    by_fpr = min(points, key=lambda m: (abs(m["fp"] - place * negatives), m["fp"], -m["tp"]))
    by_recall = min(points, key=lambda m: (abs(m["tp"] - place * positives), m["tp"], m["fp"]))
    assert points[RocCurve(model).snap_x(place)] == by_fpr
    assert points[RocCurve(model).snap_y(place)] == points[PrecisionRecallCurve(model).snap_x(place)] == by_recall
    precise = [m for m in points[1:] if m["tp"] / (m["tp"] + m["fp"]) >= place]
    if precise and place > positives / len(truth):
        assert points[PrecisionRecallCurve(model).snap_y(place)] == max(precise, key=lambda m: (m["tp"], -m["fp"]))


@pytest.mark.parametrize(("n", "places", "tolerance"), [(300, None, 1e-12), (300, 1, 1e-12), (200_000, None, 1e-3)])
def test_the_drawn_precision_recall_curve_encloses_the_average_precision(n, places, tolerance):
    table = study(n, places=places)
    curve = PrecisionRecallCurve(model_of(table.y, table.a))
    x, y = curve.through(curve.indices((0, 1), (0, 1), 600))
    assert len(x) < 5000
    assert np.trapezoid(y, x) == pytest.approx(average_precision_score(table.y, table.a), abs=tolerance)


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("scores", [[1, 2, 2, 3, 5, 5], [7] * 6, [0, 0.5, 1, 1, 0, 0.2], [-1e9, 3, 4, 5, 6, 1e-9]])
def test_the_histogram_holds_every_case_or_counts_it_as_out_of_view(scores, lower):
    model = model_of([0, 1] * 3, np.array(scores, dtype=float), lower)
    bins = histogram(unwatched, model, score_axis(model))
    inside = sum(bins.edges[0] <= score <= bins.edges[-1] for score in scores)
    assert 3 * (bins.positives.sum() + bins.negatives.sum()) == pytest.approx(inside)
    assert bins.beyond == 6 - inside <= 1


@pytest.mark.parametrize("lower", [False, True])
def test_skewed_scores_get_a_log_axis_whose_bars_hold_the_right_cases(lower):
    random = np.random.default_rng(0)
    truth = random.random(500) < 0.3
    scores = np.exp(random.normal(2 + 2 * truth, 0.5 + truth)).round(1)
    model = BinaryModel(ModelColumn("a", lower_is_positive=lower), BinarySample(truth), scores)
    bins = histogram(unwatched, model, axis := score_axis(model))
    assert axis.is_log
    nudged = np.log10(scores[truth]) + (-1e-9 if lower else 1e-9)  # a score on an edge is on its flagged side
    assert bins.positives * truth.sum() == pytest.approx(np.histogram(nudged, bins.edges)[0])
    assert not score_axis(BinaryModel(ModelColumn("a"), BinarySample(truth), np.log(scores) + 5)).is_log


@pytest.mark.parametrize(
    ("goal", "typed", "target"),
    [("profit", "0,125", 0.125), ("profit", "1,250.5", 1250.5), ("top", "0,050", 0.05), ("top", "2,500%", None)],
)
def test_a_comma_in_a_typed_target_groups_thousands_only_where_it_can(goal, typed, target):
    if target is None:
        with pytest.raises(CutlineError, match="could be"):
            Rule.typed(GOALS[goal], typed)
    else:
        assert Rule.typed(GOALS[goal], typed).target == target


@pytest.mark.parametrize(("goal", "truth", "scores"), [("ppv", [1, 0], [2, 2, 1, 1]), ("npv", [0, 1], [1, 1, 2, 2])])
def test_a_refusal_does_not_round_the_best_value_up_to_the_target(goal, truth, scores):
    table = pd.DataFrame({"y": truth * 2, "s": scores, "n": [2000, 21, 100, 3000]})  # 2,000 of 2,021 is 98.96%
    with pytest.raises(CutlineError, match=r"at any threshold is 98\.96%"):
        Results(table, score="s", count="n", choose=f"{goal}=0.99")
