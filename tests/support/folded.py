"""A table from repeated cross-validation, and the corrected resampled t worked out with SciPy."""

import numpy as np
import pandas as pd
from scipy import stats

ROLES = {"id": "case", "fold": "fold", "repeat": "round"}


def cross_validated(cases=120, k=4, repeats=2, seed=3):
    """`y` is yes or no, `value` is measured and `kind` has three classes. The models a, b and c get ever weaker."""
    random = np.random.default_rng(seed)
    value, parts = random.normal(size=cases), []
    for repeat in range(repeats):
        part = pd.DataFrame({"case": np.arange(cases), "round": repeat, "fold": random.permutation(cases) % k})
        part = part.assign(value=value, y=(value > 0).astype(int), kind=np.digitize(value, [-0.5, 0.5]))
        for name, noise in zip("abc", (0.6, 0.9, 2), strict=True):
            guess = value + noise * random.normal(size=cases)
            part[name], part[f"{name}_value"] = 1 / (1 + np.exp(-guess)), guess
            part[f"{name}_kind"] = np.digitize(guess, [-0.5, 0.5])
        parts.append(part.assign(w=random.uniform(0.5, 2, cases)))
    return pd.concat(parts, ignore_index=True)


def by_fold(table, metric):
    return np.array([metric(part) for _, part in table.groupby(["round", "fold"])])


def corrected(values, k):
    """The mean, the ends of its 95% interval, and p."""
    error, t = np.sqrt(values.var(ddof=1) * (1 / len(values) + 1 / (k - 1))), stats.t(len(values) - 1)
    mean, margin = values.mean(), t.ppf(0.975) * error
    return mean, mean - margin, mean + margin, 2 * t.sf(abs(mean) / error)
