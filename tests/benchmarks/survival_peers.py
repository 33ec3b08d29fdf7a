"""Times scikit-survival and lifelines for benchmark.py: survival_peers.py ARRAYS.npz HORIZON"""

import json
import sys
import timeit

import numpy as np
from lifelines.utils import concordance_index
from sksurv.metrics import cumulative_dynamic_auc
from sksurv.util import Surv


def timed(run, repeats):
    values = []
    return min(timeit.repeat(lambda: values.append(float(run())), number=1, repeat=repeats)), values[0]


arrays, horizon = np.load(sys.argv[1]), float(sys.argv[2])
event, time, risk = arrays["y"].astype(bool), arrays["time"], arrays["a"]
outcome, until, by_then = Surv.from_arrays(event, time), np.minimum(time, horizon), event & (time <= horizon)
found = {
    "roc_auc": timed(lambda: cumulative_dynamic_auc(outcome, outcome, risk, [horizon])[0][0], 3),
    "concordance_harrell": timed(lambda: concordance_index(until, -risk, by_then), 1),
}
print(json.dumps(found))
