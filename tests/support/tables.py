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


def counted_by_hand(truth, scores, threshold, lower=False):
    truth, scores = np.asarray(truth, dtype=bool), np.asarray(scores)
    flagged = scores <= threshold if lower else scores >= threshold
    cells = {"tp": truth & flagged, "fp": ~truth & flagged, "fn": truth & ~flagged, "tn": ~truth & ~flagged}
    return {name: int(rows.sum()) for name, rows in cells.items()}


class Results:
    def __init__(self, table, **options):
        self.frame = cutline.evaluate(table, **{"truth": "y"} | options)
        self.notes = " ".join(self.frame.attrs["notes"])
        rows = self.frame.astype(object).where(self.frame.notna(), None)
        self._rows = list(rows.itertuples(index=False))

    def __call__(self, metric, model=None, versus=None, group=None):
        wanted = metric, versus, group
        (found,) = [r for r in self._rows if (r.metric, r.versus, r.group) == wanted and model in (None, r.model)]
        return found

    def values(self, *metrics, **which):
        return tuple(self(metric, **which).value for metric in metrics)

    def matrix(self, model=None, group=None):
        return {name: self(name, model, group=group).value for name in ("tp", "fp", "fn", "tn")}

    def interval(self, metric, model=None, **which):
        found = self(metric, model, **which)
        return found.low, found.high
