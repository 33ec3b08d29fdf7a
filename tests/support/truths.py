"""What each metric is in a scenario's population, from scikit-learn and formulas on a huge draw. Not from Cutline."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from support.scenarios import Followed, Scenario

BETA, ELSEWHERE, MOST_FPR = 2.0, 0.05, 0.2  # for F-beta, the predictive values at a prevalence, and the partial AUC
TIMES_THE_STUDY = 1000  # so the error of a truth is 3% of a study's standard error


@cache
def truths(scenario: Scenario) -> tuple[dict[str, float], dict[str, float]]:
    """Of model a, and of b less a."""
    of = {"binary": _of_risks, "multiclass": _of_classes, "regression": _of_values}[scenario.task]
    units = 2_000_000 if scenario.task == "regression" and scenario.rows == (1,) else TIMES_THE_STUDY * scenario.units
    population = replace(scenario, weights="")
    units *= 4 if scenario.weights and scenario.task == "binary" else 1  # a sample may hold far more of its positives
    drawn = population.draw(np.random.default_rng(2**40), units)

    def of_model(name):
        found = of(scenario, drawn.truth, getattr(drawn, name))
        has_order = isinstance(scenario, Followed) and not scenario.competing
        return found | (_concordances(population, units, name) if has_order else {})

    first = of_model("a")
    second = first if all(map(scenario.are_equal_on, first)) else of_model("b")
    return first, {key: 0 if scenario.are_equal_on(key) else second[key] - first[key] for key in first}


def _concordances(scenario, units, name):
    """From random pairs. Harrell's is that of the pairs that censoring leaves, and Uno's that of all."""
    found = {}
    for key, own in (("harrell", scenario), ("uno", replace(scenario, last_censoring=1e12))):
        drawn, concordant, compared = own.draw(np.random.default_rng(2**41), units), 0, 0
        scores, is_event = getattr(drawn, name), (drawn.ending == 1) & (drawn.time <= 1)
        first = np.flatnonzero(is_event)
        for second in np.random.default_rng(0).integers(len(scores), size=(20, len(first))):
            gap = drawn.time[second] - drawn.time[first]
            is_known = (gap > 0) | ((gap == 0) & ~is_event[second])
            concordant += is_known @ (1 + np.sign(scores[first] - scores[second])) / 2
            compared += is_known.sum()
        found[f"concordance_{key}"] = concordant / compared
    return found


def _of_flags(truth, flagged):
    tn, fp, fn, tp = np.bincount(2 * truth + flagged) / len(truth)
    sensitivity, specificity, ppv, npv = tp / (tp + fn), tn / (tn + fp), tp / (tp + fp), tn / (tn + fn)
    found, cleared = ELSEWHERE * sensitivity, (1 - ELSEWHERE) * specificity
    by_chance = (tp + fn) * (tp + fp) + (tn + fp) * (tn + fn)
    return {
        "sensitivity": sensitivity,
        "specificity": specificity,
        "ppv": ppv,
        "npv": npv,
        "accuracy": tp + tn,
        "fpr": 1 - specificity,
        "prevalence": tp + fn,
        "lr_positive": sensitivity / (1 - specificity),
        "lr_negative": (1 - sensitivity) / specificity,
        "odds_ratio": tp * tn / (fp * fn),
        "balanced_accuracy": (sensitivity + specificity) / 2,
        "youden": sensitivity + specificity - 1,
        "ppv_at_prevalence": found / (found + 1 - ELSEWHERE - cleared),
        "npv_at_prevalence": cleared / (cleared + ELSEWHERE - found),
        "f1": 2 / (1 / ppv + 1 / sensitivity),
        "f_beta": (1 + BETA**2) / (1 / ppv + BETA**2 / sensitivity),
        "mcc": np.corrcoef(truth, flagged)[0, 1],
        "kappa": (tp + tn - by_chance) / (1 - by_chance),
    }


def _of_risks(scenario, truth, risks):
    threshold = scenario.prevalence
    flagged = risks >= threshold
    if scenario.as_labels:
        return _of_flags(truth, flagged)
    standardised, by_chance = metrics.roc_auc_score(truth, risks, max_fpr=MOST_FPR), MOST_FPR**2 / 2
    logits = logit(risks)
    return _of_flags(truth, flagged) | {
        "net_benefit": np.mean(flagged * np.where(truth, 1, -threshold / (1 - threshold))),
        "roc_auc": metrics.roc_auc_score(truth, risks),
        "average_precision": metrics.average_precision_score(truth, risks),
        "partial_auc": by_chance + (2 * standardised - 1) * (MOST_FPR - by_chance),
        "partial_auc_standardised": standardised,
        "brier": np.mean((truth - risks) ** 2),
        "log_loss": -np.log(np.where(truth, risks, 1 - risks)).mean(),
        "observed_expected": truth.sum() / risks.sum(),
        "calibration_intercept": brentq(lambda shift: expit(logits + shift).sum() - truth.sum(), -5, 5, xtol=1e-5),
        "calibration_slope": LogisticRegression(C=1e9, tol=1e-7).fit(logits[:, None], truth).coef_[0, 0],
    }


def _of_classes(scenario, truth, chances):
    answers, last = chances.argmax(axis=1), chances.shape[1] - 1
    of_last = _of_flags(truth == last, answers == last)
    return {
        "accuracy": metrics.accuracy_score(truth, answers),
        "balanced_accuracy": metrics.balanced_accuracy_score(truth, answers),
        "f1_macro": metrics.f1_score(truth, answers, average="macro"),
        "f1_weighted": metrics.f1_score(truth, answers, average="weighted"),
        "kappa": metrics.cohen_kappa_score(truth, answers),
        "kappa_quadratic": metrics.cohen_kappa_score(truth, answers, weights="quadratic"),
        "mcc": metrics.matthews_corrcoef(truth, answers),
        "roc_auc_macro": metrics.roc_auc_score(truth, chances, multi_class="ovr"),
        "roc_auc_hand_till": metrics.roc_auc_score(truth, chances, multi_class="ovo"),
        "log_loss": -np.log(chances[np.arange(len(truth)), truth]).mean(),
        **{f"{key} of a class": of_last[key] for key in ("sensitivity", "specificity", "ppv", "f1")},
        "roc_auc of a class": metrics.roc_auc_score(truth == last, chances[:, last]),
    }


def _of_values(scenario, truth, predicted):
    return {
        "rmse": metrics.root_mean_squared_error(truth, predicted),
        "mae": metrics.mean_absolute_error(truth, predicted),
        "r2": metrics.r2_score(truth, predicted),
        "mse": metrics.mean_squared_error(truth, predicted),
        "bias": np.mean(predicted - truth),
        "median_absolute_error": metrics.median_absolute_error(truth, predicted),
        "mape": metrics.mean_absolute_percentage_error(truth, predicted),
    }
