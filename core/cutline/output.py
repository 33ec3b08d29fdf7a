"""A summary as a table for reading, as CSV and as JSON."""

import csv
import io
import json
import textwrap
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from cutline.data.other_columns import other_columns
from cutline.inference.result import MEAN_OF_FOLDS, Result
from cutline.metrics.fairness import RATIO_BY_KEY
from cutline.overview import SIDE_BY_SIDE, overview, without_each_rule
from cutline.study.group_results import ALL_GROUPS, EACH_OTHER
from cutline.study.naming import as_in_the_file
from cutline.study.study import Study
from cutline.study.summary import NEW_DATA, Section, Summary, tabulation_of
from cutline.study.tabulation import RANKS, Tabulation
from cutline.study.wording import UNDEFINED, interval_text, range_text, spread_texts, value_text
from cutline.text import as_spreadsheet_text, count_text, exact, level, p_value
from cutline.vocabulary import Vocabulary
from cutline.work import Work

FIELDS = ("model", "metric", "value", "low", "high", "method", "p", "p_adjusted", "versus", "group", "zone", "reason")
COLUMNS = (*FIELDS, "positive", "flagged_when", "class")


def columns_of(summary: Summary) -> tuple[str, ...]:
    return (*COLUMNS, "grouping") if len(summary[0].study.setup.groupings) > 1 else COLUMNS


def records(summary: Summary) -> list[dict[str, Any]]:
    return [_record(section, result) for section in summary for result in (*section.results, *section.weak_spots)]


def _record(section: Section, result: Result) -> dict[str, Any]:
    words = Vocabulary.MODEL  # programs read these, so they never change
    texts = {"method": _method_text(result, words) or None, "reason": result.reason and words.of(result.reason)}
    record = {name: getattr(result, name) for name in FIELDS} | texts | section.tabulation.about(result)
    record |= {"grouping": result.grouping} if len(section.study.setup.groupings) > 1 else {}
    return as_in_the_file(record, section.study.setup)


def _method_text(result: Result, words: Vocabulary) -> str:
    return "; ".join(filter(None, [words.of(result.origin or ""), words(str(result.method or ""))]))


def all_notes(summary: Summary) -> list[str]:
    return [text for part in summary for text in (*part.tabulation.statements(), part.verdict, *part.notes) if text]


def as_json(summary: Summary) -> str:
    results, counts = [], {key for section in summary for key in (*section.tabulation.COUNTS, *RANKS)}
    for record in records(summary):
        estimated = record["metric"] not in counts or (record["metric"] == "threshold" and record["reason"])
        applies = {"value"} | ({"low", "high"} if estimated else set())
        applies |= {"p", "p_adjusted"} if estimated and record["versus"] is not None else set()
        results.append({key: value for key, value in record.items() if value is not None or key in applies})
    return json.dumps({"results": results, "notes": all_notes(summary)}, indent=1, allow_nan=False) + "\n"


def cases_as_csv(study: Study, cells: Sequence[str], wanted: Sequence[str] = ()) -> str:
    unlisted = other_columns(study.cohort)
    others = tuple(name for name in map(study.cohort.dataset.files.find, wanted) if name in unlisted)
    judged = study.viewed(active=study.reference.name)
    listing = judged.all_cases.named(judged, cells).listing(judged, None, "", Work(), others)
    assert listing is not None
    return listing.as_csv()


def notes_on_the_cases(study: Study) -> list[str]:
    return [*tabulation_of(study).statements(), *(study.words.of(note.text) for note in study.cohort.notes())]


def as_csv(summary: Summary) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns_of(summary))
    for record in records(summary):
        writer.writerow(as_spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in record.values())
    return text.getvalue()


def as_table(summary: Summary, is_whole: bool = True) -> str:
    """Unless `is_whole`, several models get only their comparison."""
    is_whole = is_whole or len(summary[0].study.subjects) == 1
    blocks = [block for section in summary for block in (*_lead(section, is_whole), *_details(section, is_whole))]
    blocks += [] if is_whole else ["Add --all for every result, with its method."]
    return f"{summary[0].study.cohort.dataset.files.name}\n" + "\n\n".join(filter(None, blocks)) + "\n"


def _lead(section: Section, is_whole: bool) -> list[str]:
    """What is predicted, the main metrics, the verdict and the notes."""
    study, statements, notes = section.study, section.tabulation.statements(), section.notes
    if not is_whole and len(study.compared) > SIDE_BY_SIDE:  # a sentence for each model would bury the rest
        statements = without_each_rule(statements, list(study.subjects), study.words)
        notes = [note for note in notes if note not in section.remarks]
    blocks = ["\n".join(statements)]
    groups = dict.fromkeys((result.group, result.grouping) for result in section.results)
    for group, grouping in sorted(groups, key=lambda pair: pair[0] != MEAN_OF_FOLDS):
        is_repeated = is_whole and group not in (None, NEW_DATA, MEAN_OF_FOLDS)
        own = replace(section, results=[r for r in section.results if r.grouping == grouping]) if grouping else section
        if not is_repeated and (table := overview(own, group)):
            title = f"Main results{_where(section, group, grouping)} ({level(study.setup.method.confidence)} interval)"
            blocks.append("\n".join([title, *_aligned([[*row, ""] for row in table])]))
    blocks.append(textwrap.fill(section.verdict, 110))
    if notes:
        filled = (textwrap.fill(note, 110, initial_indent="- ", subsequent_indent="  ") for note in notes)
        blocks.append("\n".join(["Notes", *filled]))
    return blocks


def _where(section: Section, group: str | None, among: str | None = None) -> str:
    if section.has_folds and group in (None, MEAN_OF_FOLDS):
        return f", {group or 'all rows pooled'}"
    if group is None:
        return ""
    grouping = None if group == NEW_DATA else section.study.grouping
    if grouping and group == ALL_GROUPS:
        return f", by {among or grouping.text}"
    return f", where {among or grouping.text} is {group}" if grouping else f", in the {group}"


def _details(section: Section, is_whole: bool) -> list[str]:
    """A grey zone was asked for, and so is always given."""
    study, blocks = section.study, []
    shown = [result for result in section.results if is_whole or result.metric in RATIO_BY_KEY or result.zone]
    interval, models = f"{level(study.setup.method.confidence)} interval", [subject.name for subject in study.compared]
    blocks += _ranking_block(section) if is_whole else []
    unranked = (one for one in shown if one.metric not in RANKS)
    for (group, grouping), in_group in groupby(unranked, lambda one: (one.group, one.grouping)):
        tables: dict[tuple[str, str | None, str | None, str | None], list[Result]] = {}
        for result in sorted(in_group, key=lambda result: (result.versus is not None, models.index(result.model))):
            tables.setdefault((result.model, result.versus, result.zone, result.of_class), []).append(result)
        for (model, versus, _, of_class), results in tables.items():
            if versus == EACH_OTHER:
                tests = [_row_of_a_test(section.tabulation, one) for one in results]
                title = f"{model}{_where(section, group, grouping)}: do the groups differ at all?"
                blocks.append("\n".join([title, *_aligned([["", "p", "Method"], *tests])]))
                continue
            title = f"{model} − {versus}" if versus in models else model
            if subtitle := section.tabulation.subtitle(results[0]):
                title += f": {subtitle}"
            title += _where(section, group, grouping) + (f", minus {versus}" if versus and versus not in models else "")
            heading = (
                ["", "Difference", interval, "p", "Holm's p", "Method"] if versus else ["", "Value", interval, "Method"]
            )
            if any(result.metric in RATIO_BY_KEY for result in results):
                title, heading[1] = title.replace(f", minus {versus}", f", against {versus}"), "Difference or ratio"
            rows = [_row(section.tabulation, result, study.cohort.sample.n) for result in results]
            blocks.append("\n".join([title, *_aligned([heading, *rows])]))
            if (versus, group, of_class) == (None, None, None) and (appendix := section.tabulation.appendix(model)):
                blocks.append("\n".join([appendix[0], *_aligned([[*row, ""] for row in appendix[1]])]))
    return blocks


def _ranking_block(section: Section) -> list[str]:
    ranks, could = ([one for one in section.results if one.metric == key] for key in RANKS)
    answers = {1: "yes", 0: "no", None: "unknown"}
    rows = [
        [rank.model, str(rank.value or ""), answers[one.value], section.study.words.of(rank.reason or "")]  # type: ignore[index]
        for rank, one in zip(ranks, could, strict=True)
    ]
    return ["\n".join([f"Ranking {ranks[0].origin}", *_aligned([["", *RANKS.values(), ""], *rows])])] if rows else []


def _row(tabulation: Tabulation, result: Result, n: int) -> list[str]:
    if metric := tabulation.metric_of(result):
        cells = [metric.name, value_text(metric, result, n), interval_text(metric, result, n)]
    elif result.value is None:
        cells = [tabulation.COUNTS[result.metric], UNDEFINED, ""]
    else:
        value = (
            exact(result.value)
            if result.metric == "threshold"
            else count_text(result.value, tabulation.study.cohort.sample.total)
        )
        cells = [tabulation.COUNTS[result.metric], value, range_text(result.low, result.high)]
    if result.versus is not None:
        cells += ["" if p is None else p_value(p) for p in (result.p, result.p_adjusted)]
    spread = "SD {}, range {}".format(*spread_texts(metric, result, n)) if metric and result.spread else ""
    words = tabulation.study.words
    how = "; ".join(filter(None, [spread, _method_text(result, words), words.of(result.reason or "")]))
    return [words(cells[0]), *cells[1:], how]


def _row_of_a_test(tabulation: Tabulation, result: Result) -> list[str]:
    name, _value, _interval, p, *_ = _row(tabulation, result, 0)
    return [name, p, tabulation.study.words.of(result.method or result.reason)]


def _aligned(rows: list[list[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(["", first.ljust(widths[0]), *map(str.rjust, middle, widths[1:]), last]).rstrip()
        for first, *middle, last in rows
    ]
