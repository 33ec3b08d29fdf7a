"""A small study with follow-up, and its risk by an independent route."""

import numpy as np
import pandas as pd


def followed(n=200, seed=0, competing=False):
    random = np.random.default_rng(seed)
    rate = np.exp(random.normal(size=n)) / 1500
    times = [random.uniform(1, 3000, n), random.exponential(1 / rate), random.exponential(4000, n)]
    if not competing:
        times.pop()
    days, risk = np.ceil(np.min(times, axis=0)).astype(int), (1 - np.exp(-730 * rate)).round(4)
    return pd.DataFrame({"days": days, "event": np.argmin(times, axis=0), "risk": risk})


def dated(table, written="%Y-%m-%d"):
    start = pd.Series(pd.date_range("2010-01-01", periods=len(table), freq="3D"))
    end = start + pd.to_timedelta(table.days, "D")
    return table.drop(columns="days").assign(entry=start.dt.strftime(written), last_seen=end.dt.strftime(written))


def incidence(days, status, horizon, weights=None):
    """Aalen and Johansen's, of status 1."""
    weights = np.ones(len(days)) if weights is None else np.asarray(weights)
    free, total = 1.0, 0.0
    for day in np.unique(days[days <= horizon]):
        at_risk = weights[days >= day].sum()
        total += free * weights[(days == day) & (status == 1)].sum() / at_risk
        free *= 1 - weights[(days == day) & (status != 0)].sum() / at_risk
    return total
