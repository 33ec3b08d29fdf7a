"""Made-up follow-up, and its cumulative incidence by a loop over the times."""

import numpy as np
import pandas as pd

from cutline.exhibits.figure import Words


def followed(n=300, competing=0.0, dependence=0.0, places=1, seed=0):
    """`y` is 0 for censored, 1 for the event and 2 for a competing one. `w` are weights and `k` counts."""
    random = np.random.default_rng(seed)
    risk, noise = random.normal(size=(2, n))
    hazards = np.array([0.12 * np.exp(dependence * risk), 0.2 * np.exp(risk), np.full(n, competing + 1e-12)])
    times = random.exponential(1 / hazards)
    return pd.DataFrame(
        {
            "y": np.where(times.min(axis=0) > 9, 0, times.argmin(axis=0)),
            "years": times.min(axis=0).clip(0.1, 9).round(places),
            "a": (1 - np.exp(-3 * hazards[1])).round(2).clip(0.01, 0.99),
            "b": (1 / (1 + np.exp(-risk - noise))).round(3).clip(0.01, 0.99),
            "w": random.uniform(0.3, 3, n),
            "k": random.integers(1, 4, n),
        }
    )


def incidence_by_hand(table, mass=None):
    years, status = table.years.to_numpy(), table.y.to_numpy()
    weights = table[mass].to_numpy() if mass else np.ones(len(table))
    free, risk, risks = 1.0, 0.0, {}
    for time in np.unique(years):
        at_risk = weights[years >= time].sum()
        risk += free * weights[(years == time) & (status == 1)].sum() / at_risk
        free *= 1 - weights[(years == time) & (status > 0)].sum() / at_risk
        risks[time] = risk
    return risks


def at_risk_in(figure):
    """The rows of numbers, from the top."""
    words = [mark for mark in figure.marks if isinstance(mark, Words) and mark.text[0].isdigit()]
    lines = sorted({mark.y for mark in words}, reverse=True)
    return [[int(mark.text.replace(",", "")) for mark in words if mark.y == y] for y in lines]
