"""The report beside `evaluate`, as whole commands."""

import numpy as np

from benchmarks.processes import CUTLINE, as_csv, best_run, scores
from support.tables import study


def studies():
    small, large = study(120), study(1_000_000, strengths=(1.5, 1, 0.5))
    yield "two tests, 120 rows", small, [*scores("ab"), "--choose", "sensitivity=0.9", "--vocabulary", "test"]
    yield "three models, 1,000 rows", study(1000, strengths=(1.5, 1, 0.5)), scores("abc")
    sites = study(50_000).assign(site=np.resize(list("NESW"), 50_000))
    yield "two models, four groups, 50,000 rows", sites, [*scores("ab"), "--group", "site"]
    yield "three models, a million rows", large, scores("abc")


def report_times():
    """For each study and format: what was timed, its seconds, and those of `evaluate`."""
    for what, table, options in studies():
        with as_csv(table) as path:
            plain = best_run(CUTLINE, "evaluate", path, *options)
            for ending in ("pdf", "docx"):
                took = best_run(CUTLINE, "report", path, *options, "-o", path.with_suffix(f".{ending}"))
                yield f"report as {ending}, {what}", took, plain
