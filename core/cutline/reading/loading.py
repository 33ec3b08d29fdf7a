"""Reading the columns in use into a dataset."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.progress import Progress, part
from cutline.questions import Question
from cutline.reading import join, limits, roles, times
from cutline.reading.cells import cell_text
from cutline.reading.dataset import Dataset
from cutline.reading.files import Files
from cutline.reading.ids import any_repeated, most_are_repeated, parse_ids
from cutline.reading.labels import Labels
from cutline.reading.long_form import long_form_question
from cutline.reading.numbers import Numbers
from cutline.reading.spread import find_spread, spread_question
from cutline.reading.stored import StoredTable
from cutline.reading.table import Cells, LeftOut, Table
from cutline.reading.wide import WideTable
from cutline.setup.columns import ColumnRequest
from cutline.statistics.tally import Array
from cutline.text import exact, label_key, listed


def load_dataset(progress: Progress, files: Files, request: ColumnRequest, known: Dataset | None = None) -> Dataset:
    """Other answers for the columns that are `known` need no second reading. Open questions are not refused here."""
    if known and (known.files, known.request) == (files, request):
        return known
    unanswered = replace(request, answers=())
    is_read = known and (known.files, known.as_read.request) == (files, unanswered)
    return (known if known and is_read else _read(progress, files, unanswered)).with_answers(request)


def _read(progress: Progress, files: Files, request: ColumnRequest) -> Dataset:
    first, *added = files.tables
    added = [table for table in added if not isinstance(table, StoredTable)]  # those are paired already
    if added and not (request.id or files.by_row_order):
        raise CutlineError(
            "Several files need an ID column to pair their rows.",
            "Name it with --id, or give --by-row-order if the rows are in the same order in each.",
            field="id",
        )
    keys = {
        table: files.key_of(table, request.id) for table in (first, *added) if request.id and not files.by_row_order
    }
    # Where an ID joins files, no other can take its place.
    may_ask = not files.is_stored and not (added and keys)
    possible_ids = roles.possible_ids(first, request.names) if may_ask else []
    timings = times.possible_timings(files, request.names) if request.may_lack_a_time and not files.is_stored else []
    possible_times = [name for timing in timings for name in timing.columns]
    cells = {}
    for done, table in enumerate(files.tables):
        if table is first:
            texts, numbers = list(possible_ids), possible_times
        else:
            texts, numbers = _shared_folding(files, table, request), []
            if request.truth in table.names:
                texts.append(request.truth)
        if added:  # by row order, any column will do to count the rows
            texts.append(keys.get(table, table.names[0]))
        cells[table] = _cells(part(progress, done, len(files.tables)), files, table, request, texts, numbers)

    if spread := find_spread(files, request, cells[first], request.id):
        cells[first] = spread.gathered_cells(cells[first])
    dataset = _lined_up(files, request, cells)
    dataset.spread = spread
    dataset.notes += spread.notes if spread else ()
    for table in added:
        _pair(dataset, table, cells, keys)

    def column(name: str) -> "pd.Series[Any]":
        progress(1.0)
        table = files.columns[name][0]
        return dataset.lined_up(table, cells[table], name)

    for name in sorted(request.labels):
        dataset.labels[name] = dataset.as_labels(column(name), "truth" if name == request.truth else "models")
    for name in sorted(request.numbers):
        dataset.numbers[name] = (dataset.as_dates if name in request.dates else dataset.as_numbers)(column(name))
    for timing in timings:
        with suppress(CutlineError):  # a column without a role stops nothing
            parse = dataset.as_dates if timing.start else dataset.as_numbers
            *start, end = (parse(column(name)).values for name in timing.columns)
            dataset.possible_times[timing] = end - start[0] if start else end
    if request.count:
        dataset.counts = _counts(dataset.as_numbers(column(request.count)), request.count, dataset.rows)
    if request.id:
        dataset.ids = parse_ids(column(request.id))
    _share_value_labels(dataset)
    for table in added:
        _compare_namesakes(dataset, table, cells[table])
    questions = [*map(roles.hidden_rows_question, files.tables)]
    of_ids = [
        spread_question(files, request, cells[first], name) or _repeats_question(dataset, column(name))
        for name in possible_ids
        if name not in cells[first].conflicts
    ]
    questions += [None if files.is_stored else _long_form_question(progress, dataset, of_ids), *of_ids]
    if may_ask and not request.count:
        questions.append(roles.count_question(files, request.truth, request.names))
    if not (files.is_stored or request.weight):
        questions.append(roles.weight_question(files, request.names))
    dataset.questions = [question for question in questions if question]
    return dataset


def _cells(
    progress: Progress, files: Files, table: Table, request: ColumnRequest, texts: list[str], more_numbers: list[str]
) -> Cells:
    """The columns `texts` and `more_numbers` are read besides those that are requested."""
    own = {name: files.columns[name][1] for name in request.names if files.columns[name][0] is table}
    names = {*own.values(), *texts, *more_numbers}
    numbers = {own[name] for name in own if name != request.id}.union(more_numbers).difference(texts)
    cells = table.read(progress, names, numbers)
    # Labels are read fastest as numbers, but then 3.1 and 3.10 are the same.
    labels = (cells.frame[own[name]] for name in own if name in request.labels)
    if fractions := {str(column.name) for column in labels if column.dtype.kind == "f" and _has_fractions(column)}:
        return table.read(progress, names, numbers - fractions)
    return cells


def _has_fractions(column: "pd.Series[Any]") -> bool:
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return bool((values > np.floor(values)).any())


def _lined_up(files: Files, request: ColumnRequest, cells: dict[Table, Cells]) -> Dataset:
    first = files.tables[0]
    dataset = Dataset(files, request, {first: cells[first].frame.index})
    dataset.notes += [note for table in files.tables for note in table.notes]
    by_cause: dict[str, list[int]] = {}
    for row, cause in cells[first].not_cases.items():
        by_cause.setdefault(cause, []).append(row)
    dataset.unusable[first] = {cause: dataset.rows.get_indexer(pd.Index(rows)) for cause, rows in by_cause.items()}
    for table in files.tables:
        if isinstance(table, StoredTable):
            dataset.row_numbers[table] = dataset.rows
            dataset.unusable[table], dataset.surplus[table] = table.unusable, table.surplus
    return dataset


def _shared_folding(files: Files, table: Table, request: ColumnRequest) -> list[str]:
    """The columns of the repeat and the fold that an added table has too: they pair its rows along with the ID."""
    return sorted(name for name in request.folding if name in table.names and name in files.tables[0].names)


def _pair(dataset: Dataset, table: Table, cells: dict[Table, Cells], keys: dict[Table, str]) -> None:
    first = dataset.files.tables[0]
    frame = cells[table].frame.drop(list(cells[table].not_cases))
    if keys:
        first_ids, ids = parse_ids(cells[first].frame[keys[first]]), parse_ids(frame[keys[table]])
        for name in _shared_folding(dataset.files, table, dataset.request):
            first_ids = join.within(first_ids, parse_ids(cells[first].frame[name]))
            ids = join.within(ids, parse_ids(frame[name]))
        pairing = join.by_id(first_ids, ids, first.name, table.name)
    else:
        is_case = ~dataset.rows.isin(list(cells[first].not_cases))
        pairing = join.by_row_order(is_case, len(frame), first.name, table.name)
        if not (dataset.spread or isinstance(first, WideTable)):  # those skip rows that are not empty
            first_gaps, gaps = _gaps(first, cells[first]), _gaps(table, cells[table])
            are_lone_columns = len(first.names) == len(table.names) == 1
            join.check_empty_rows(first_gaps, gaps, first.name, table.name, are_lone_columns)
    dataset.row_numbers[table] = pd.Index(np.append(frame.index, 0)[pairing.partner])
    dataset.unusable[table] = pairing.unpaired
    surplus = [(cause, frame.index[rows].to_numpy()) for cause, rows in pairing.surplus.items() if len(rows)]
    surplus += [(cause, np.array([row])) for row, cause in cells[table].not_cases.items()]
    dataset.surplus[table] = [LeftOut(cause, table.name, rows, len(rows)) for cause, rows in surplus]
    dataset.notes.append(Note(pairing.report, is_private=True))


def _gaps(table: Table, cells: Cells) -> join.Gaps:
    rows = cells.frame.index
    if (header_row := table.layout.header_row) is None:  # only text and workbooks have rows that are skipped
        return join.Gaps(np.zeros(0, dtype=int), at_the_end=False)
    steps = np.diff(rows, prepend=header_row)
    usual_step = 2 if steps.min() == 2 else 1  # Python on Windows may write an empty line after each row
    is_case = ~rows.isin(list(cells.not_cases))
    return join.Gaps((steps[is_case] - 1) // usual_step, cells.has_empty_end)


def _repeats_question(dataset: Dataset, column: "pd.Series[Any]") -> Question | None:
    truth = dataset.request.truth
    outcomes = dataset.labels[truth].codes if truth in dataset.labels else dataset.numbers[truth].values
    if not (usable := dataset.has_outcome).all():
        column, outcomes = column[usable], outcomes[usable]
    question = roles.id_question(str(column.name), column, outcomes)
    has_clusters = question and dataset.ids is not None and any_repeated(dataset.ids)
    return None if has_clusters else question


def _long_form_question(progress: Progress, dataset: Dataset, of_ids: list[Question | None]) -> Question | None:
    table, request = dataset.files.tables[0], dataset.request
    if isinstance(table, WideTable) and table.spread and not table.shape.by_row_order:
        return None  # pairing has shown that no model has a case twice
    repeated = [question.column for question in of_ids if question and question.column]
    if request.id in table.names and most_are_repeated(dataset.ids):
        repeated.insert(0, request.id)
    return long_form_question(progress, table, request, repeated)


def _share_value_labels(dataset: Dataset) -> None:
    """Where only one of the outcome and a prediction has value labels, the other's bare codes mean the same."""

    def labels_by_code(name: str) -> dict[str, str]:
        table, own_name = dataset.files.columns[name]
        return {cell_text(code): " ".join(text.split()) for code, text in table.value_labels.get(own_name, {}).items()}

    truth = dataset.request.truth
    if truth not in dataset.labels:
        return
    of_truth = labels_by_code(truth)
    for name, labels in dataset.labels.items():
        own = labels_by_code(name)
        if of_truth and not own and _are_codes(labels, of_truth, dataset.labels[truth]):
            renamed = labels.renamed([of_truth.get(code, code) for code in labels.names])
            note = f'The codes in "{name}" were read by the value labels of "{truth}".'
            dataset.labels[name] = replace(renamed, notes=(*labels.notes, Note(note)))
        elif own and not of_truth and _are_codes(dataset.labels[truth], own, labels):
            codes = {text: code for code, text in own.items()}
            dataset.labels[name] = labels.renamed([codes.get(text, text) for text in labels.names])


def _are_codes(bare: Labels, labels_by_code: dict[str, str], labelled: Labels) -> bool:
    """A labelled column may have codes without a label, too."""
    known = labels_by_code.keys() | labelled.names
    return not labels_by_code.keys().isdisjoint(bare.names) and known >= set(bare.names)


def _compare_namesakes(dataset: Dataset, table: Table, cells: Cells) -> None:
    """A column that two files both have is taken from the first. If their outcomes differ, the pairing is in doubt."""
    for name, (owner, own_name) in dataset.files.columns.items():
        if owner is not table or name == own_name:
            continue
        if own_name == dataset.request.truth:
            column = dataset.lined_up(table, cells, name)
            if own_name in dataset.labels:
                ours, theirs = _numbered_alike(dataset.labels[own_name], dataset.as_labels(column, "truth"))
            else:
                ours, theirs = dataset.numbers[own_name].values, dataset.as_numbers(column).values
            dataset.notes += join.compare_outcomes(ours, theirs, own_name, name)
        elif own_name in dataset.numbers | dataset.labels:
            dataset.notes.append(
                Note(f'"{own_name}" is the column of the first file that has it; the other is "{name}".')
            )


def _numbered_alike(ours: Labels, theirs: Labels) -> tuple[Array, Array]:
    """Each row's label as a number. Where the files share no label, each of ours pairs with its usual partner."""
    keys = [label_key(name) for name in ours.names]
    numbers = [keys.index(key) if (key := label_key(name)) in keys else -1 for name in theirs.names]
    if set(numbers) == {-1}:
        both = (ours.codes >= 0) & (theirs.codes >= 0)
        pairs = np.zeros((len(theirs.names), len(keys)), dtype=int)
        np.add.at(pairs, (theirs.codes[both], ours.codes[both]), 1)
        numbers = pairs.argmax(axis=1).tolist()
    return ours.mapped([keys.index(key) for key in keys], np.nan), theirs.mapped(numbers, np.nan)


def _written(numbers: Numbers, at: int) -> str:
    """A cell such as "<5" is held as the number just below 5."""
    value = numbers.values[at]
    if at in numbers.below:
        return f"<{exact(np.nextafter(value, np.inf))}"
    if at in numbers.above:
        return f">{exact(np.nextafter(value, -np.inf))}"
    return exact(value)


def _counts(numbers: Numbers, name: str, rows: "pd.Index[Any]") -> Array:
    values = numbers.values.astype(float)
    wrong = ~np.isnan(values) & ((values < 0) | (values != np.floor(values)) | np.isinf(values))
    if wrong.any() or len(numbers.texts):
        at = wrong.argmax() if wrong.any() else numbers.texts.index[0]
        held = _written(numbers, int(at)) if wrong.any() else cell_text(numbers.texts.iloc[0])
        raise CutlineError(
            f'Column "{name}" holds {listed([held])} in row {rows[at]}, but a count is a whole number, 0 or more.',
            field="count",
        )
    if np.nansum(values) > limits.CASES:
        raise CutlineError(f'The counts in "{name}" total more than {limits.CASES:.0e}, the limit.', field="count")
    return np.where(np.isnan(values), -1, values).astype(np.int64)
