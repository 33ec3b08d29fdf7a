"""A summary as a table for reading, as CSV and as JSON."""

import csv
import io
import json
import textwrap
from itertools import groupby
from typing import Any

from cutline.analysis import validation
from cutline.analysis.analysis import Analysis
from cutline.analysis.results import Result
from cutline.analysis.summary import AGREEMENT_COUNTS, Summary
from cutline.analysis.wording import UNDEFINED, interval_text, range_text, value_text
from cutline.analysis.zones import ZONES, zones_of
from cutline.metrics.catalogue import COUNTS, METRICS, ZONE_METRICS
from cutline.text import as_spreadsheet_text, exact, level, p_value

ESTIMATED = METRICS | ZONE_METRICS
LABELS = COUNTS | AGREEMENT_COUNTS | {"negatives": "Negatives"}
FIELDS = ("model", "metric", "value", "low", "high", "method", "p", "p_adjusted", "versus", "group", "zone", "reason")
COLUMNS = (*FIELDS, "positive", "flagged_when")


def records(summary: Summary) -> list[dict[str, Any]]:
    """Each result states the positive class and its model's rule, so that it can be read alone."""
    analysis = summary.analysis
    conditions = {cut.model.name: cut.condition for cut in analysis.compared}
    return [
        {name: getattr(result, name) for name in FIELDS}
        | {"positive": analysis.cohort.classes.positives_text, "flagged_when": _condition(analysis, result, conditions)}
        for result in summary.results
    ]


def _condition(analysis: Analysis, result: Result, by_model: dict[str, str]) -> str:
    zones = zones_of(analysis, result.model) if result.zone else None
    return zones.conditions[list(ZONES).index(result.zone or "")] if zones else by_model[result.model]


def all_notes(summary: Summary) -> list[str]:
    return [*summary.statements, *filter(None, [summary.verdict]), *summary.notes]


def as_json(summary: Summary) -> str:
    results = []
    for record in records(summary):
        estimated = record["metric"] in ESTIMATED or (record["metric"] == "threshold" and record["reason"])
        applies = {"value"} | ({"low", "high"} if estimated else set())
        applies |= {"p", "p_adjusted"} if estimated and record["versus"] is not None else set()
        results.append({key: value for key, value in record.items() if value is not None or key in applies})
    return json.dumps({"results": results, "notes": all_notes(summary)}, indent=1, allow_nan=False) + "\n"


def as_csv(summary: Summary) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    for record in records(summary):
        writer.writerow(as_spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in record.values())
    return text.getvalue()


def as_table(summary: Summary) -> str:
    analysis = summary.analysis
    interval = f"{level(analysis.setup.method.confidence)} interval"
    models = [cut.model.name for cut in analysis.compared]
    blocks = ["\n".join([analysis.cohort.dataset.files.name, *summary.statements])]
    for group, in_group in groupby(summary.results, lambda result: result.group):
        ordered = sorted(in_group, key=lambda result: (result.versus is not None, models.index(result.model)))
        for (model, versus, zone), same in groupby(ordered, lambda result: (result.model, result.versus, result.zone)):
            results, title = list(same), model if versus is None else f"{model} − {versus}"
            if zone:
                title += f": {ZONES[zone].lower()}, {_condition(analysis, results[0], {})}"
            if group is not None:
                grouping = None if group == validation.GROUP else analysis.setup.grouping
                title += f", where {grouping.column} is {group}" if grouping else f", in the {group}"
            heading = (
                ["", "Difference", interval, "p", "Holm's p", "Method"] if versus else ["", "Value", interval, "Method"]
            )
            rows = [_row(result, analysis.cohort.cases.n) for result in results]
            blocks.append("\n".join([title, *_aligned([heading, *rows])]))
    blocks += [textwrap.fill(summary.verdict, 110)] if summary.verdict else []
    if summary.notes:
        notes = (textwrap.fill(note, 110, initial_indent="- ", subsequent_indent="  ") for note in summary.notes)
        blocks.append("\n".join(["Notes", *notes]))
    return "\n\n".join(blocks) + "\n"


def _row(result: Result, n: int) -> list[str]:
    if metric := ESTIMATED.get(result.metric):
        cells = [metric.name, value_text(metric, result, n), interval_text(metric, result, n)]
    else:
        is_count = result.metric != "threshold"
        value = UNDEFINED if result.value is None else f"{result.value:,}" if is_count else exact(result.value)
        cells = [LABELS[result.metric], value, range_text(result.low, result.high)]
    if result.versus is not None:
        cells += ["" if p is None else p_value(p) for p in (result.p, result.p_adjusted)]
    return [*cells, "; ".join(filter(None, [result.method, result.reason]))]


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(["", first.ljust(widths[0]), *map(str.rjust, middle, widths[1:]), last]).rstrip()
        for first, *middle, last in rows
    ]
