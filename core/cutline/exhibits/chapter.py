"""What a report says of one task, or of its yes-or-no question. This class serves any task; a subclass adds to it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from cutline.exhibits.document import Document
from cutline.exhibits.fold_sheets import report_folds
from cutline.exhibits.group_report import report_groups
from cutline.exhibits.new_data import TOO_FEW, report_both_sets, report_drift, summarise_drift
from cutline.exhibits.over_time import report_over_time
from cutline.exhibits.provenance import flow_sheet
from cutline.exhibits.sheets import (
    differences_sheet,
    disagreements_sheet,
    interval_name,
    metrics_sheet,
)
from cutline.exhibits.withholding import FEWEST_PEOPLE
from cutline.metrics.definition import Metric
from cutline.notes import Note
from cutline.study.both_sets import set_verdict
from cutline.study.folds import as_judged, fold_notes, folds_of
from cutline.study.slices import groups_of, new_data_of, unlabelled_of
from cutline.study.study import Study
from cutline.study.verdict import verdict
from cutline.work import Work

MODELS_ACROSS = 4
ONLY_THE_FIRST = slice(1)


class Chapter:
    groups_are_judged = ""  # a sentence, where that needs saying

    def __init__(self, document: Document, study: Study, work: Work) -> None:
        self.document, self.work = document, work
        self.study: Any = study
        self.subjects, self.interval = list(study.subjects.values()), interval_name(study)

    # What a task may add to

    @property
    def title(self) -> str:
        return "Results"

    def sentence(self, subject: Any, study: Study) -> str:
        """For the summary. `study` is this chapter's own, or that of its new data."""
        return study.sentence(subject, self.work, self.interval)

    def contests(self) -> dict[Metric, list[Any]]:
        """The metrics that get a verdict, each with the subjects that take part."""
        return {self.study.deciding_metric: self.subjects}

    def notes(self) -> list[Note]:
        return [*self.study.notes(self.subjects, self.work), *fold_notes(self.study, self.work)]

    def results(self) -> None:
        self.metric_tables(self.study.compared, self.study.listed_metrics(self.subjects, False), "Performance")

    def further_results(self) -> None:
        """After the comparison."""

    def forest_metric(self, study: Study) -> Metric:
        """For the active model's subgroups."""
        return study.main_metrics[0]

    def new_data_metrics(self, new: Study) -> list[Metric]:
        return new.listed_metrics(new.subjects.values(), leading_only=True)

    def methods(self) -> list[str]:
        """Sentences for the methods paragraph."""
        return []

    # What all tasks share

    def each_model(self) -> Iterator[Any]:
        return (self.study.viewed(active=subject.name) for subject in self.subjects)

    def metric_tables(
        self,
        subjects: Sequence[Any],
        metrics: Sequence[Metric],
        caption: str,
        head: slice = ONLY_THE_FIRST,
        with_baseline: bool = False,
    ) -> None:
        is_own = self.study.subjects.get(subjects[0].name) is subjects[0]  # and not of new data
        if is_own and folds_of(self.study, self.work):
            caption += ", with the rows of all folds pooled"
        across = math.ceil(len(subjects) / math.ceil(len(subjects) / MODELS_ACROSS))
        for start in range(0, len(subjects), across):
            columns = {subject.name: subject for subject in subjects[start : start + across]}
            text = f"{caption} (continued)." if start else f"{caption}."
            self.document.table(
                metrics_sheet(self.study, self.work, columns, metrics, text, head, with_baseline, is_own)
            )

    def prepare(self) -> None:
        """Work the main results out on several cores."""
        study = self.study

        def ask(noting: Work) -> None:
            groups = groups_of(study, noting)
            for subject in study.compared:
                study.results(subject, study.listed_metrics(self.subjects, False), noting)
            study.differences(study.listed_metrics(self.subjects, True), noting)
            for own in (study.within(group.cohort) for group in (groups.groups if groups else ())):
                for subject in own.subjects.values():
                    own.results(subject, [*study.group_metrics, *study.calibration_metrics], noting)

        study.prepare_models()
        self.work.prepare(study.cohort.sample.rows, study.size, ask)

    def summary(self) -> None:
        study = self.study
        self.document.paragraph(f"{study.cohort.statement}.")
        self.document.bullets([*filter(None, (self.sentence(subject, study) for subject in self.subjects))])
        for metric, subjects in self.contests().items():
            if len(subjects) > 1 and (family := as_judged(study, self.work).differences([metric], self.work, subjects)):
                self.document.paragraph(
                    verdict(metric, family, study.cohort.sample.n, study.setup.method, self.interval)
                )

    def folds(self) -> None:
        metrics = dict.fromkeys([self.study.deciding_metric, *self.study.listed_metrics(self.subjects, True)])
        report_folds(self.document, self.study, self.work, list(metrics))

    def comparison(self) -> None:
        if len(self.subjects) < 2:
            return
        self.document.heading("Comparison", 2)
        metrics = dict.fromkeys([self.study.deciding_metric, *self.study.listed_metrics(self.subjects, True)])
        table = differences_sheet(as_judged(self.study, self.work), self.work, list(metrics))
        defined = [row for row, one in zip(table.rows, table.estimates, strict=True) if one.result.value is not None]
        self.document.table(replace(table, rows=defined))
        self.document.table(disagreements_sheet(self.study, self.work))

    def subgroups(self, withheld: Sequence[frozenset[str]]) -> None:
        """`withheld` has the names for each grouping."""
        for study, names in zip(self.study.by_grouping, withheld, strict=True):
            self.grouping(study, names)

    def grouping(self, study: Any, withheld: frozenset[str]) -> None:
        """`study` has it in view."""
        report_groups(self.document, study, self.work, withheld, self.groups_are_judged, self.forest_metric)
        for name in study.subjects:
            report_over_time(self.document, study.viewed(active=name), self.work, withheld)

    def new_data_summary(self) -> list[Note]:
        """Returns the notes on the new data."""
        if cases := unlabelled_of(self.study, self.work):
            return summarise_drift(self.document, self.study, cases, self.work)
        if (new := new_data_of(self.study, self.work)) is None:
            return []
        if new.study.cohort.sample.clusters < FEWEST_PEOPLE:
            self.document.paragraph(TOO_FEW)
            return []
        lead = f"The same was done on new data ({new.name}){self.study.task.on_new_data}."
        self.document.paragraph(lead, f"{new.study.cohort.statement}.")
        self.document.bullets([*filter(None, (self.sentence(own, new.study) for own in new.study.subjects.values()))])
        self.document.paragraph(*(set_verdict(self.study, new.study, own.name, self.work) for own in self.subjects))
        return new.notes

    def new_data(self) -> None:
        if cases := unlabelled_of(self.study, self.work):
            report_drift(self.document, self.study, cases, self.work)
        new = new_data_of(self.study, self.work)
        if new is None or new.study.cohort.sample.clusters < FEWEST_PEOPLE:
            return
        self.document.heading(f"New data: {new.name}", 2)
        self.document.table(replace(flow_sheet(new.study), caption="The flow of rows in the new data."))
        subjects, metrics = list(new.study.subjects.values()), self.new_data_metrics(new.study)
        self.metric_tables(subjects, metrics, "Performance on the new data", head=slice(None))
        report_both_sets(self.document, self.study, new.study, self.work)
