"""Weights: estimates against scikit-learn, influences against derivatives, and rules against trying every threshold."""

import numpy as np
import pytest
from sklearn import metrics

from cutline.metrics.binary import METRICS
from cutline.metrics.method import Method
from cutline.setup.columns import ModelColumn
from cutline.setup.thresholds import Origin, Threshold
from cutline.statistics.sample import BinarySample
from cutline.tasks.binary.cuts import own_cut
from cutline.tasks.binary.model import BinaryModel
from support.derivatives import variance_by_derivatives, variance_by_influences
from support.tables import CLASSES, Results, columns_for, graded, measured, study

BINARY = {"score": ["a", "b"], "resamples": 200}
TASKS = {
    "binary": (study(150, places=2), BINARY | {"partial": "specificity=0.8", "prevalence": 0.05}),
    "IDs": (study(150).assign(id=np.arange(150) // 3), BINARY | {"id": "id"}),
    "reweighed": (study(150), BINARY | {"prevalence": 0.05, "reweigh": True}),
    "youden": (study(150), BINARY | {"choose": "youden"}),
    "assured": (study(300), BINARY | {"choose": "assured-sensitivity=0.7"}),
    "linked": (study(150, places=2), BINARY | {"link": "sensitivity"}),
    "multiclass": (graded(120), {"task": "multiclass", "class_scores": columns_for(), "predicted": "b"}),
    "regression": (measured(60), {"task": "regression", "predicted": ["a", "b"]}),
}
SUMS = "(tp|fp|fn|tn|n_predicted)$|positives|negatives"
OF_ONE_CLASS = "sensitivity", "specificity", "lr_positive", "lr_negative", "odds_ratio", "youden", "roc_auc"


def weighted(table, seed=0):
    return table.assign(w=np.random.default_rng(seed).uniform(1, 10, len(table)))


def by_scikit_learn(y, risks, weight):
    of_flags = {
        "sensitivity": metrics.recall_score,
        "ppv": metrics.precision_score,
        "accuracy": metrics.accuracy_score,
        "balanced_accuracy": metrics.balanced_accuracy_score,
        "f1": metrics.f1_score,
        "mcc": metrics.matthews_corrcoef,
        "kappa": metrics.cohen_kappa_score,
    }
    of_risks = {
        "roc_auc": metrics.roc_auc_score,
        "average_precision": metrics.average_precision_score,
        "brier": metrics.brier_score_loss,
        "log_loss": metrics.log_loss,
    }
    found = {key: of(y, risks >= 0.5, sample_weight=weight) for key, of in of_flags.items()}
    return found | {key: of(y, risks, sample_weight=weight) for key, of in of_risks.items()}


def at_prevalence(y, weight, prevalence):
    return weight * np.where(y, prevalence / (weight @ y), (1 - prevalence) / (weight @ (1 - y)))


@pytest.mark.parametrize("seed", range(4))
def test_estimates_for_two_classes_are_scikit_learns(seed):
    table = weighted(study(120, places=2 if seed % 2 else None, seed=seed), seed)
    options = {"prevalence": 0.03, "reweigh": True} if seed > 1 else {}
    expected = by_scikit_learn(table.y, table.a, at_prevalence(table.y, table.w, 0.03) if options else table.w)
    found = Results(table, score="a", weight="w", metric=list(expected), **options)
    assert found.values(*expected) == pytest.approx(tuple(expected.values()))


def test_estimates_for_classes_and_values_are_scikit_learns():
    table = weighted(graded())
    truth, chances, weight = table.y.map(CLASSES.index), table[columns_for()].to_numpy(), {"sample_weight": table.w}
    expected = {
        "f1_macro": metrics.f1_score(truth, chances.argmax(axis=1), average="macro", **weight),
        "mcc": metrics.matthews_corrcoef(truth, chances.argmax(axis=1), **weight),
        "roc_auc_macro": metrics.roc_auc_score(truth, chances, multi_class="ovr", **weight),
        "log_loss": metrics.log_loss(truth, chances, **weight),
    }
    found = Results(table, task="multiclass", class_scores=columns_for(), weight="w")
    assert found.values(*expected) == pytest.approx(tuple(expected.values()))
    table = weighted(measured())
    each = {"rmse": metrics.root_mean_squared_error, "r2": metrics.r2_score, "mae": metrics.mean_absolute_error}
    each["median_absolute_error"] = metrics.median_absolute_error
    found = Results(table, task="regression", predicted="a", weight="w")
    assert found.values(*each) == pytest.approx(
        tuple(of(table.y, table.a, sample_weight=table.w) for of in each.values())
    )


def numbers(table, **options):
    frame = Results(table, **options).frame
    return frame[~frame.metric.str.match(SUMS)].set_index("metric")[["value", "low", "high", "p"]].astype(float)


def assert_same(first, second):
    assert first.low.count() > 1
    assert list(first.index[~np.isclose(first, second, rtol=1e-6, equal_nan=True).all(axis=1)]) == []


@pytest.mark.parametrize("task", TASKS)
def test_the_scale_of_the_weights_changes_nothing(task):
    table, options = TASKS[task]
    table = weighted(table)
    first, *others = (numbers(table.assign(w=table.w * scale), weight="w", **options) for scale in (1, 100, 1e-4))
    for other in others:
        assert_same(first, other)


def test_equal_weights_give_the_usual_intervals():
    table = study().assign(w=7.3)
    options = {"score": "a", "metric": [*OF_ONE_CLASS, "ppv", "npv", "accuracy", "prevalence", "f1", "brier"]}
    assert_same(numbers(table, **options), numbers(table, weight="w", **options))


@pytest.mark.parametrize("given", [{}, {"weight": "w"}])
def test_reweighing_leaves_alone_what_does_not_depend_on_prevalence(given):
    table, options = weighted(study()), {"score": "a", "metric": OF_ONE_CLASS} | given
    assert_same(numbers(table, **options), numbers(table, prevalence=0.01, reweigh=True, **options))


@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_influences_are_the_derivatives(prevalence):
    table = weighted(study(80))
    y, risks, weight, frequency = table.y.to_numpy(), table.a.to_numpy(), table.w.to_numpy(), np.full(80, 500)
    flagged, wins = risks >= 0.5, risks[:, None] > risks
    definitions = {
        "ppv": lambda mass: np.average(y, weights=mass * flagged),
        "accuracy": lambda mass: np.average(y == flagged, weights=mass),
        "f1": lambda mass: 2 * mass @ (y * flagged) / (mass @ (y + flagged)),
        "brier": lambda mass: np.average((y - risks) ** 2, weights=mass),
        "observed_expected": lambda mass: mass @ y / (mass @ risks),
        "roc_auc": lambda mass: (mass * y) @ wins @ (mass * (1 - y)) / (mass @ y) / (mass @ (1 - y)),
        "average_precision": lambda mass: np.average((~wins @ (mass * y)) / (~wins @ mass), weights=mass * y),
    }
    sample = BinarySample(y.astype(bool), frequency, weight)
    model = BinaryModel(ModelColumn("a"), sample.reweighed(prevalence) if prevalence else sample, risks)
    cut = own_cut(model, Threshold(0.5, Origin.ADVANCE))
    for key, of in definitions.items():
        expected = variance_by_derivatives(
            lambda mass, of=of: of(at_prevalence(y, mass, prevalence) if prevalence else mass), weight, frequency
        )
        assert variance_by_influences(METRICS[key].estimator(cut, Method())) == pytest.approx(expected, rel=0.01), key


MERITS = {
    "cost": lambda tp, fp, fn, tn: -(9 * fn + fp),
    "f-beta": lambda tp, fp, fn, tn: 5 * tp / (5 * tp + 4 * fn + fp),
    "mcc": lambda tp, fp, fn, tn: (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
    "youden": lambda tp, fp, fn, tn: tp / (tp + fn) - fp / (fp + tn),
    "ppv=0.5": lambda tp, fp, fn, tn: np.where(tp >= fp, tp - 1e-6 * fp, np.nan),
    "sensitivity=0.9": lambda tp, fp, fn, tn: np.where(tp >= 9 * fn, tn + 1e-6 * tp, np.nan),
    "specificity=0.9": lambda tp, fp, fn, tn: np.where(tn >= 9 * fp, tp - 1e-6 * fp, np.nan),
}


@pytest.mark.parametrize("rule", MERITS)
@pytest.mark.parametrize(
    ("seed", "options"),
    [
        (0, {"weight": "w"}),
        (1, {"prevalence": 0.05}),
        (2, {"weight": "w", "prevalence": 0.05}),
        (3, {"weight": "w", "prevalence": 0.05, "reweigh": True}),
    ],
)
def test_rules_choose_the_best_of_all_thresholds(rule, seed, options):
    table = weighted(study(200, strengths=(2,), places=2, seed=seed), seed)
    y, weight = table.y.to_numpy(), table.w.to_numpy() if "weight" in options else np.ones(200)
    weight = at_prevalence(y, weight, 0.05) if "prevalence" in options else weight
    options = options | {"cost_ratio": 9, "beta": 2, "resamples": 0}
    chosen = Results(table, score="a", choose=rule, metric="threshold", **options)("threshold").value
    flagged = table.a.to_numpy() >= np.r_[chosen, table.a, np.inf][:, None]
    with np.errstate(invalid="ignore"):
        merits = MERITS[rule](*(side @ (weight * own) for side in (flagged, ~flagged) for own in (y, 1 - y)))
    assert merits[0] == pytest.approx(np.nanmax(merits), rel=1e-12)
