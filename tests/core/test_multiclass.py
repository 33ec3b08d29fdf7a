"""Several classes, against scikit-learn, statsmodels and a plain bootstrap."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from cutline import CutlineError
from cutline.reading.class_columns import bind, find_families, named_models
from support.tables import CLASSES, Results, columns_for, graded

MODEL = "Probability model"
pytestmark = pytest.mark.filterwarnings("ignore:::sklearn")


def of_classes(table, **options):
    return Results(table, **{"task": "multiclass"} | options)


def by_sklearn(table):
    names = sorted(CLASSES)
    chances = table[columns_for(names)].to_numpy()
    predicted = np.array(names)[chances.argmax(axis=1)]
    return {
        "accuracy": metrics.accuracy_score(table.y, predicted),
        "balanced_accuracy": metrics.balanced_accuracy_score(table.y, predicted),
        "kappa": metrics.cohen_kappa_score(table.y, predicted),
        "kappa_quadratic": metrics.cohen_kappa_score(table.y, predicted, labels=CLASSES, weights="quadratic"),
        "mcc": metrics.matthews_corrcoef(table.y, predicted),
        "f1_macro": metrics.f1_score(table.y, predicted, average="macro"),
        "f1_weighted": metrics.f1_score(table.y, predicted, average="weighted"),
        "roc_auc_macro": metrics.roc_auc_score(table.y, chances, multi_class="ovr"),
        "roc_auc_hand_till": metrics.roc_auc_score(table.y, chances, multi_class="ovo"),
        "log_loss": metrics.log_loss(table.y, chances),
    }


def test_every_estimate_is_scikit_learns():
    table = graded()
    results = of_classes(table, class_scores=columns_for()[::-1], class_order=CLASSES, resamples=0)
    for key, value in by_sklearn(table).items():
        assert results(key).value == pytest.approx(value, abs=1e-12), key
    answers = table[columns_for()].idxmax(axis=1).str.removeprefix("p_")
    for name in CLASSES:
        true, said = table.y == name, answers == name
        expected = metrics.recall_score(true, said), metrics.recall_score(~true, ~said)
        expected += metrics.precision_score(true, said), metrics.f1_score(true, said)
        expected += metrics.roc_auc_score(true, table[f"p_{name}"]), true.sum(), said.sum()
        found = results.values("sensitivity", "specificity", "ppv", "f1", "roc_auc", "n", "n_predicted", of=name)
        assert found == pytest.approx(expected)
        wilson = proportion_confint((true & said).sum(), true.sum(), method="wilson")
        assert results.interval("sensitivity", of=name) == pytest.approx(wilson)


@given(
    st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("abce"), st.integers(1, 4)), min_size=2, max_size=25)
)
def test_counted_rows_with_absent_classes_average_as_scikit_learn_does(rows):
    table = pd.DataFrame([("a", "a", 1), ("b", "b", 1), *rows], columns=["y", "b", "n"])
    results = of_classes(table, predicted="b", count="n", as_is="b", resamples=0)
    y, said = table.y.repeat(table.n), table.b.repeat(table.n)
    expected = metrics.balanced_accuracy_score(y, said), metrics.f1_score(y, said, average="macro")
    expected += metrics.cohen_kappa_score(y, said), metrics.matthews_corrcoef(y, said)
    assert results.values("balanced_accuracy", "f1_macro", "kappa", "mcc") == pytest.approx(expected, abs=1e-12)


def test_tied_probabilities_and_counts_give_the_results_of_the_expanded_rows():
    table = graded(120).round(1).assign(n=np.arange(120) % 4)
    options = {
        "class_scores": columns_for(),
        "metric": ["roc_auc_macro", "roc_auc_hand_till", "accuracy"],
        "resamples": 0,
    }
    expanded = table.loc[table.index.repeat(table.n)]
    pairs = [expanded[expanded.y.isin([i, j])].assign(i=i) for i in CLASSES for j in CLASSES if i != j]
    hand_till = np.mean([metrics.roc_auc_score(p.y == p.i, p[f"p_{p.i.iloc[0]}"]) for p in pairs])
    counted = of_classes(table, count="n", **options)
    assert counted("roc_auc_hand_till").value == pytest.approx(hand_till)
    assert list(counted.frame.value) == pytest.approx(list(of_classes(expanded, **options).frame.value))
    assert "not probabilities" not in counted.notes


def test_intervals_and_differences_agree_with_a_plain_bootstrap():
    table, random = graded(400), np.random.default_rng(5)
    results = of_classes(table, class_scores=columns_for(), predicted="b", class_order=CLASSES)
    samples = [table.iloc[random.integers(400, size=400)] for _ in range(120)]
    draws = pd.DataFrame([by_sklearn(sample) for sample in samples])
    for key in draws:
        low, high = results.interval(key, MODEL)
        assert (high - low) / 3.92 == pytest.approx(draws[key].std(), rel=0.2), key
        assert (high + low) / 2 == pytest.approx(draws[key].mean(), abs=0.4 * draws[key].std()), key
    changes = [metrics.cohen_kappa_score(s.y, s.b) for s in samples] - draws.kappa
    low, high = results.interval("kappa", "b", versus=MODEL)
    assert (high - low) / 3.92 == pytest.approx(changes.std(), rel=0.2)


def test_accuracies_are_compared_by_mcnemars_test_overall_and_in_each_class():
    table = graded().assign(a=graded(seed=0)[columns_for()].idxmax(axis=1).str.removeprefix("p_"))
    results = of_classes(table, predicted=["a", "b"], resamples=100)
    for key, of, rows in (("accuracy", None, table), ("sensitivity", "severe", table[table.y == "severe"])):
        right = pd.crosstab(rows.a == rows.y, rows.b == rows.y)
        assert results(key, "b", versus="a", of=of).p == pytest.approx(mcnemar(right).pvalue)


def weighted_scores(true, chances):
    """A function from the rows' weights to the macro AUC, Hand and Till's AUC and the log loss. No scores are tied."""
    classes, orders = np.arange(chances.shape[1]), chances.argsort(axis=0).T
    members, losses = true == classes[:, None], -np.log(chances[np.arange(len(true)), true])

    def of(weights):
        mass = members * weights
        sizes = mass.sum(axis=1)
        wins = np.array([mass[:, order].cumsum(axis=1) @ mass[own, order] for own, order in enumerate(orders)])
        np.fill_diagonal(wins, 0)
        macro = (wins.sum(axis=1) / (sizes * (sizes.sum() - sizes))).mean()
        pairwise = (wins / np.outer(sizes, sizes)).sum() / (len(classes) * (len(classes) - 1))
        return macro, pairwise, np.average(losses, weights=weights)

    return of


@pytest.mark.parametrize("ids", [False, True])
def test_the_intervals_of_a_large_sample_agree_with_a_plain_bootstrap(ids):
    table, second = graded(6000).assign(id=np.arange(6000) // 2), [f"q_{name}" for name in CLASSES]
    table[second] = (table[columns_for()].to_numpy() + graded(6000, seed=1)[columns_for()]) / 2
    keys, models = ["roc_auc_macro", "roc_auc_hand_till", "log_loss"], [columns_for(), second]
    found = of_classes(table, class_scores=models, metric=keys, as_is="id", id="id" if ids else None).frame
    assert len(found) == 3 * len(keys)  # two models and their difference

    unit, true = table.id.to_numpy() if ids else np.arange(6000), table.y.map(CLASSES.index).to_numpy()
    units, random = unit.max() + 1, np.random.default_rng(1)
    weights = [np.bincount(random.integers(units, size=units), minlength=units)[unit] * 1.0 for _ in range(1000)]
    one, other = (np.array(list(map(weighted_scores(true, table[own].to_numpy()), weights))) for own in models)
    for at, key in enumerate(keys):
        rows = found[found.metric == key].itertuples()
        for row, draws in zip(rows, (one, other, other - one), strict=True):
            low, high = np.quantile(draws[:, at], [0.025, 0.975])
            assert (row.low, row.high) == pytest.approx((low, high), abs=0.1 * (high - low)), (key, row.model)


def test_repeating_each_id_does_not_narrow_the_intervals():
    table = graded(150).assign(id=range(150))
    once = of_classes(table, class_scores=columns_for())
    thrice = of_classes(pd.concat([table] * 3), class_scores=columns_for(), id="id")
    for key, of in (("accuracy", None), ("kappa", None), ("roc_auc_macro", None), ("ppv", "mild"), ("roc_auc", "mild")):
        assert np.ptp(thrice.interval(key, of=of)) == pytest.approx(np.ptp(once.interval(key, of=of)), rel=0.12)


def test_a_class_that_is_never_predicted_or_never_true_is_shown_as_such():
    results = of_classes(pd.DataFrame({"y": list("aabbcc"), "b": list("aabdaa")}), predicted="b")
    assert results("ppv", of="c").reason == "this class is never predicted"
    assert results("sensitivity", of="d").reason == "no case is of this class"
    assert results.values("sensitivity", "f1", of="c") == (0, 0)
    assert 'never predicts "c"' in results.notes
    assert 'predicts "d", which no case truly is' in results.notes


def test_rounded_probabilities_are_accepted_and_a_tie_goes_to_the_first_class():
    table = pd.DataFrame({"y": ["b", "a", "c"], "c": [0.33, 0.1, 0.8], "b": [0.33, 0.1, 0.1], "a": [0.33, 0.8, 0.11]})
    unordered = of_classes(table, class_scores="c,b,a")
    assert unordered.values("accuracy", "log_loss") == pytest.approx((2 / 3, -np.log([0.33, 0.8, 0.8]).mean()))
    assert of_classes(table, class_scores="c,b,a", class_order="b,a,c")("accuracy").value == 1
    percentages = table.set_index("y").mul(100).round().reset_index()
    assert of_classes(percentages, class_scores="c,b,a")("log_loss").value == pytest.approx(unordered("log_loss").value)


def test_scores_that_are_no_probabilities_have_no_log_loss():
    table = graded(60)
    logits = table.assign(**{name: np.log(table[name]) for name in columns_for()})
    results = of_classes(logits, class_scores=columns_for(), metric=["log_loss", "accuracy"])
    assert results("log_loss").value is None
    assert results("accuracy").value == by_sklearn(table)["accuracy"]
    assert "not probabilities" in results.notes


@pytest.mark.parametrize(
    ("columns", "classes"),
    [
        ([".pred_High", ".pred_very.high", ".pred_low"], ["high", "Very high", "Low"]),
        (["m1_1", "m1_10", "m1_2"], ["1", "10", "2"]),
        (["P(A+)", "P(A-)", "P(AB+)"], ["A+", "A-", "AB+"]),
        (["pMild", "pSevere"], ["mild", "severe"]),
        (["p_not_ill", "prob_ill"], ["not ill", "ill"]),
        (["p_-1", "p_0", "p_1"], ["-1", "0", "1"]),
    ],
)
def test_columns_bind_to_classes_by_name(columns, classes):
    assert bind(columns[::-1], classes) == dict(zip(classes, columns, strict=True))


def test_a_column_for_a_class_without_cases_still_competes():
    table = pd.DataFrame({"y": ["a", "b"], "p_a": [0.7, 0.1], "p_b": [0.2, 0.3], "p_Rare": [0.1, 0.6]})
    results = of_classes(table, class_scores="p_a,p_b,p_Rare")
    assert results.values("accuracy", "roc_auc_macro") == (0.5, 1)
    assert results("n_predicted", of="Rare").value == 1


def test_sets_of_columns_are_found_and_named():
    columns = ["age", "rf_a", "rf_b", "rf_c", "p_a", "p_b", "p_c", "a", "b", "c"]
    models = named_models(find_families(columns, ["a", "b", "c"]), columns)
    assert {model.name: model.class_scores for model in models} == {
        "rf": ("rf_a", "rf_b", "rf_c"),
        MODEL: ("p_a", "p_b", "p_c"),
        f"{MODEL} 2": ("a", "b", "c"),
    }


def test_one_class_against_the_rest_is_the_binary_study_of_that_column():
    table = graded()
    results = of_classes(table, class_scores=columns_for(), positive="Severe", threshold=0.3)
    binary = Results(table.assign(y=table.y == "severe"), score="p_severe", threshold=0.3)
    for key in ("tp", "fp", "roc_auc", "brier", "kappa"):
        ours = results(key, of="severe against the rest")
        assert (ours.value, ours.low) == (binary(key).value, binary(key).low)


def test_subgroups_are_judged_like_tables_of_their_own():
    table = graded().assign(site=np.resize(["N", "S"], 300))
    results = of_classes(table, predicted="b", group="site", resamples=0)
    north = table[table.site == "N"]
    assert results("kappa", group="N").value == pytest.approx(metrics.cohen_kappa_score(north.y, north.b))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"class_scores": columns_for()[:3]}, 'no column is named for "critical"'),
        ({"predicted": "code"}, "Use the same labels"),
        ({"predicted": "p_mild"}, "--class-scores"),
        ({"predicted": "b", "class_order": "mild,severe"}, 'lacks "critical" and "moderate"'),
        ({"predicted": "b", "threshold": 0.5}, "--threshold needs --positive"),
        ({"predicted": "b", "positive": "grave"}, 'no class "grave"'),
        ({"score": "p_mild"}, "--score needs --task binary"),
        ({"class_scores": columns_for(), "task": "binary"}, "--class-scores needs --task multiclass"),
        ({"predicted": "b", "metric": "rmse"}, 'no metric "rmse"'),
    ],
)
def test_refusals_name_the_cause(options, words):
    with pytest.raises(CutlineError, match=words):
        of_classes(graded().assign(code=np.arange(300) % 4), **options)
