"""The questions that columns without a role raise, and rows that are out of sight: IDs, counts, weights."""

import re
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from cutline.questions import Answer, Question, Reply, Ruling
from cutline.reading.cells import is_text
from cutline.reading.files import Files
from cutline.reading.ids import any_repeated, are_rising, number_ids, parse_ids
from cutline.reading.proposals import COUNT, ID, NUMBERING, names_a_weight, profile_of, propose_count, words_in
from cutline.reading.table import Table
from cutline.statistics.tally import Array
from cutline.text import counted, label_key
from cutline.vocabulary import phrase

CHECKED_IDS = 2_000  # of a long column: repeats that so many do not show are too few to matter
_PEOPLE = frozenset({"patient", "pat", "pt", "subject", "subj", "participant", "person", "proband", "animal", "mouse"})
_CASES = _PEOPLE | {"case", "record", "sample", "specimen", "study", "customer", "client", "user", "row", "obs"}
_GLUED_ID = re.compile(rf"(?i)({'|'.join(sorted(_CASES))})(id|no|nr)")


def _names_an_id(header: str) -> bool:
    """As `id` and `patient_no` do, and `site_id` does not."""
    words = words_in(header)
    about_cases = words - ID - NUMBERING <= _CASES and words & (ID - {"key"} | _PEOPLE)
    return bool(about_cases or _GLUED_ID.fullmatch(header))


def _may_number_rows(header: str) -> bool:
    words = words_in(header)
    return bool(words and words <= _CASES | NUMBERING | {"index", "0"}) or header in ("Column 1", "#")


def possible_ids(table: Table, taken: Collection[str]) -> list[str]:
    """By their names, the columns that may tell which rows are one case."""
    return [name for name in table.names if name not in taken and (_names_an_id(name) or _may_number_rows(name))][:3]


def id_question(name: str, column: "pd.Series[Any]", truth: Array) -> Question | None:
    """`column` and `truth` have an entry for each row that could be analysed."""
    if len(column) > 25 * CHECKED_IDS:
        if is_text(column) and are_rising(pa.array(column)):
            return None
        rows = column.isin(column.iloc[:: len(column) // CHECKED_IDS]).to_numpy(dtype=bool)
        column, truth = column[rows], truth[rows]
    if not len(column):
        return None
    ids = parse_ids(column)
    if ids.null_count == len(ids) or not any_repeated(ids):
        return None
    numbers = number_ids(ids)
    distinct = int(numbers.max()) + 1
    if _names_an_id(name):
        is_an_id = distinct > 2 or bool(words_in(name) & ID and distinct == 2)  # "patient" may be yes or no
    else:  # tables that were stacked have the same row numbers for different cases
        one_truth = np.empty(distinct, truth.dtype)
        one_truth[numbers] = truth
        is_an_id = distinct > 20 and bool((one_truth[numbers] == truth).all())
    if not is_an_id:
        return None
    replies = (
        Reply("Rows with the same value belong together", "", (Answer(Ruling.ID, name),)),
        Reply(
            "Every row is independent",
            phrase('Rows with the same "{name}" count as independent cases.', name=name),
            (Answer(Ruling.AS_IS, name, "ids"),),
        ),
    )
    return Question(name, f'"{name}" looks like an ID, and it repeats: intervals would be too narrow.', replies)


def count_question(files: Files, truth: str, taken: Collection[str]) -> Question | None:
    if len(files.tables) > 1 or not any(label_key(name) in COUNT for name in files.columns):
        return None
    name = propose_count({name: profile_of(files, name) for name in files.columns}, truth, surely=True)
    if name is None or name in taken:
        return None
    replies = (
        Reply(phrase("It says how many cases each row stands for"), "", (Answer(Ruling.COUNT, name),)),
        Reply(
            phrase("Every row is one case"),
            phrase('Every row counts as one case, whatever its "{name}".', name=name),
            (Answer(Ruling.AS_IS, name, "counts"),),
        ),
    )
    return Question(name, f'The table looks counted: no two rows are alike but for "{name}".', replies)


def weight_question(files: Files, taken: Collection[str]) -> Question | None:
    named = (name for name, (_, header) in files.columns.items() if name not in taken and names_a_weight(header))
    if (name := next((name for name in named if profile_of(files, name).is_numeric), None)) is None:
        return None
    replies = (
        Reply(phrase("Weight the cases by it"), "", (Answer(Ruling.WEIGHT, name),)),
        Reply(
            phrase("Every case counts the same"),
            phrase('Every case counts the same, whatever its "{name}".', name=name),
            (Answer(Ruling.AS_IS, name, "weights"),),
        ),
    )
    return Question(name, f'"{name}" is named as a sampling weight.', replies)


def hidden_rows_question(table: Table) -> Question | None:
    if not len(table.hidden_rows):
        return None
    rows = counted(len(table.hidden_rows), "row")
    replies = (
        Reply("Only the rows in view", "", (Answer(Ruling.HIDDEN_ROWS, value="skip"),)),
        Reply(
            "All rows",
            f"The {rows} hidden in {table.name} are included.",
            (Answer(Ruling.HIDDEN_ROWS, value="include"),),
        ),
    )
    return Question(None, f"{table.name} has {rows} hidden by a filter or by hand.", replies)
