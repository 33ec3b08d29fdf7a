"""A case that is spread over several rows, as REDCap exports it: the score at one visit, the outcome at another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.questions import Answer, Question, Reply, Ruling
from cutline.reading.cells import MISSING, as_text, distinct_values
from cutline.reading.files import Files
from cutline.reading.ids import number_ids, parse_ids
from cutline.reading.stored import StoredTable
from cutline.reading.table import Cells
from cutline.setup.columns import ColumnRequest
from cutline.statistics.tally import Array
from cutline.text import counted, listed
from cutline.vocabulary import phrase


@dataclass(frozen=True, eq=False)
class Spread:
    """A case has the number of the row with its outcome."""

    case_of: "pd.Series[Any]"  # by the number of each of its other rows
    notes: tuple[Note, ...]
    is_the_rule: bool  # and no coincidence among rows that are cases of their own

    def gathered(self, column: "pd.Series[Any]") -> "pd.Series[Any]":
        """Without those other rows. A case's empty cell takes the value that they give, unless they give several."""
        is_other = column.index.isin(self.case_of.index)
        if not is_other.any():
            return column
        present, cases = _present(column), column[~is_other]
        givers = np.flatnonzero(is_other & present)
        case = self.case_of.loc[column.index[givers]].to_numpy()
        given = pd.DataFrame({"case": case, "value": distinct_values(column.iloc[givers])[0], "row": givers})
        given = given.drop_duplicates(["case", "value"]).drop_duplicates("case", keep=False)
        taken, at = np.flatnonzero(~is_other), cases.index.get_indexer(pd.Index(given["case"]))
        is_empty = ~present[taken[at]]
        taken[at[is_empty]] = given["row"].to_numpy()[is_empty]
        return column.iloc[taken].set_axis(cases.index)

    def gathered_cells(self, cells: Cells) -> Cells:
        return replace(cells, frame=pd.DataFrame({name: self.gathered(own) for name, own in cells.frame.items()}))


def _present(column: "pd.Series[Any]") -> Array:
    if column.dtype.kind in "fiubmM":
        return column.notna().to_numpy()
    codes, values = distinct_values(column)
    is_missing = pc.match_substring_regex(pa.array(as_text(pd.Series(values))), MISSING)
    present: Array = np.append(~np.asarray(is_missing), False)[codes]
    return present


def find_spread(files: Files, request: ColumnRequest, cells: Cells, id_column: str | None) -> Spread | None:
    """`cells` are the first table's. A row with a count is several cases, so it is part of none."""
    table, frame = files.tables[0], cells.frame
    own = {name: own for name, (owner, own) in files.columns.items() if owner is table and own in frame}
    predictions = sorted((request.labels | request.numbers) - request.measures - request.folding - {request.truth})
    models = [own[name] for name in predictions if name in own]
    if (
        id_column not in own
        or request.truth not in own
        or not models
        or request.count
        or isinstance(table, StoredTable)
    ):
        return None
    if (has_outcome := _present(frame[own[request.truth]])).all():
        return None
    ids = parse_ids(frame[own[id_column]])
    if (is_apart := frame.index.isin([*cells.not_cases, *table.hidden_rows])).any():
        ids = pc.if_else(is_apart, None, ids)
    if ids.null_count == len(ids):
        return None
    has_score = [_present(frame[name]) for name in models]
    return _spread(frame.index, ids, has_outcome, has_score, id_column, is_asked=id_column == request.id)


def _spread(
    rows: "pd.Index[Any]", ids: Any, has_outcome: Array, has_score: Sequence[Array], name: str, is_asked: bool
) -> Spread | None:
    numbers = number_ids(ids)

    def per_id(which: Array) -> Array:
        return np.bincount(numbers[which], minlength=numbers.max() + 1)

    outcomes, has_any_score = per_id(has_outcome), np.logical_or.reduce(has_score)
    has_several = (outcomes > 1) | np.logical_or.reduce([per_id(own) > 1 for own in has_score])
    stand_apart = (outcomes > 0) & (per_id(has_any_score & ~has_outcome) > 0)
    merged, unmerged = stand_apart & ~has_several, stand_apart & has_several
    examples = listed(pc.unique(ids.filter(unmerged[numbers]))[:3].to_pylist())
    several = f"{counted(int(unmerged.sum()), 'ID')} with several outcomes or several values of one model"
    if not merged.any():
        if is_asked and unmerged.any() and not (has_outcome & has_any_score).any():
            raise CutlineError(
                f'No row has both an outcome and a prediction, and "{name}" has only {several}, such as {examples}. '
                "Keep one outcome and one prediction for each ID.",
                field="id",
            )
        return None
    if is_the_rule := bool(merged.sum() >= has_several.sum()):
        merged = ~has_several & (np.bincount(numbers) > 1)  # one that lacks a value is then left out once
    leader = np.empty(len(outcomes), dtype=np.int64)
    leader[numbers[::-1]] = np.arange(len(rows))[::-1]
    leader[numbers[has_outcome]] = np.flatnonzero(has_outcome)
    others = np.flatnonzero(merged[numbers] & (leader[numbers] != np.arange(len(rows))))
    cases = int(merged.sum())
    notes = [
        Note(
            phrase(
                f'{cases + len(others):,} rows were merged by "{{name}}" into {counted(cases, "case")}, as '
                "outcomes and predictions stand on different rows. Where another column differs between them, the "
                "outcome's row counts.",
                name=name,
            )
        )
    ]
    if unmerged.any():
        text = f"The rows of {several} were not merged"
        notes.append(Note(f"{text}, as for {examples}.", warns=True, is_private=True, in_general=f"{text}."))
    return Spread(pd.Series(rows[leader[numbers[others]]], rows[others]), tuple(notes), is_the_rule)


def spread_question(files: Files, request: ColumnRequest, cells: Cells, name: str) -> Question | None:
    """`name` may be an ID, and has no role."""
    spread = None if request.id else find_spread(files, request, cells, name)
    if not (spread and spread.is_the_rule):
        return None
    replies = (
        Reply(phrase("Those rows are one case"), "", (Answer(Ruling.ID, name),)),
        Reply(
            phrase("Every row is a case"),
            f'Rows with the same "{name}" stay apart.',
            (Answer(Ruling.AS_IS, name, "ids"),),
        ),
    )
    return Question(name, f'The outcome and the prediction stand on different rows with the same "{name}".', replies)
