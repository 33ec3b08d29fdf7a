"""Plans, against sums over all outcomes, published sizes and simulated studies."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom, binomtest
from statsmodels.stats.proportion import proportion_confint

import cutline
from benchmarks.planned_studies import DESIGNS, simulate
from cutline import CutlineError, cli
from cutline.exhibits.figure import Points, Trace
from cutline.planning.areas import DENSITIES, DEVIATES
from cutline.planning.figure import plan_figure
from cutline.planning.validation import criteria_of, slope_variance

TARGET = {"metric": "sensitivity", "expected": 0.9, "target": 0.75, "prevalence": 1}
PAIR = {"metric": "sensitivity", "expected": 0.9, "other": 0.7, "disagreement": 0.3, "prevalence": 0.5}
INTERVALS = pytest.mark.parametrize(("interval", "theirs"), [("wilson", "wilson"), ("exact", "beta")])


def pilot(n=300, spread=1):
    rng = np.random.default_rng(3)
    y, (a, b) = rng.random(n) < 0.3, rng.normal(size=(2, n))
    noise = np.where(y, spread, 1)
    return pd.DataFrame({"y": y.astype(int), "a": noise * a + 1.5 * y, "b": noise * (0.6 * a + 0.8 * b) + 1.3 * y})


@INTERVALS
def test_a_width_is_the_mean_over_all_outcomes(interval, theirs):
    def width(n):
        total, hits = (one[1:] for one in np.tril_indices(n + 1))
        low, high = proportion_confint(hits, total, method=theirs)
        return (high - low) @ (binom.pmf(total, n, 0.7) * binom.pmf(hits, total, 0.85))

    typed = {"expected": 0.85, "width": 0.2, "prevalence": 0.3, "proportion_interval": interval}
    cases = cutline.plan("precision", metric="specificity", **typed).cases
    assert width(cases) <= 0.2 < width(cases - 1)


@INTERVALS
def test_the_power_stays_enough_beyond_the_plan_and_the_plot_shows_the_teeth(interval, theirs):
    def power(n):
        hits = np.arange(n + 1)
        return binom.pmf(hits, n, 0.9) @ (proportion_confint(hits, n, method=theirs)[0] > 0.75)

    plan = cutline.plan("target", **TARGET, proportion_interval=interval)
    marks = {type(mark): mark for mark in plan_figure(plan).marks}
    sizes, powers = marks[Trace].x, np.array([power(int(n)) for n in marks[Trace].x])
    assert marks[Trace].y == pytest.approx(powers)
    assert sizes[powers < 0.8].max() == plan.cases - 1 > sizes[powers >= 0.8].min()
    assert (*marks[Points].x, *marks[Points].y) == pytest.approx((plan.cases, power(plan.cases)))


def test_mcnemars_power_is_the_sum_over_all_outcomes():
    plan = cutline.plan("compare", **PAIR)
    wins = [next((x for x in range(d // 2 + 1, d + 1) if binomtest(x, d).pvalue < 0.05), d + 1) for d in range(45)]
    given = binom.sf(np.array(wins) - 1, np.arange(45), 0.25 / 0.3)
    short, enough = (binom.pmf(np.arange(45), n, 0.15) @ given for n in (plan.cases - 1, plan.cases))
    assert short < 0.8 <= enough == pytest.approx(plan.curves["Power"](plan.cases), abs=1e-5)


def test_the_worked_example_of_pmvalsampsize():
    plan = cutline.plan("validate", expected=0.8, prevalence=0.018, oe_width=1)
    assert plan.criteria["observed / expected"] == pytest.approx(905, abs=1)
    area = criteria_of(plan.design)[2]
    assert area.published(4253) < 0.1 < area.published(4250)  # it gives 4,252
    assert slope_variance(-5 + 2.5 * DEVIATES, DENSITIES) / 0.051**2 == pytest.approx(4563, rel=0.01)  # it simulates
    assert plan.cases == max(plan.criteria.values())


@pytest.mark.parametrize(("at", "studies"), [(2, 40), (4, 150), (7, 150), (9, 150), (12, 15)])
def test_simulated_studies_keep_the_promise(at, studies):
    plan, promised, reached, error = simulate(*DESIGNS[at], studies)
    if plan.measure == "Power":
        assert promised - 2.5 * error <= reached <= promised + 0.1
    else:
        assert 0.95 < ((reached - 2.5 * error) / promised).max() <= 1


def test_from_data_the_plan_follows_delongs_variance_and_the_counts():
    table, columns = pilot(4000, spread=2), {"truth": "y", "score": ["a", "b"]}
    gap = cutline.evaluate(table, metric="roc_auc", **columns).dropna(subset="p").iloc[0]
    plan = cutline.plan("compare", table, metric="roc_auc", **columns)
    assert plan.cases == pytest.approx(4000 * ((gap.high - gap.low) / 3.92 * 2.8016 / gap.value) ** 2, rel=0.06)
    assert "itself uncertain" in plan.notes[0]
    flags = table[table.y == 1][["a", "b"]] >= 1
    design = cutline.plan("compare", table, metric="sensitivity", threshold={"a": 1, "b": 1}, **columns).design
    found = [design[name] for name in ("expected", "other", "disagreement")]
    assert found == pytest.approx([*flags.mean(), (flags.a != flags.b).mean()], abs=1e-4)


@pytest.mark.parametrize(("role", "cause"), [("id", "repeated IDs"), ("weight", "weights")])
def test_data_that_a_plan_would_not_hold_for_are_refused(role, cause):
    table = pilot().assign(k=np.arange(300) // 3 + 1)
    with pytest.raises(CutlineError, match=cause):
        cutline.plan("precision", table, metric="roc_auc", truth="y", score="a", **{role: "k"})


@pytest.mark.parametrize(
    ("question", "typed", "cause"),
    [
        ("target", TARGET | {"target": 0.9}, "must lie below"),
        ("target", TARGET | {"target": 0.89999}, "more than 10,000,000 cases"),
        ("target", TARGET | {"expected": 90}, "type 90%"),
        ("target", TARGET | {"expected": None}, "Give --expected"),
        ("target", TARGET | {"width": 0.1}, "no use for --width"),
        ("target", TARGET | {"metric": "specificity"}, "no negatives"),
        ("target", TARGET | {"threshold": 3}, "no file is named"),
        ("compare", PAIR | {"disagreement": 0.1}, "disagree on 20% to 40%"),
        ("compare", PAIR | {"other": 0.9}, "the same sensitivity"),
        ("validate", {"expected": 0.5, "prevalence": 0.1}, "0.5 or less"),
        ("guess", {}, "question comes first"),
    ],
)
def test_refusals(question, typed, cause):
    with pytest.raises(CutlineError, match=cause):
        cutline.plan(question, **typed)


def test_the_command_agrees_with_python(capsys, tmp_path):
    arguments = [word for name, value in TARGET.items() for word in (f"--{name}", str(value))]
    assert cli.main("plan", ["target", *arguments, "--format", "json", "--figure", str(tmp_path / "plan.svg")]) == 0
    assert json.loads(capsys.readouterr().out)["sentence"] == cutline.plan("target", **TARGET).sentence
    assert "<svg" in (tmp_path / "plan.svg").read_text()


def test_either_model_may_be_nearly_perfect():
    one_way, other_way = (
        cutline.plan("compare", metric="sensitivity", expected=a, other=b, disagreement=0.02, prevalence=0.5)
        for a, b in ((0.9997, 0.98), (0.98, 0.9997))
    )
    assert one_way.cases == other_way.cases
