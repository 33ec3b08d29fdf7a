"""Records what scikit-survival and lifelines answer on seeded studies. They need an older pandas, so they run apart:

uv run --no-project --isolated --with-requirements tests/benchmarks/survival-peers.txt \
    tests/support/survival_answers.py > tests/core/survival_answers.json
"""

import json

import numpy as np
import pandas as pd

HORIZON, STUDIES = 1.0, 12


def seeded(seed):
    """Of varied size, censoring and ties among the risks. No times tie: there the conventions differ."""
    random = np.random.default_rng(seed)
    marker = random.normal(size=random.integers(80, 600))
    event = random.exponential(2 * np.exp(-random.uniform(0.3, 1.5) * marker))
    lost = random.exponential(random.uniform(1, 5), len(marker))
    risk = (1 / (1 + np.exp(0.5 - marker))).round(2 if seed % 2 else 8)
    status = event <= lost
    status[np.minimum(event, lost).argmax()] = False  # scikit-survival refuses an event at the very end
    return pd.DataFrame({"status": status.astype(int), "time": np.minimum(event, lost), "risk": risk})


def answers(table):
    from lifelines import KaplanMeierFitter
    from lifelines.utils import concordance_index
    from sksurv.metrics import brier_score, concordance_index_ipcw, cumulative_dynamic_auc
    from sksurv.util import Surv

    event, time, risk = table.status.to_numpy(dtype=bool), table.time.to_numpy(), table.risk.to_numpy()
    outcome = Surv.from_arrays(event, time)
    found = {
        "prevalence": 1 - KaplanMeierFitter().fit(time, event).predict(HORIZON),
        "roc_auc": cumulative_dynamic_auc(outcome, outcome, risk, [HORIZON])[0][0],
        "brier": brier_score(outcome, outcome, 1 - risk, [HORIZON])[1][0],
        "concordance_uno": concordance_index_ipcw(outcome, outcome, risk, tau=HORIZON)[0],
        "concordance_harrell": concordance_index(np.minimum(time, HORIZON), -risk, event & (time <= HORIZON)),
    }
    return {key: float(value) for key, value in found.items()}


if __name__ == "__main__":
    print(json.dumps([answers(seeded(seed)) for seed in range(STUDIES)], indent=1))
