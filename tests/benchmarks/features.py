"""How long each kind of study takes through each interface."""

import time

import numpy as np
import pandas as pd

import cutline
from benchmarks import frames
from benchmarks.processes import CUTLINE, as_csv, best_run
from cutline.options import flag
from support import driver
from support.tables import study

# Each with its options, and the page that shows it.
FEATURES = {
    "plain": ({}, "Compare"),
    "non-detects": ({"score": ["a", "lab"], "lowest": "ND"}, "Compare"),
    "weights": ({"weight": "share"}, "Compare"),
    "follow-up": ({"time": "days", "horizon": 60}, "Compare"),
    "IDs": ({"id": "person"}, "Compare"),
    "folds": ({"fold": "part"}, "Compare"),
    "a filter": ({"where": "age>=30"}, "Compare"),
    "a combination": ({"combine": "a,b"}, "Compare"),
    "amounts": ({"amount": "sum", "choose": "top=5%"}, "Choose"),
    "months": ({"group": "seen", "period": "month"}, "Subgroups"),
}


def cases(rows):
    random, table = np.random.default_rng(rows), study(rows)
    return table.assign(
        lab=(100 * table.b).round(1).astype(str).mask(table.b < 0.1, "ND"),
        share=random.uniform(1, 10, rows).round(2),
        days=random.integers(1, 120, rows),
        person=np.arange(rows) // 2,
        part=np.arange(rows) % 10,
        age=random.integers(18, 80, rows),
        sum=random.lognormal(3, 1, rows).round(2),
        seen=(pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 360, rows), "D")).strftime("%Y-%m-%d"),
    )


def options_for(*features):
    own = {name: value for options in features for name, value in options.items()}
    return {"truth": "y", "score": ["a", "b"], "as_is": [] if "id" in own else ["person"]} | own


def as_arguments(options):
    values = {name: value if isinstance(value, list) else [value] for name, value in options.items()}
    return [f"{flag(name)}={value}" for name, given in values.items() for value in given]


def in_the_window(path, page, options):
    """From opening the file until that page has all its intervals."""
    with frames.new_window() as (window, _):
        start = time.perf_counter()
        frames.open_in(window, path, **options)
        driver.click_tab(window.session.workspace.tabs, page)
        frames.wait_until(lambda: driver.is_idle(window))
        return time.perf_counter() - start


def in_python(path, options):
    start = time.perf_counter()
    cutline.evaluate(path, **options)
    return time.perf_counter() - start


def feature_times(rows):
    with as_csv(cases(rows)) as path:
        for what, (own, page) in FEATURES.items():
            options = options_for(own)
            times = {
                "Python": min(in_python(path, options) for _ in range(2)),
                "command": best_run(CUTLINE, "evaluate", path, *as_arguments(options)),
                "window": min(in_the_window(path, page, options) for _ in range(2)),
            }
            yield what, times
