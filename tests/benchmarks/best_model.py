"""How often the models that could be the best hold the truly best: python tests/benchmarks/best_model.py [STUDIES]

Each study has 20 models whose errors are correlated. The first is the truly best, or as good as any.
"""

import sys

import numpy as np
import pandas as pd

from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.study.ranking import rank_models
from cutline.work import Work

MODELS = 20
NAMES = [f"m{at}" for at in range(MODELS)]
EQUAL, NEAR, APART = (np.linspace(0, worst, MODELS) for worst in (0, 0.1, 0.8))  # what each model lacks


def noise(random, rows):
    """Of variance 1: a part that all models share, one for each of four families, and each model's own."""
    families = random.normal(size=(rows, 4))[:, np.arange(MODELS) % 4]
    return 0.7 * random.normal(size=(rows, 1)) + 0.5 * families + 0.26**0.5 * random.normal(size=(rows, MODELS))


def table(y, predictions, **columns):
    return pd.DataFrame({"y": y, **dict(zip(NAMES, predictions.T, strict=True)), **columns})


def risks(random, lacks, positives, negatives, each=1, folds=0, weighted=False):
    """With `each`, an ID has so many rows, which share its outcome and half of their errors' variance."""
    y = np.repeat(np.arange(positives + negatives) < positives, each)
    errors = noise(random, len(y))
    if each > 1:
        errors = (errors + noise(random, len(y) // each).repeat(each, axis=0)) / 2**0.5
    scores = (y[:, None] - 0.5) * (1.4 - lacks) + errors
    columns = {"id": np.arange(len(y)) // each}
    if folds:
        columns["fold"] = np.arange(len(y)) % folds
    if weighted:
        columns["weight"] = random.uniform(1, 10, len(y))
    return table(y.astype(int), 1 / (1 + np.exp(-scores)), **columns), {name: name for name in columns}


def values(random, lacks, rows):
    y = random.normal(size=rows)
    return table(y, y[:, None] + noise(random, rows) * (1 + lacks)), {"task": "regression"}


SCENARIOS = {
    "AUC, all equal, 100 + 200": ("roc_auc", lambda random: risks(random, EQUAL, 100, 200)),
    "AUC, near ties, 100 + 200": ("roc_auc", lambda random: risks(random, NEAR, 100, 200)),
    "AUC, far apart, 300 + 600": ("roc_auc", lambda random: risks(random, APART, 300, 600)),
    "AUC, all equal, 15 + 15": ("roc_auc", lambda random: risks(random, EQUAL, 15, 15)),
    "AUC, all equal, 15 + 985": ("roc_auc", lambda random: risks(random, EQUAL, 15, 985)),
    "AUC, all equal, 40 IDs of 5 rows": ("roc_auc", lambda random: risks(random, EQUAL, 15, 25, each=5)),
    "AUC, all equal, weights": ("roc_auc", lambda random: risks(random, EQUAL, 60, 140, weighted=True)),
    "AUC, all equal, 5 folds": ("roc_auc", lambda random: risks(random, EQUAL, 100, 200, folds=5)),
    "Accuracy, all equal, 100 + 200": ("accuracy", lambda random: risks(random, EQUAL, 100, 200)),
    "Accuracy, all equal, 15 + 15": ("accuracy", lambda random: risks(random, EQUAL, 15, 15)),
    "RMSE, all equal, 30": ("rmse", lambda random: values(random, EQUAL, 30)),
    "RMSE, all equal, 300": ("rmse", lambda random: values(random, EQUAL, 300)),
    "RMSE, far apart, 300": ("rmse", lambda random: values(random, APART, 300)),
}


def simulate(name, studies, seed=1):
    """The share of studies whose set holds the first model, the same for any model, and the set's mean size."""
    (key, draw), random, sets = SCENARIOS[name], np.random.default_rng(seed), []
    for _ in range(studies):
        data, options = draw(random)
        study = study_of([data], Options.of({"truth": "y", "score": NAMES, "as_is": NAMES, **options}))
        ranking = rank_models(unwatched, study, study.task.metrics[key], Work())
        sets.append([ranking.by_name[model].could_be_best for model in NAMES])
    return np.mean(sets, axis=0)[0], np.mean(sets), np.sum(sets) / studies


if __name__ == "__main__":
    for name in SCENARIOS:
        first, any_model, size = simulate(name, int(sys.argv[1]) if sys.argv[1:] else 400)
        # Where all are equal, each model is a truly best one, which makes the figure more exact.
        print(f"| {name} | {any_model if 'equal' in name else first:.1%} | {size:.1f} |", flush=True)
