"""Each sentence's direction and figures, against numbers worked out here."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import cutline
from cutline.errors import CutlineError
from cutline.exhibits.provenance import flow_sheet
from cutline.exhibits.report import build_report
from cutline.inference.single import FEWEST_IDS
from cutline.metrics.binary import METRICS
from cutline.options import Options
from cutline.run import study_of
from cutline.study.both_sets import validation_sentence
from cutline.study.slices import new_data_of
from cutline.tasks.binary.reliability import benefit_sentence
from cutline.tasks.binary.wording import plain_sentence
from cutline.tasks.binary.zones import zones_of
from cutline.work import Work
from cutline_resources import samples
from support.by_hand import wilson
from support.tables import Results, counted_by_hand, graded, measured, study

CALIBRATION = ["observed_expected", "calibration_slope"]
RATES = [METRICS["sensitivity"], METRICS["specificity"]]
OF_COUNTS = "Wilson|log method|Koopman|the likelihood ratio's|Newcombe square-and-add"
FIGURES = r"([\d.]+)% predicted, ([\d.]+)% observed"
seeds, thresholds = st.integers(0, 10**6), st.sampled_from([0.1, 0.3, 0.5, 0.8])
quick = settings(max_examples=settings().max_examples // 3)


def analysed(*tables, **options):
    return study_of(tables, Options.of({"truth": "y", "resamples": 0} | options))


def report_text(analysis):
    return repr(build_report(analysis, Work()).blocks)


def numbers(pattern, text):
    return [float(found.replace(",", "").replace("−", "-")) for found in re.search(pattern, text).groups()]


def risks(seed, n, shift=0.0, slope=1.0, places=4):
    random = np.random.default_rng(seed)
    logits = random.normal(-1, 1.5, n)
    return pd.DataFrame({"y": random.random(n) < expit(shift + slope * logits), "a": expit(logits).round(places)})


@quick
@given(seeds, st.sampled_from([-1, 0, 1]), st.sampled_from([-1, 0.4, 1, 2.5]), st.sampled_from([0, 1, 4]), st.data())
def test_the_calibration_sentence_agrees_with_the_rows(seed, shift, slope, places, data):
    table = pd.concat([risks(seed, 400, shift, slope, places)] * data.draw(st.sampled_from([1, 2]))).rename_axis("id")
    resamples = 0 if len(table) > 400 else data.draw(st.sampled_from([0, 200]))
    said = Results(table, score="a", id="id", metric=CALIBRATION, resamples=resamples).notes
    average = numbers(r"(?:average \(|average, |off \(|of a \()" + FIGURES, said)
    assert average == pytest.approx([100 * table.a.mean(), 100 * table.y.mean()], abs=0.051)
    assert "too high on average" not in said or average[0] > average[1]
    assert "too low on average" not in said or average[0] < average[1]
    certain = table[table.a.isin([0, 1])]
    if wrong := (certain.a != certain.y).sum():
        assert numbers(r"too sure: it gives (\S+) cases? .*? wrong about (\d+)", said) == [len(certain), wrong]
        assert "too moderate" not in said
        assert "no clear error" not in said
    assert "too extreme" not in said or slope <= 1
    assert "too moderate" not in said or slope >= 1
    assert "wrong way" not in said or slope < 0
    if found := re.search(r"(over|under)states risks (?:of|from) ([\d.]+)(?: to ([\d.]+))? \((\d+) cases?: ", said):
        rows = table[table.a.between(float(found[2]), float(found[3] or found[2]))]
        assert int(found[4]) == len(rows)
        assert numbers(": " + FIGURES, said) == pytest.approx([100 * rows.a.mean(), 100 * rows.y.mean()], abs=0.051)
        assert (found[1] == "over") == (rows.a.mean() > rows.y.mean())


@pytest.mark.parametrize(("copies", "resamples"), [(1, 0), (1, 200), (2, 0), (2, 200)])
def test_risks_of_zero_count_towards_the_direction(copies, resamples):
    """The risks between 0 and 1 are too high, yet those of 0 hide so many positives that the average is too low."""
    table = pd.DataFrame({"a": np.repeat([0, 0.4, 0.8], [1500, 300, 200])})
    table["y"] = np.r_[np.arange(1500) < 200, np.arange(300) < 90, np.arange(200) < 130]
    table = pd.concat([table] * copies).rename_axis("id")
    said = Results(table, score="a", id="id", metric=CALIBRATION, resamples=resamples).notes
    assert "too low on average (14.0% predicted, 21.0% observed)" in said


def test_a_fault_at_one_end_of_the_curve_is_named_alike_in_the_report():
    options = {"truth": "diagnosis", "positive": "Malignant", "score": "Texture only", "resamples": 200}
    table = pd.read_csv(samples()[0].path)
    (said,) = [note for note in cutline.evaluate(table, **options).attrs["notes"] if "predicted" in note]
    assert numbers(r"Texture only overstates risks from (\S+) to (\S+)", said)[1] == table["Texture only"].max()
    assert "no clear error" not in said
    assert said in report_text(analysed(table, **options))


def test_right_risks_are_seldom_faulted():
    said = [
        Results(risks(seed, 300, places=9), score="a", metric=CALIBRATION, resamples=0).notes for seed in range(100)
    ]
    assert sum("no clear error" not in text for text in said) <= 9


@quick
@given(seeds, st.sampled_from([0, 0.7, 2]), st.sampled_from(["roc_auc", "brier", "sensitivity", "fpr"]))
def test_the_verdict_names_the_better_model(seed, strength, metric):
    table = study(150, strengths=(1, strength), seed=seed)
    results = Results(table, score=["a", "b"], metric=metric, resamples=200)
    merit = {
        "roc_auc": lambda scores: roc_auc_score(table.y, scores),
        "brier": lambda scores: -((scores - table.y) ** 2).mean(),
        "sensitivity": lambda scores: (scores[table.y == 1] >= 0.5).mean(),
        "fpr": lambda scores: -(scores[table.y == 0] >= 0.5).mean(),
    }[metric]
    gain, p = merit(table.b) - merit(table.a), results(metric, "b", "a").p
    assert ("b does better than a" in results.notes) == (p is not None and p < 0.05 and gain > 0)
    assert ("b does worse than a" in results.notes) == (p is not None and p < 0.05 and gain < 0)


@quick
@given(seeds, thresholds, st.sampled_from([None, 0.001, 0.2]))
def test_the_plain_sentence_scales_the_matrix(seed, threshold, prevalence):
    table = study(80, seed=seed)
    analysis, cells = analysed(table, score="a", threshold=threshold), counted_by_hand(table.y, table.a, threshold)
    rates = analysis.results(analysis.active, RATES, Work())
    said = plain_sentence(analysis.active, analysis.cohort.classes, *rates, prevalence)
    said = re.sub(r"about | \(plausibly.*?\)", "", re.sub("none|hardly any", "0", said))
    pattern = r"Of (\S+) .*, (\S+) are .*: (\S+) are found and (\S+) missed. Of the others, (\S+) are"
    base, positives, found, missed, alarms = numbers(pattern, said)
    assert positives == pytest.approx(base * (prevalence or table.y.mean()), abs=0.501)
    assert found == pytest.approx(positives * cells["tp"] / table.y.sum(), abs=0.501)
    assert found + missed == positives
    assert alarms == pytest.approx((base - positives) * cells["fp"] / (1 - table.y).sum(), abs=0.501)


@quick
@given(seeds, thresholds)
def test_the_benefit_sentence_gives_both_benefits(seed, threshold):
    table = study(80, seed=seed)
    analysis, cells = analysed(table, score="a", threshold=threshold), counted_by_hand(table.y, table.a, threshold)
    said = benefit_sentence(analysis.active, *analysis.results(analysis.active, [METRICS["net_benefit"]], Work()))
    odds, share = threshold / (1 - threshold), table.y.mean()
    expected = [(cells["tp"] - odds * cells["fp"]) / 80, share - odds * (1 - share)]
    assert numbers(r"benefit of (\S+), against (\S+)", said) == pytest.approx(expected, abs=0.00051)


@quick
@given(seeds, thresholds)
def test_the_validation_sentence_keeps_the_sets_apart(seed, threshold):
    table = study(160, seed=seed).assign(site=np.resize(["old", "new"], 160))
    analysis = analysed(table, score="a", threshold=threshold, split="site=new")
    said = validation_sentence(analysis, new_data_of(analysis, Work()).study, Work())
    found = 100 * (table.a >= threshold)[table.y == 1].groupby(table.site).mean()
    expected = [found["new"], found["old"]]
    assert numbers(r"new cases sensitivity is (\S+)%.*?against (\S+)%", said) == pytest.approx(expected, abs=0.051)


@quick
@given(seeds, st.sampled_from([-1, 0, 1]), thresholds)
def test_notes_on_a_model_appear_just_when_they_hold(seed, strength, threshold):
    table = study(60, strengths=(strength,), seed=seed)
    said, right = Results(table, score="a", threshold=threshold, metric="n").notes, (table.a >= threshold) == table.y
    assert ("below 0.5" in said) == (roc_auc_score(table.y, table.a) < 0.5 - 1e-12)
    assert ("no better than always" in said) == (right.sum() <= table.y.value_counts().max())
    assert ("lies outside" in said) == (not table.a.min() <= threshold <= table.a.max())


@quick
@given(seeds)
def test_the_sentences_of_other_tasks_give_their_figures(seed):
    table = measured(40, seed=seed)
    said = Results(table, task="regression", predicted="a", resamples=0).notes
    errors = [(table.a - table.y).abs().mean(), (table.y - table.y.mean()).abs().mean()]
    assert numbers(r"a is off by (\S+) \(plausibly .* would be off by (\S+)\.", said) == pytest.approx(
        errors, rel=0.006
    )
    table = graded(60, seed=seed)
    said = Results(table, task="multiclass", predicted="b", resamples=0).notes
    shares = [100 * (table.b == table.y).mean(), 100 * table.y.value_counts(normalize=True).max()]
    assert numbers(r"b gives (\S+)% .* would get (\S+)%", said) == pytest.approx(shares, abs=0.051)


def test_a_range_of_scores_is_not_rounded_onto_the_threshold():
    table = pd.DataFrame({"y": [0, 1, 0, 1], "a": [0.1, 0.6, 0.3, 0.99999]})
    assert "scores of a (0.1 to 0.99999)" in Results(table, score="a", threshold=1, metric="n").notes


def test_one_class_is_not_called_balanced():
    table = pd.DataFrame({"y": ["x"] * 6, "b": ["x", "z", "w"] * 2})
    found = analysed(table, task="multiclass", predicted="b")
    assert "one class" in found.task.about_the_data(found, Work())


def test_two_sets_that_a_perfect_model_ranks_alike_are_not_called_the_same():
    y = np.resize([0, 0, 1, 1], 80)
    table = pd.DataFrame({"y": y, "a": y + np.arange(80) / 100, "site": np.resize(["old", "new"], 80)})
    assert "same data" not in Results(table, score="a", split="site=new", metric="n").notes


def test_the_methods_name_no_smoother_or_p_value_that_was_not_used():
    said = report_text(analysed(study().assign(a=lambda t: (t.a * 4).round() / 4), score="a"))
    assert "smoother" not in said
    assert "P values" not in said


@pytest.mark.parametrize("options", [{}, {"choose": "youden"}, {"threshold": 0.3}, {"rule_out": 0.2, "rule_in": 0.7}])
def test_nothing_is_in_advance_unless_the_user_said_so(options):
    table = study().assign(site=np.resize(["old", "new"], 200))
    options = {"score": ["a", "b"], "split": "site=new", "resamples": 0} | options
    results = Results(table, **options)
    assert "advance" not in results.frame.to_csv() + results.notes + report_text(analysed(table, **options))
    assert "McNemar" in results("sensitivity", "b", "a", "validation set").method


def test_what_the_user_said_holds_for_the_validation_set():
    table = study().assign(site=np.resize(["old", "new"], 200))
    results = Results(table, score="a", split="site=new", threshold=0.3, in_advance=True, metric="threshold")
    assert results("threshold", group="validation set").method == "specified in advance"


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (study(180), {"score": ["a", "b"], "prevalence": 0.1, "group": "half"}),
        (study(180), {"score": ["a", "b"], "choose": "youden"}),
        (study(180), {"score": "a", "rule_out": 0.3, "rule_in": 0.6}),
        (graded(180).assign(a=lambda t: t.b[::-1].to_numpy()), {"task": "multiclass", "predicted": ["a", "b"]}),
        (measured(180), {"task": "regression", "predicted": ["a", "b"], "group": "half"}),
    ],
)
def test_three_ids_give_no_test_or_verdict_and_intervals_only_for_counts(table, options):
    results = Results(table.assign(id=np.arange(180) % 3, half=np.arange(180) // 90), id="id", resamples=100, **options)
    bounded = results.frame.dropna(subset=["low", "high"], how="all")
    assert results.frame.p.isna().all()
    assert bounded.empty == (options.get("task") == "regression")  # which has no counts
    assert bounded.versus.isna().all()
    assert all(re.match(f"({OF_COUNTS}).*, allowing for IDs$", method) for method in bounded.method)
    assert "only 3 IDs" in " ".join(results.frame.reason.dropna())
    assert not re.search("does better|does worse|no clear error|too high|too low", results.notes)


@pytest.mark.parametrize("positive_ids", [FEWEST_IDS - 1, FEWEST_IDS])
def test_the_ids_that_count_are_those_behind_the_figure(positive_ids):
    ids = np.arange(400) // 4
    table = study(400).assign(id=ids, y=ids < positive_ids)
    results, enough = Results(table, score=["a", "b"], id="id", resamples=100), positive_ids == FEWEST_IDS
    for metric, has_one in {"sensitivity": enough, "roc_auc": enough, "specificity": True, "accuracy": True}.items():
        assert (results(metric, "b", "a").p is not None) == has_one
        assert (results(metric, "a").low is not None) == (has_one or metric == "sensitivity")
    as_independent = wilson((table.a >= 0.5)[table.y].sum(), table.y.sum())
    low, high = results.interval("sensitivity", "a")  # a share keeps its interval, and a few IDs widen it
    assert low < as_independent.low < as_independent.high < high


def test_a_report_says_how_its_groups_were_compared():
    said = report_text(analysed(study().assign(sex=np.resize(["f", "m"], 200)), score="a", group="sex"))
    assert "each group was compared with a reference group" in said


@quick
@given(seeds, st.integers(2, 6), st.integers(1, 7), st.booleans())
def test_a_grey_zone_starts_between_observed_scores(seed, grades, threshold, lower):
    random = np.random.default_rng(seed)
    table = pd.DataFrame({"y": np.arange(60) % 2, "a": random.integers(2, grades + 2, 60)})
    assume(table.a.nunique() == grades)
    analysis = analysed(table, score="a", threshold=threshold, lower_is_positive=["a"] if lower else [])
    if grades == 2:
        with pytest.raises(CutlineError, match="no room"):
            analysis.with_grey_zone()
        return
    zoned = analysis.with_grey_zone()
    second, zones = zoned.second_cut("a"), zones_of(zoned, "a")
    flagged = table.a <= second.value if lower else table.a >= second.value
    assert second.value in set(table.a)
    assert 0 < flagged.sum() < 60
    assert zones.rule_in.matrix != zones.rule_out.matrix
    assert "starting value" in second.how_set


def test_one_case_does_not_make_curves_cross():
    """b is far better, but for one positive that it ranks last."""
    table = study(100, strengths=(1, 3), risks=False)
    table.loc[table.a.where(table.y == 1).idxmax(), "b"] = -99
    assert "cross" not in Results(table, score=["a", "b"], metric="n").notes


def test_unmatched_rows_count_only_for_their_own_set():
    table = study(100).assign(id=range(100), site=["old"] * 60 + ["new"] * 40)
    added = pd.concat([table[["id", "b"]].drop([0, 1, 70, 71, 72, 73, 74]), pd.DataFrame({"id": [900], "b": 0.5})])
    tables, options = [table.drop(columns="b"), added], {"score": ["a", "b"], "id": "id", "split": "site=new"}
    results = Results(tables, metric=["n", "n_excluded"], **options)
    assert results.values("n", "n_excluded", model="a") == (58, 2)
    assert results.values("n", "n_excluded", model="a", group="validation set") == (35, 5)
    assert [rows for _, rows in flow_sheet(analysed(*tables, **options)).rows[:5]] == [100, 1, 2, 40, 58]
