"""Made-up tables, and a short way to read results."""

import numpy as np
import pandas as pd

import cutline


def study(n=200, prevalence=0.3, strengths=(1.5, 1.0), places=None, seed=0, risks=True):
    """An outcome `y` and correlated models `a`, `b`, ... of the given strengths."""
    random = np.random.default_rng(seed)
    y = random.random(n) < prevalence
    shared, table = random.normal(size=n), {"y": y.astype(int)}
    for name, strength in zip("abcdefgh", strengths, strict=False):
        score = 0.6 * shared + 0.8 * random.normal(size=n) + strength * y - 1
        score = 1 / (1 + np.exp(-score)) if risks else 10 * score
        table[name] = score if places is None else score.round(places)
    return pd.DataFrame(table)


CLASSES = ("mild", "moderate", "severe", "critical")


def graded(n=300, classes=CLASSES, strength=1.5, seed=0):
    """True classes `y`, a probability `p_<class>` for each, and the labels of a weaker model `b`."""
    random, names = np.random.default_rng(seed), np.array(classes)
    shares = 1 / np.arange(2, len(names) + 2)
    true = random.choice(len(names), n, p=shares / shares.sum())
    odds = np.exp(random.normal(size=(n, len(names))) + strength * np.eye(len(names))[true])
    chances = odds / odds.sum(axis=1, keepdims=True)
    weaker = np.where(random.random(n) < 0.4, true, random.integers(len(names), size=n))
    return pd.DataFrame(
        {"y": names[true], **dict(zip(columns_for(classes), chances.T, strict=True)), "b": names[weaker]}
    )


def columns_for(classes=CLASSES):
    return [f"p_{name}" for name in classes]


def coded(n=90):
    """Classes 0, 1 and 2, whose columns have other names and stand in another order."""
    table = graded(n, ("stone", "tumour", "cyst"), strength=2.5).rename(columns=lambda name: name.removeprefix("p_"))
    return table[["cyst", "stone", "tumour"]].assign(y=table.y.map({"stone": 0, "tumour": 1, "cyst": 2}))


def spread_over_rows(table):
    """As REDCap exports it: `y` stands on a later row than the rest of its case."""
    table = table.assign(record_id=[f"R{number}" for number in range(len(table))])
    visits = table.drop(columns="y").assign(event="baseline"), table[["record_id", "y"]].assign(event="discharge")
    return pd.concat(visits).sort_index(kind="stable").reset_index(drop=True)


def measured(n=200, noises=(3, 5), seed=0):
    """Positive true values `y`, and models `a`, `b`, ... with correlated errors."""
    random = np.random.default_rng(seed)
    y, shared = np.exp(random.normal(3.3, 0.4, n)), random.normal(size=n)
    errors = (noise * (0.6 * shared + 0.8 * random.normal(size=n)) + 0.5 for noise in noises)
    return pd.DataFrame({"y": y, **{name: y + error for name, error in zip("abcdefgh", errors, strict=False)}}).round(3)


def counted_by_hand(truth, scores, threshold, lower=False):
    truth, scores = np.asarray(truth, dtype=bool), np.asarray(scores)
    flagged = scores <= threshold if lower else scores >= threshold
    cells = {"tp": truth & flagged, "fp": ~truth & flagged, "fn": truth & ~flagged, "tn": ~truth & ~flagged}
    return {name: int(rows.sum()) for name, rows in cells.items()}


class Results:
    def __init__(self, table, **options):
        self.frame = cutline.evaluate(table, **{"truth": "y"} | options)
        self.notes = " ".join(self.frame.attrs["notes"])
        rows = self.frame.astype(object).where(self.frame.notna(), None).rename(columns={"class": "of"})
        self._rows = list(rows.itertuples(index=False))

    def __call__(self, metric, model=None, versus=None, group=None, of=None):
        wanted = metric, versus, group, of
        (found,) = [r for r in self._rows if (r.metric, r.versus, r.group, r.of) == wanted and model in (None, r.model)]
        return found

    def values(self, *metrics, **which):
        return tuple(self(metric, **which).value for metric in metrics)

    def matrix(self, model=None, group=None):
        return {name: self(name, model, group=group).value for name in ("tp", "fp", "fn", "tn")}

    def interval(self, metric, model=None, **which):
        found = self(metric, model, **which)
        return found.low, found.high
