"""Which cases to list. This class lists them all, for any task; a task's subclass narrows them and judges each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from cutline.data.filtering import rows_where
from cutline.data.listing import CaseColumn, CaseField, Listing, Order, arranged, case_fields, number_field
from cutline.data.other_columns import other_field
from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.setup.conditions import Condition
from cutline.setup.names import with_unit
from cutline.statistics.tally import Array
from cutline.study.study import Study
from cutline.work import Work

RESULT = CaseColumn("result")


@dataclass(frozen=True, kw_only=True)
class Selection:
    row: int | None = None  # to point out
    where: tuple[Condition, ...] = ()  # narrows the rows further, whatever the task

    @property
    def model(self) -> str | None:
        """The one model that it is about, which then becomes the active one."""
        return None

    def fitted_to(self, study: Any) -> Self:
        """As far as it still applies."""
        return type(self)()

    def usual(self, study: Any) -> Sequence["Selection"]:
        return [self]

    def describe(self, study: Any) -> str:
        return str(study.words("All cases"))

    def named(self, study: Any, cells: Sequence[str]) -> "Selection":
        """From the command line's --cases."""
        if set(cells) != {"all"}:
            raise CutlineError("Without a yes-or-no question, --cases takes all. The worst mistakes come first.")
        return self

    def rows(self, study: Any) -> Array:
        """Shape (rows,): whether each is selected."""
        return np.ones(study.cohort.sample.rows, dtype=bool)

    def judge(self, study: Any) -> Any:
        """The subject whose results are shown."""
        return study.active

    def about(self, study: Any) -> str:
        return ""

    def result_field(self, subject: Any, names_it: bool) -> CaseField | None:
        """Whether the subject is right about each case, or how far off."""
        return None

    def prediction_fields(self, study: Any) -> dict[CaseColumn, CaseField]:
        rows, fields = study.cohort.rows, {}
        for name, model in study.cohort.models.items():
            heading, bounds = with_unit(name, model.column.unit), rows.bounds_of(rows.names.column_behind(name))
            fields[CaseColumn("score", name)] = number_field(heading, model.predictions.take, bounds)
        return fields

    def usual_order(self, study: Any) -> str:
        return "As in the file"

    def rank(self, study: Any, rows: Array) -> Array:
        """Keys that sort these rows into the usual order."""
        return rows

    def fields(self, study: Study) -> dict[CaseColumn, CaseField]:
        result = self.result_field(self.judge(study), names_it=False)
        return case_fields(study.cohort) | ({RESULT: result} if result else {}) | self.prediction_fields(study)

    def listing(
        self, study: Study, order: Order | None, search: str, work: Work, others: tuple[str, ...] = ()
    ) -> Listing | None:
        """`others` are further columns of the file. Reading those takes a while however few rows are listed."""
        if others or self.where:
            return work.get(_list, study, self, order, search, others)
        return work.get_for(study.cohort.sample.rows, _list, study, self, order, search, others)


def _list(
    progress: Progress, study: Study, selection: Selection, order: Order | None, search: str, others: tuple[str, ...]
) -> Listing:
    chosen = selection.rows(study)
    if selection.where:
        chosen &= study.cohort.rows.of_kept(rows_where(progress, study.cohort.dataset, selection.where, False).meets)
    rows = np.flatnonzero(chosen)
    added = {CaseColumn("other", name): other_field(progress, study.cohort, name) for name in others}
    listing = Listing(study.cohort, rows, selection.fields(study) | added, selection.about(study))
    return arranged(progress, listing, order, search, lambda rows: selection.rank(study, rows))
