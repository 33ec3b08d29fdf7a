"""Results, plans and the window, from Python."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

import pandas as pd

from cutline import output
from cutline.api.tables import Tables
from cutline.api.threads import one_blas_thread
from cutline.errors import CutlineError, RequirementNotMet
from cutline.inputs import call_of
from cutline.keywords import Keywords
from cutline.options import Options
from cutline.plan_run import run_plan
from cutline.planning.design import INPUTS
from cutline.planning.plans import Plan
from cutline.progress import unwatched
from cutline.questions import Unanswered
from cutline.requirements import Requirement
from cutline.run import open_files, run, study_of
from cutline.showing import start_window
from cutline.study.slices import new_data_of
from cutline.work import Work


@one_blas_thread()
def evaluate(
    table: Tables = None, *, validate: Tables = None, require: str | Sequence[str] = (), **options: Unpack[Keywords]
) -> pd.DataFrame:
    """Evaluate and compare models. The keywords are the options of `cutline evaluate`, with `_` for `-`.

        cutline.evaluate(table, truth="y", score=["a", "b"], metric="roc_auc")
        cutline.evaluate(truth=y, score={"forest": p, "logistic": q})

    `table` is a pandas, Polars or Arrow table, a dict of columns, a file, a project, or a list of tables to join.
    `validate` is another, to judge the same thresholds on. A keyword for a column takes its name or its values.
    Series are paired by index, and arrays by position.

    Returns one row for each result. An undefined number is `pandas.NA`, and `reason` says why; the notes are in
    `attrs["notes"]`. Raises `CutlineError` for wrong input, and `RequirementNotMet`, which holds the results, if a
    model fails one of `require`, such as "roc_auc>=0.8".
    """
    texts = require if isinstance(require, list | tuple) else [require]
    requirements = [Requirement.typed(text) for text in texts if text is not None]
    summary, findings = run(*call_of(table, validate, options), requirements)
    records, numeric = output.records(summary), ("value", "low", "high", "p", "p_adjusted")
    results = pd.DataFrame(
        {
            name: pd.array([row[name] for row in records], "Float64" if name in numeric else "str")
            for name in output.columns_of(summary)
        }
    )
    results.attrs["notes"] = output.all_notes(summary) + findings.met
    if findings.failed:
        raise RequirementNotMet(findings.failed, results)
    return results


@one_blas_thread()
def plan(question: str, table: Tables = None, *, metric: str | None = None, **given: Any) -> Plan:
    """How many cases a study takes. The keywords are the options of `cutline plan`, with `_` for `-`.

        cutline.plan("precision", metric="sensitivity", expected=0.9, width=0.1, prevalence=0.2).cases
        cutline.plan("compare", table, metric="roc_auc", truth="y", score=["a", "b"]).sentence

    `question` is "precision", "target", "compare" or "validate". Data, given as for `evaluate`, supply the figures
    that are not typed. The plan has `cases`, `positives`, `sentence`, `notes`, `criteria` and `curves`, which are
    functions of the number of cases. Raises `CutlineError` for a goal that cannot be met.
    """
    figures = {name: given.pop(name) for name in INPUTS if name in given}
    if table is None and "truth" not in given:
        return run_plan(question, metric, figures, (), Options.of(given))
    return run_plan(question, metric, figures, *call_of(table, None, given))


def show(table: Tables = None, *, validate: Tables = None, **options: Unpack[Keywords]) -> "subprocess.Popen[bytes]":
    """Open the window on these data, and return its process as soon as it is up. It stays when Python ends.

    The arguments are as for `evaluate`. Wrong input raises `CutlineError` here; what is only left open, such as which
    columns to use, the window asks. The data are not written to disk.
    """
    tables, chosen = call_of(table, validate, options)
    chosen.method()
    try:
        if chosen.names_the_columns:
            new_data_of(study_of(tables, chosen), Work())
        elif not any(isinstance(one, str | os.PathLike) and Path(one).expanduser().exists() for one in tables):
            open_files(unwatched, tables, chosen)
    except CutlineError as error:
        if not (isinstance(error, Unanswered) or (error.field == "positive" and not chosen.positive)):
            raise
    return start_window(tables, chosen)
