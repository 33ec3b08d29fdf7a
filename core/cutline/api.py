"""The Python interface."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

import pandas as pd

from cutline import output
from cutline.errors import CutlineError, RequirementNotMet
from cutline.exhibits.catalogue import named_figure
from cutline.inputs import call_of
from cutline.keywords import ArrowStream, Keywords
from cutline.options import Options
from cutline.plan_run import run_plan
from cutline.planning.design import INPUTS
from cutline.planning.plans import Plan
from cutline.progress import unwatched
from cutline.questions import Unanswered
from cutline.requirements import Requirement
from cutline.run import open_files, run, study_of, write_report
from cutline.showing import start_window
from cutline.study.slices import new_data_of
from cutline.work import Work

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Table = pd.DataFrame | ArrowStream | Mapping[Any, Any] | str | os.PathLike[str]
Tables = Table | Sequence[Table] | None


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
    texts = require if isinstance(require, list | tuple) else [] if require is None else [require]
    summary, findings = run(*call_of(table, validate, options), list(map(Requirement.typed, texts)))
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


def report(
    table: Tables = None,
    output: str | os.PathLike[str] | None = None,
    *,
    validate: Tables = None,
    **options: Unpack[Keywords],
) -> None:
    """Write the report to `output`, a .pdf or .docx file. The rest is as for `evaluate`."""
    if not isinstance(output, str | os.PathLike):
        raise CutlineError('Name the file to write, as in output="report.pdf".')
    write_report(*call_of(table, validate, options), Path(output).expanduser())


def figure(
    kind: str,
    table: Tables = None,
    *,
    model: str | None = None,
    width: float | None = None,
    height: float | None = None,
    **options: Unpack[Keywords],
) -> "Figure":
    """One of the plots as a matplotlib figure, styled as the exports are. pyplot does not know of it.

        cutline.figure("roc", truth=y, score=s).savefig("roc.svg")

    `kind` is such as "roc", "pr", "matrix", "calibration", "incidence", "residuals" or "models"; a wrong one lists
    those that apply. `model` is the one to show or put in front, and `metric` that of a forest plot. `width` and
    `height` are in millimetres. The rest is as for `evaluate`.
    """
    from cutline.export import printing

    if not isinstance(kind, str):
        raise CutlineError('The name of the figure comes first: cutline.figure("roc", table, ...).')
    for length in (width, height):
        if length is not None and not (isinstance(length, int | float) and 20 <= length <= 2000):
            raise CutlineError(f"width and height are in millimetres, from 20 to 2,000; not {length!r}.")
    tables, chosen = call_of(table, None, options)
    if len(chosen.metric) > 1:
        raise CutlineError("A figure shows one metric.")
    found = named_figure(study_of(tables, chosen), kind, Work(), model, *chosen.metric)
    size = printing.usual_size(found)
    drawn: Figure = printing.drawn(found, size._replace(width=width or size.width, height=height))
    return drawn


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
