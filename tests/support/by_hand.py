"""Three lopsided studies, and their numbers worked out without Cutline.

No two counts, classes, groups or models are alike, so that whatever is swapped or transposed shows. The reference
model is `a` and the active one is `b`, so that neither can stand in for the other.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import special, stats
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from support.tables import counted_by_hand, measured, study

Z = stats.norm.ppf(0.975)
ALL, NEW, SITES = "All cases", "new", ("East", "North", "West")


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    slack: float = 0  # how far off the ends may be, where Cutline's come from another method


def wilson(hits, total):
    return Estimate(hits / total, *proportion_confint(hits, total, method="wilson"))


def roughly(value, draws):
    low, high = np.quantile(draws, [0.025, 0.975])
    return Estimate(value, low, high, 0.25 * (high - low))


def _with_sites(table):
    return table.assign(site=np.random.default_rng(5).choice(SITES, len(table), p=[0.25, 0.42, 0.33]))


class Hand:
    """A subclass says how one model is measured on some rows."""

    def __init__(self, file, options, rows=None):
        self.file, self.options = file, {"truth": "y", "group": "site", "resamples": 300} | options
        self.rows = file if rows is None else rows
        self.sets = {ALL: self.rows} | dict(list(self.rows.groupby("site")))
        self.changes = {"active": "b"}  # to the view
        self._columns, self._draws = {}, {}

    def columns(self, model, rows=ALL):
        if (model, rows) not in self._columns:
            self._columns[model, rows] = self.sets[rows].y.to_numpy(), self.sets[rows][model].to_numpy()
        return self._columns[model, rows]

    def value(self, name, model, rows=ALL):
        return self.measure(*self.columns(model, rows), model)[name]

    def draws(self, model, rows=ALL):
        """Every model gets the same resamples, so that differences are paired."""
        if (model, rows) not in self._draws:
            y, given = self.columns(model, rows)
            picks = np.random.default_rng(0).integers(len(y), size=(300, len(y)))
            self._draws[model, rows] = pd.DataFrame([self.measure(y[at], given[at], model) for at in picks])
        return self._draws[model, rows]

    def shares(self, y, given, model):
        """The metrics that are so many out of so many."""
        return {}

    def estimate(self, name, model, rows=ALL):
        if name in (shares := self.shares(*self.columns(model, rows), model)):
            return wilson(*shares[name])
        return roughly(self.value(name, model, rows), self.draws(model, rows)[name])

    def difference(self, name, rows=ALL):
        value = self.value(name, "b", rows) - self.value(name, "a", rows)
        return roughly(value, self.draws("b", rows)[name] - self.draws("a", rows)[name])

    def p(self, name):
        """None where no textbook test is used."""
        return self.mcnemars_p() if name == "Accuracy" else None

    def mcnemars_p(self, among=slice(None)):
        _, only_a, only_b, _ = self.agreement(among)
        return mcnemar([[0, only_a], [only_b, 0]]).pvalue

    def agreement(self, among=slice(None)):
        a, b = self.is_right("a")[among], self.is_right("b")[among]
        return [int(cases.sum()) for cases in (a & b, a & ~b, ~a & b, ~a & ~b)]


class Binary(Hand):
    LEADING = ("Sensitivity", "Specificity", "PPV", "NPV", "Accuracy", "ROC AUC", "Average precision")
    BY_GROUP = ("ROC AUC", "Sensitivity", "Specificity", "PPV")
    PREVALENCE, COST, RULE_OUT, RULE_IN = 0.12, 3, 0.22, 0.55

    def __init__(self):
        file = _with_sites(study(640, 0.36, (1.3, 0.8), places=3, seed=3)).astype({"y": "Int64"})
        file["part"] = np.where(np.arange(640) % 4 == 3, NEW, "old")
        file.loc[[0, 4, 8, 12, 16], "y"], file.loc[[1, 5, 7], "b"] = None, None
        usable = file.dropna().astype({"y": bool})
        self.thresholds = {"a": 0.45, "b": 0.33}
        options = {"score": ["a", "b"], "threshold": self.thresholds, "split": "part=new", "cost_ratio": self.COST}
        options |= {"rule_out": {"b": self.RULE_OUT}, "rule_in": {"b": self.RULE_IN}, "prevalence": self.PREVALENCE}
        super().__init__(
            file, options | {"partial": "specificity=0.7", "auc_interval": "logit"}, usable[usable.part != NEW]
        )
        self.sets[NEW] = usable[usable.part == NEW]
        self.changes["band"] = True

    def cost(self, fp, fn):
        """Among as many cases of a population with the typed prevalence."""
        here = self.rows.y.mean()
        return self.COST * fn * self.PREVALENCE / here + fp * (1 - self.PREVALENCE) / (1 - here)

    def counts(self, model, rows=ALL, threshold=None):
        """TP, FP, FN and TN."""
        at = self.thresholds[model] if threshold is None else threshold
        return tuple(counted_by_hand(*self.columns(model, rows), at).values())

    def is_right(self, model):
        return (self.rows[model] >= self.thresholds[model]) == self.rows.y

    def shares(self, y, scores, model):
        tp, fp, fn, tn = counted_by_hand(y, scores, self.thresholds[model]).values()
        return {
            "Sensitivity": (tp, tp + fn),
            "Specificity": (tn, tn + fp),
            "PPV": (tp, tp + fp),
            "NPV": (tn, tn + fn),
            "Accuracy": (tp + tn, len(y)),
            "False-positive rate": (fp, fp + tn),
            "Prevalence": (tp + fn, len(y)),
        }

    def net_benefit(self, y, scores, threshold):
        tp, fp, _, _ = counted_by_hand(y, scores, threshold).values()
        return (tp - fp * threshold / (1 - threshold)) / len(y)

    def measure(self, y, scores, model):
        found = {name: hits / total for name, (hits, total) in self.shares(y, scores, model).items()}
        se, sp, ppv, npv, accuracy, _, here = found.values()
        there, flagged = self.PREVALENCE, np.mean(scores >= self.thresholds[model])
        chance = here * flagged + (1 - here) * (1 - flagged)
        fpr, tpr = roc(y, scores)
        called = here * tpr[1:] + (1 - here) * fpr[1:]
        partial = np.trapezoid([*tpr[fpr < 0.3], np.interp(0.3, fpr, tpr)], [*fpr[fpr < 0.3], 0.3])
        return found | {
            "ROC AUC": np.trapezoid(tpr, fpr),
            "Average precision": np.sum(np.diff(tpr) * here * tpr[1:] / called),
            "Partial AUC": partial,
            "Standardised pAUC": (1 + (partial - 0.045) / (0.3 - 0.045)) / 2,
            "LR+": se / (1 - sp),
            "LR−": (1 - se) / sp,
            "Odds ratio": se * sp / max((1 - se) * (1 - sp), 1e-9),
            "F1": 2 / (1 / se + 1 / ppv),
            "F-beta": 2 / (1 / se + 1 / ppv),
            "MCC": np.sign(se + sp - 1) * np.sqrt((se + sp - 1) * (ppv + npv - 1)),
            "Cohen's kappa": (accuracy - chance) / (1 - chance),
            "Balanced accuracy": (se + sp) / 2,
            "Youden's index": se + sp - 1,
            "PPV in my population": se * there / (se * there + (1 - sp) * (1 - there)),
            "NPV in my population": sp * (1 - there) / (sp * (1 - there) + (1 - se) * there),
            "Observed / expected": here / scores.mean(),
            "Brier score": np.mean((scores - y) ** 2),
            "Scaled Brier": 1 - np.mean((scores - y) ** 2) / (here * (1 - here)),
            "Log loss": -np.log(np.where(y, scores, 1 - scores)).mean(),
            "Net benefit": self.net_benefit(y, scores, self.thresholds["b"]),  # all at the active model's threshold
        }

    def estimate(self, name, model, rows=ALL):
        y, scores = self.columns(model, rows)
        if name == "ROC AUC":
            auc = self.value(name, model, rows)
            reach = Z * delong_error(wins(y, scores)) / (auc * (1 - auc))
            return Estimate(auc, *special.expit(special.logit(auc) + np.array([-reach, reach])))
        if name in ("Calibration intercept", "Calibration slope"):
            logits, is_slope = special.logit(scores), name == "Calibration slope"
            terms, offset = (sm.add_constant(logits), None) if is_slope else (np.ones(len(y)), logits)
            fit = sm.GLM(y.astype(float), terms, sm.families.Binomial(), offset=offset).fit(tol=1e-12)
            return Estimate(fit.params[-1], *fit.conf_int()[-1], slack=1e-5)
        if name in ("ICI", "E90"):  # a simulation checks the intervals; here they need only lie near
            evenly = np.linspace(scores.min(), scores.max(), 70)
            places = np.union1d(evenly, np.quantile(np.unique(scores), np.linspace(0, 1, 30)))  # the curve's corners
            gaps = np.abs(np.interp(scores, places, [loess(scores, y.astype(float), at) - at for at in places]))
            value = gaps.mean() if name == "ICI" else np.quantile(gaps, 0.9)
            return Estimate(value, value, value, slack=3 / len(y) ** 0.5)
        return super().estimate(name, model, rows)

    def p(self, name):
        if name == "ROC AUC":
            gains = wins(*self.columns("b")) - wins(*self.columns("a"))
            return 2 * stats.norm.sf(abs(gains.mean()) / delong_error(gains))
        if name in ("Sensitivity", "Specificity"):
            return self.mcnemars_p(self.rows.y == (name == "Sensitivity"))
        return super().p(name)


def roc(y, scores):
    """False-positive rates and sensitivities, from flagging no one to flagging everyone."""
    thresholds = np.unique(scores)[::-1]
    return tuple(np.append(0, 1 - np.sort(own).searchsorted(thresholds) / len(own)) for own in (scores[~y], scores[y]))


def wins(y, scores):
    """For each positive and each negative, whether the positive scores higher. A tie is half a win."""
    return (1 + np.sign(scores[y][:, None] - scores[~y])) / 2


def delong_error(wins):
    return np.sqrt(sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1)))


def loess(x, y, at):
    """Local parabolas through the nearest three quarters of the cases, with tricube weights."""
    reach = np.sort(np.abs(x - at))[int(0.75 * len(x)) - 1]
    weights = (1 - np.abs((x - at) / reach) ** 3).clip(0) ** 3
    return np.polyfit(x - at, y, 2, w=np.sqrt(weights))[-1].clip(0, 1)


class Classes(Hand):
    NAMES = ("ash", "birch", "cedar")
    LEADING = ("Accuracy", "Balanced accuracy", "Macro F1", "Cohen's kappa", "MCC")
    BY_GROUP = LEADING[:4]

    def __init__(self):
        random, names = np.random.default_rng(2), np.array(self.NAMES)
        true = random.choice(3, 420, p=[0.5, 0.2, 0.3])
        table = {"y": names[true]}
        for model, slips in (("a", [0.72, 0.2, 0.08]), ("b", [0.56, 0.12, 0.32])):
            table[model] = names[(true + random.choice(3, 420, p=slips)) % 3]
        super().__init__(_with_sites(pd.DataFrame(table)), {"task": "multiclass", "predicted": ["a", "b"]})

    def columns(self, model, rows=ALL):
        return tuple(np.searchsorted(self.NAMES, column.astype(str)) for column in super().columns(model, rows))

    def counts(self, model):
        """True classes down, predicted ones across."""
        return pd.crosstab(self.rows.y, self.rows[model]).to_numpy()

    def is_right(self, model):
        return self.rows[model] == self.rows.y

    def shares(self, y, said, model):
        found = {"Accuracy": ((y == said).sum(), len(y))}
        for at, name in enumerate(self.NAMES):
            true, called = y == at, said == at
            found[f"Sensitivity of {name}"] = (true & called).sum(), true.sum()
            found[f"Specificity of {name}"] = (~true & ~called).sum(), (~true).sum()
            found[f"PPV of {name}"] = (true & called).sum(), called.sum()
        return found

    def measure(self, y, said, model):
        found = {name: hits / max(total, 1) for name, (hits, total) in self.shares(y, said, model).items()}
        true, called, hits = (np.bincount(own, minlength=3) / len(y) for own in (y, said, y[y == said]))
        f1, beyond_chance = 2 * hits / (true + called), hits.sum() - true @ called
        return found | {
            **{f"F1 of {name}": own for name, own in zip(self.NAMES, f1, strict=True)},
            "Balanced accuracy": np.mean(hits / true),
            "Macro F1": f1.mean(),
            "Weighted F1": f1 @ true,
            "Cohen's kappa": beyond_chance / (1 - true @ called),
            "MCC": beyond_chance / (np.sqrt((1 - true @ true) * (1 - called @ called)) or np.nan),
        }

    def baseline(self, name):
        y, _ = self.columns("a")
        return self.measure(y, np.full_like(y, np.bincount(y).argmax()), None)[name]


class Values(Hand):
    LEADING = ("RMSE", "MAE", "R²", "MSE", "Bias", "Median absolute error", "MAPE")
    BY_GROUP = ("RMSE", "MAE", "R²", "Bias")

    def __init__(self, n=300, limit=None):
        table = _with_sites(measured(n, (2, 3), seed=4))
        table["b"] = (0.8 * table.b + 8).round(3)
        self.limit = limit
        super().__init__(table, {"task": "regression", "predicted": ["a", "b"], "limit": limit})

    def measure(self, y, predicted, model):
        errors = predicted - y
        return {
            "RMSE": np.sqrt(np.mean(errors**2)),
            "MAE": np.abs(errors).mean(),
            "R²": 1 - np.mean(errors**2) / y.var(),
            "MSE": np.mean(errors**2),
            "Bias": errors.mean(),
            "Median absolute error": np.median(np.abs(errors)),
            "MAPE": np.abs(errors / y).mean(),
            "Lower limit of agreement": errors.mean() - 1.96 * errors.std(ddof=1),
            "Upper limit of agreement": errors.mean() + 1.96 * errors.std(ddof=1),
            "Lin's concordance": 1 - np.mean(errors**2) / (y.var() + predicted.var() + errors.mean() ** 2),
        }

    def estimate(self, name, model, rows=ALL):
        found = super().estimate(name, model, rows)
        if name == "RMSE" and rows != ALL:  # percentiles fall short above; the errors are near normal, so chi-squared
            n = len(self.sets[rows])
            low, high = found.value * np.sqrt(n / stats.chi2.ppf([0.975, 0.025], n))
            return Estimate(found.value, low, high, 0.25 * (high - low))
        return found

    def baseline(self, name):
        y, _ = self.columns("a")
        return self.measure(y, np.full_like(y, y.mean()), None)[name]


BINARY, CLASSES, VALUES = Binary(), Classes(), Values()
CROWD = Values(3500, limit=33)  # too many to draw one by one, and on log axes
CROWD.changes["log_axes"] = True
STUDIES = {"binary": BINARY, "classes": CLASSES, "values": VALUES, "crowd": CROWD}
