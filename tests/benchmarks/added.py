"""The level of fitted models' intervals and tests: python tests/benchmarks/added.py [STUDIES] [DESIGN...]

The truth is each study's own equation, judged on 20,000 new cases by scipy's ranks and a plain mean.
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import rankdata

from cutline.errors import CutlineError
from cutline.metrics.binary import METRICS
from cutline.options import Options
from cutline.run import study_of
from cutline.tasks.binary.added_value import added_value
from cutline.work import Work

# The cases, each marker's coefficient, and what else there is.
DESIGNS = {
    "6 useless, 70": (70, [0] * 6, ""),
    "2 useless, 70": (70, [0] * 2, ""),
    "1 useful + 1 useless, 100": (100, [1.2, 0], ""),
    "3 weak, 100": (100, [0.4] * 3, ""),
    "3 useful, 200": (200, [0.8] * 3, ""),
    "1 useful + 1 useless, 40 IDs": (160, [1, 0], "id"),
    "1 useful + 1 useless, weights": (150, [1, 0], "weight"),
    "1 useful + 1 useless, censored": (200, [1, 0], "time"),
}


def drawn(random, size, slopes, extra=""):
    markers, chance = random.normal(size=(size, len(slopes))), random.random(size)
    if extra == "id":  # an ID's four rows have similar markers, and share their luck
        markers = 0.8 * markers[::4].repeat(4, axis=0) + 0.6 * random.normal(size=markers.shape)
        chance = chance[::4].repeat(4)
    table = pd.DataFrame(markers).add_prefix("m").assign(y=(chance < expit(markers @ slopes - 0.3)).astype(int))
    if extra == "time":
        event, censoring = np.where(table.y, random.random(size), 2), random.exponential(2.5, size).clip(max=1.5)
        return table.assign(y=(event <= censoring).astype(int), time=np.minimum(event, censoring))
    columns = {"id": np.arange(size) // 4, "weight": random.lognormal(0, 0.7, size)}
    return table.assign(**{extra: columns[extra]}) if extra else table


def one_study(random, size, slopes, extra, population):
    names = [f"m{at}" for at in range(len(slopes))]
    given = {"truth": "y", "score": names, "combine": ",".join(names), "resamples": 0}
    given |= ({extra: extra} if extra else {}) | ({"horizon": 1} if extra == "time" else {})
    study, work, name = study_of([drawn(random, size, slopes, extra)], Options.of(given)), Work(), " + ".join(names)
    cut = study.cuts[name]
    auc, brier = study.results(cut, [METRICS["roc_auc"], METRICS["brier"]], work)
    intercept, *fitted = cut.model.fitting.coefficients
    risks, y = expit(intercept + population[names].to_numpy() @ fitted), population.y.to_numpy()
    true_auc = (rankdata(risks)[y == 1].mean() - (y.sum() + 1) / 2) / (len(y) - y.sum())
    value = added_value(study, name, work)
    return {
        "AUC": auc.value,
        "true AUC": true_auc,
        "AUC above 0.5": auc.low > 0.5,
        "AUC covered": not auc.excludes(true_auc),
        "Brier covered": not brier.excludes(np.mean((risks - y) ** 2)),
        "test rejects": value.test.is_significant(0.95),
        "last adds": value.is_useful,
    }


def main(studies, chosen):
    for at, (name, (size, slopes, extra)) in enumerate(DESIGNS.items()):
        if chosen and str(at) not in chosen:
            continue
        random, found = np.random.default_rng(at), []
        population = drawn(random, 20_000, slopes)
        for _ in range(studies):
            try:
                found.append(one_study(random, size, slopes, extra, population))
            except CutlineError:
                continue
        means = ", ".join(f"{key} {mean:.3f}" for key, mean in pd.DataFrame(found).mean().items())
        print(f"{name}: {means}, refused {studies - len(found)}", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000, sys.argv[2:])
