"""Rules against brute force, out-of-bag figures against a plain loop, and what follows from a threshold."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.contingency_tables import Table2x2
from statsmodels.stats.proportion import proportion_confint

from cutline import CutlineError
from cutline.statistics.tally import Matrix
from cutline.tasks.binary.population import whole_people
from support.tables import Results, counted_by_hand, study

SCORES = st.one_of(st.integers(0, 9).map(float), st.just(math.inf))
ROWS = st.lists(st.tuples(st.booleans(), SCORES), min_size=2, max_size=40).filter(
    lambda rows: len({y for y, _ in rows}) == 2
)


def squared_mcc(tp, fp, fn, tn):
    margins, top = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn), tp * tn - fp * fn
    return Fraction(top * abs(top), margins) if margins else None


def assured(tp, fn):
    return tp and proportion_confint(tp, tp + fn, 0.1, "beta")[0] >= 0.6


# What each rule maximises, or None where a threshold is not allowed. Sensitivity, then specificity, breaks ties.
MERITS = {
    ("youden", None): lambda tp, fp, fn, tn: Fraction(tp, tp + fn) - Fraction(fp, fp + tn),
    ("mcc", None): squared_mcc,
    ("f-beta", 0.3): lambda tp, fp, fn, tn: Fraction(109 * tp, 109 * tp + 9 * fn + 100 * fp),
    ("cost", 0.1): lambda tp, fp, fn, tn: -(fn + 10 * fp),
    ("cost", 3): lambda tp, fp, fn, tn: -(3 * fn + fp),
    ("sensitivity=0.7", None): lambda tp, fp, fn, tn: tn if 10 * tp >= 7 * (tp + fn) else None,
    ("specificity=0.7", None): lambda tp, fp, fn, tn: tp if 10 * tn >= 7 * (tn + fp) else None,
    ("ppv=0.6", None): lambda tp, fp, fn, tn: tp if tp and 10 * tp >= 6 * (tp + fp) else None,
    ("top=7", None): lambda tp, fp, fn, tn: tp + fp if tp + fp <= 7 else None,
    ("assured-sensitivity=0.6", None): lambda tp, fp, fn, tn: tn if assured(tp, fn) else None,
}


@pytest.mark.parametrize(("rule", "weight"), MERITS)
@given(ROWS, st.booleans())
def test_each_rule_picks_what_brute_force_picks(rule, weight, rows, lower):
    table = pd.DataFrame(rows, columns=["y", "s"])
    points = [counted_by_hand(table.y, table.s, threshold) for threshold in {math.inf, *table.s}]
    allowed = [m for m in points if MERITS[rule, weight](**m) is not None]
    table["s"] *= -1 if lower else 1
    options = {
        "score": "s",
        "choose": rule,
        "beta": weight,
        "cost_ratio": weight,
        "lower_is_positive": ["s"] if lower else [],
    }
    options |= {"resamples": 0, "metric": ["threshold", "tp", "fp", "fn", "tn"], "as_is": "s"}  # a lone -7 is no code
    if not allowed:
        with pytest.raises(CutlineError, match="cannot be met"):
            Results(table, **options)
        return
    results = Results(table, **options)
    assert results.matrix() == max(allowed, key=lambda m: (MERITS[rule, weight](**m), m["tp"], m["tn"]))
    assert results.matrix() == counted_by_hand(table.y, table.s, results("threshold").value, lower)


def test_equal_optima_are_listed():
    table = pd.DataFrame({"y": [0, 0, 0, 1, 1, 0, 0, 1, 1, 1], "s": range(1, 11)})
    results = Results(table, score="s", choose="youden")
    assert results("threshold").value == 4
    assert "met as well at 8" in results.notes


def test_a_target_that_cannot_be_assured_says_what_it_would_take():
    with pytest.raises(CutlineError, match="at least 59 positives"):
        Results(study(100), score="a", choose="assured-sensitivity=0.95")
    tripled = pd.concat([study(100)] * 3).rename_axis("id")
    with pytest.raises(CutlineError, match="at least 59 positives, and given their IDs"):
        Results(tripled, score="a", id="id", choose="assured-sensitivity=0.95")


def out_of_bag_by_hand(table, units, pick, resamples=1200):
    random, y, scores, found = np.random.default_rng(3), table.y.to_numpy(dtype=bool), table.a.to_numpy(), []
    for _ in range(resamples):
        rows = np.concatenate([units[at] for at in random.integers(len(units), size=len(units))])
        threshold, left = pick(y[rows], scores[rows]), ~np.isin(np.arange(len(y)), rows)
        found.append([threshold, (scores[left & y] >= threshold).mean(), (scores[left & ~y] < threshold).mean()])
    return np.array(found).T


def by_youden(y, scores):
    cuts = np.unique(scores)
    flags = scores >= cuts[:, None]
    return cuts[np.argmax(flags[:, y].sum(1) * (~y).sum() - flags[:, ~y].sum(1) * y.sum())]


@pytest.mark.parametrize(
    ("rule", "pick", "places", "copies"),
    [
        ("youden", by_youden, None, 1),
        ("youden", by_youden, 1, 1),
        ("youden", by_youden, None, 3),
        ("top=40", lambda y, s: min(cut for cut in np.unique(s) if (s >= cut).sum() <= 40), None, 1),
    ],
)
def test_out_of_bag_figures_agree_with_a_plain_loop(rule, pick, places, copies):
    table = pd.concat([study(120, 0.4, places=places)] * copies).rename_axis("id").reset_index()
    thresholds, sensitivities, specificities = out_of_bag_by_hand(
        table, list(table.groupby("id").indices.values()), pick
    )
    results = Results(table, score="a", choose=rule, id="id")
    for key, values in (("sensitivity_out_of_bag", sensitivities), ("specificity_out_of_bag", specificities)):
        assert results(key).value == pytest.approx(values.mean(), abs=0.012)
        assert results.interval(key) == pytest.approx(np.quantile(values, [0.025, 0.975]), abs=0.06)
    assert results.interval("threshold") == pytest.approx(np.quantile(thresholds, [0.025, 0.975]), abs=0.03)


def test_the_out_of_bag_figures_of_a_large_sample_agree_with_drawing_cases():
    table, keys = study(20_000), ["threshold", "sensitivity_out_of_bag", "specificity_out_of_bag"]
    y, scores, random, draws = table.y.to_numpy() == 1, table.a.to_numpy(), np.random.default_rng(1), []
    for _ in range(1500):
        rows = random.integers(len(y), size=len(y))
        positives, left = np.sort(scores[rows][y[rows]]), np.bincount(rows, minlength=len(y)) == 0
        threshold = positives[len(positives) // 10]
        draws.append([threshold, (scores[left & y] >= threshold).mean(), (scores[left & ~y] < threshold).mean()])
    results = Results(table, score="a", choose="sensitivity=0.9", metric=keys)
    for key, values in zip(keys, np.array(draws).T, strict=True):
        low, high = np.quantile(values, [0.025, 0.975])
        value = np.sort(scores[y])[y.sum() // 10] if key == "threshold" else values.mean()
        assert (results(key).value, *results.interval(key)) == pytest.approx((value, low, high), abs=0.1 * (high - low))


@pytest.mark.parametrize(("typed", "prevalence"), [("5%", 0.05), ("1 in 100,000", 1e-5), (0.9, 0.9)])
def test_predictive_values_at_another_prevalence_follow_bayes(typed, prevalence):
    results = Results(study(), score="a", prevalence=typed)
    m, odds = results.matrix(), prevalence / (1 - prevalence)
    table = np.array([[m["tp"], m["fn"]], [m["fp"], m["tn"]]])
    up, down = (
        np.array([t.riskratio, *t.riskratio_confint()]) * odds for t in (Table2x2(table), Table2x2(table[:, ::-1]))
    )
    assert results("ppv_at_prevalence")[2:5] == pytest.approx(up / (1 + up))
    assert results("npv_at_prevalence")[2:5] == pytest.approx(1 / (1 + down[[0, 2, 1]]))


@given(st.tuples(*[st.integers(1, 500)] * 4), st.floats(1e-5, 0.99))
def test_the_thousand_people_add_up(cells, prevalence):
    tp, fp, fn, tn = cells
    ill, well = 1000 * prevalence / (tp + fn), 1000 * (1 - prevalence) / (fp + tn)
    people = whole_people(Matrix(*cells), prevalence, 1000)
    assert sum(people) == 1000
    assert people == pytest.approx((ill * tp, well * fp, ill * fn, well * tn), abs=1)


@pytest.mark.parametrize("sign", [1, -1])
def test_zones_count_their_cases_with_likelihood_ratios(sign):
    table = study(300, places=1)
    lines = {"rule_out": sign * 0.2, "rule_in": sign * 0.6, "lower_is_positive": ["a"] if sign < 0 else []}
    frame = (
        Results(table.assign(a=sign * table.a), score="a", **lines)
        .frame.dropna(subset="zone")
        .set_index(["zone", "metric"])
    )
    for zone, rows in (
        ("rule_out", table.a < 0.2),
        ("grey", table.a.between(0.2, 0.6, "left")),
        ("rule_in", table.a >= 0.6),
    ):
        counts = pd.crosstab(table.y, rows).to_numpy()[::-1, ::-1]
        assert list(frame.value[zone][["positives", "negatives"]]) == list(counts[:, 0])
        assert frame.value[zone, "zone_share"] == pytest.approx(rows.mean())
        ratio = frame.loc[zone, "likelihood_ratio"]
        assert (ratio.value, ratio.low, ratio.high) == pytest.approx(
            (Table2x2(counts).riskratio, *Table2x2(counts).riskratio_confint())
        )


def test_repeating_each_id_does_not_narrow_a_zones_interval():
    table = study(300).rename_axis("id")
    options = {"score": "a", "id": "id", "rule_out": 0.2, "rule_in": 0.6, "metric": "zone_share"}
    once, thrice = (Results(pd.concat([table] * copies), **options).frame for copies in (1, 3))
    assert sorted(once.zone) == ["grey", "rule_in", "rule_out"]
    assert thrice[["low", "high"]].to_numpy(float) == pytest.approx(once[["low", "high"]].to_numpy(float), abs=0.012)


def test_new_data_are_judged_at_the_threshold_of_the_old():
    old, new = study(risks=False), study(150, seed=4, risks=False)
    expected = Results(old, score=["a", "b"], choose="sensitivity=0.9")
    together = pd.concat([old.assign(set="train"), new.assign(set="Test")])
    for results in (
        Results(old, score=["a", "b"], choose="sensitivity=0.9", validate=new.rename(columns=str.upper)),
        Results(together, score=["a", "b"], choose="sensitivity=0.9", split="set=test"),
    ):
        for name in "ab":
            assert results.matrix(name) == expected.matrix(name)
            assert results.matrix(name, "validation set") == counted_by_hand(
                new.y, new[name], expected("threshold", name).value
            )
        assert results("n_excluded", "a").value == 0
        assert "McNemar" in results("sensitivity", "b", "a", "validation set").method


@pytest.mark.parametrize("role", ["count", "id"])
def test_new_data_without_a_column_that_changes_the_results_are_refused(role):
    table = study().assign(key=np.arange(200) % 7)
    with pytest.raises(CutlineError, match='no column "key"'):
        Results(table, score="a", validate=study(seed=1), **{role: "key"})


def test_a_link_that_ties_prevent_is_pointed_out():
    table = study().assign(b=lambda table: (table.b > 0.2) * 3)
    assert "b cannot have the same sensitivity as a" in Results(table, score=["a", "b"], link="sensitivity").notes
    assert "cannot have" not in Results(study(), score=["a", "b"], link="sensitivity").notes


def test_new_data_that_share_ids_or_differ_in_units_are_pointed_out():
    table = study().rename_axis("id")
    notes = Results(table, score="a", id="id", validate=table.assign(a=100 * table.a)[150:]).notes
    assert "50 IDs in common" in notes
    assert "units" in notes
