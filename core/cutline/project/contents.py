"""What goes into a project: the columns in use. What could not be read is not on screen, and is left out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from cutline.data.filtering import column_for
from cutline.data.groups import column_to_group
from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.reading.dataset import Dataset
from cutline.reading.files import Files
from cutline.reading.labels import Labels
from cutline.reading.numbers import Numbers
from cutline.setup.conditions import Condition
from cutline.setup.setup import Setup
from cutline.setup.view import View
from cutline.study.slices import as_named_in_new_data, new_dataset
from cutline.study.study import Study

Reading = tuple[str, Labels | Numbers]  # a column's name, and one way in which it was read


class Data(NamedTuple):
    dataset: Dataset
    columns: dict[str, Any]  # by name, `Labels`, `Numbers` or an Arrow array of IDs
    second_readings: dict[str, Labels | Numbers]  # labels for those that are numbers above, and the reverse


class HeldColumns(NamedTuple):
    """The names of those in a project."""

    data: list[str]
    new_data: list[str]


@dataclass
class Contents:
    setup: Setup
    view: View
    sources: list[Path]
    data: Data
    new_data: Data | None = None
    omissions: list[str] = field(default_factory=list)  # sentences

    @property
    def names(self) -> HeldColumns:
        return HeldColumns(list(self.data.columns), list(self.new_data.columns) if self.new_data else [])


def names_in_use(study: Study) -> list[str]:
    used = {*study.cohort.dataset.request.names, *study.setup.slicing_columns}
    return [name for name in study.cohort.dataset.files.columns if name in used]


def contents_of(progress: Progress, study: Study) -> Contents:
    dataset, setup, omissions = study.cohort.dataset, study.setup, []
    readings, kept = _for_conditions(progress, dataset, setup.conditions), []
    for grouping in setup.groupings:
        try:
            own = _for_conditions(progress, dataset, grouping.conditions)
            own += [(one.column, column_to_group(progress, dataset, one)) for one in grouping.factors]
        except CutlineError as error:
            omissions.append(f'The subgroups by "{grouping.text}" are left out. {error.cause}')
        else:
            readings += own
            kept.append(grouping)
    setup = replace(setup, groupings=tuple(kept))
    view = replace(study.view, grouping=kept.index(study.grouping) if study.grouping in kept else 0)
    new_data = None
    if study.new_files:
        try:
            new = _new_dataset(progress, study, study.new_files)
            where = as_named_in_new_data(study.new_files, setup.where)
            new_data = _data(new, _for_conditions(progress, new, where))
        except CutlineError as error:
            omissions.append(f"The new data ({study.new_files.name}) are left out. {error.cause}")
    return Contents(setup, view, study.source_paths, _data(dataset, readings), new_data, omissions)


def _new_dataset(progress: Progress, study: Study, files: Files) -> Dataset:
    try:
        return new_dataset(progress, study.source, study.setup.columns, files, every_model=True)[0]
    except CutlineError:  # a hidden model's column may never have been read
        return new_dataset(progress, study.source, study.setup.columns, files)[0]


def _for_conditions(progress: Progress, dataset: Dataset, conditions: Iterable[Condition]) -> list[Reading]:
    return [(one.column, column_for(progress, dataset, one)) for one in conditions]


def _wanted_columns(dataset: Dataset) -> dict[str, Any]:
    columns: dict[str, Any] = dataset.labels | dataset.numbers
    if dataset.request.id:
        columns.setdefault(dataset.request.id, dataset.ids)
    if dataset.request.count and dataset.counts is not None:
        counts = np.where(dataset.counts < 0, np.nan, dataset.counts)
        columns[dataset.request.count] = Numbers(counts, pd.Series([], dtype="str"))
    return columns


def _data(dataset: Dataset, readings: Sequence[Reading]) -> Data:
    """Labels and numbers cannot be made of each other: "02" is not "2", and only as a number is "ND" the lowest."""
    columns, second_readings = _wanted_columns(dataset), {}
    for name, reading in readings:
        first = columns.setdefault(name, reading)
        if isinstance(first, Numbers if isinstance(reading, Labels) else Labels):
            second_readings[name] = reading
    return Data(dataset, {name: columns[name] for name in dataset.files.columns if name in columns}, second_readings)
