"""What a report says of one task, or of its yes-or-no question. This class serves any task; a subclass adds to it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from cutline.exhibits.document import Document
from cutline.exhibits.fold_sheets import folds_sheet
from cutline.exhibits.group_report import groups_in_brief, report_groups
from cutline.exhibits.kinds import kind_of, section_name
from cutline.exhibits.new_data import TOO_FEW, report_both_sets, report_drift, summarise_drift
from cutline.exhibits.over_time import report_over_time
from cutline.exhibits.provenance import flow_sheet
from cutline.exhibits.ranking import is_ranked, ranking_notes, report_ranking, summarise_ranking
from cutline.exhibits.sheet import Estimate, Sheet
from cutline.exhibits.sheets import differences_sheet, disagreements_sheet, interval_name, metric_item, metrics_sheet
from cutline.exhibits.weak_spots import report_weak_spots
from cutline.exhibits.withholding import FEWEST_PEOPLE
from cutline.inference.result import Result
from cutline.metrics.definition import Metric
from cutline.notes import Note
from cutline.setup.composition import Kind, Section
from cutline.study.both_sets import set_verdict
from cutline.study.folds import as_judged, fold_notes, folds_of
from cutline.study.slices import groups_of, new_data_of, unlabelled_of
from cutline.study.study import Study
from cutline.study.verdict import verdict
from cutline.study.weak_spots import WeakSpot
from cutline.work import Work

MODELS_ACROSS = 4
ONLY_THE_FIRST = slice(1)

Writers = dict[Section, Callable[[], None]]


class Chapter:
    groups_are_judged = ""  # a sentence, where that needs saying

    def __init__(self, document: Document, study: Study, work: Work) -> None:
        self.document, self.work = document, work
        self.study: Any = study
        self.subjects, self.interval = list(study.subjects.values()), interval_name(study)
        self.kind, self.words = kind_of(study), study.words
        self.wanted: Sequence[Section] = ()  # those of the whole report
        # The chapters of a report share these, so that no two of them expose anyone together.
        self.withheld: Sequence[frozenset[str]] = [frozenset()] * len(study.setup.groupings)
        self.told = list[WeakSpot]()

    # What a task may add to

    @property
    def title(self) -> str:
        return "Results"

    @property
    def has_rare_positives(self) -> bool:
        return False

    def sections(self) -> Writers:
        """Those that this study has something for. Telling that takes no pass over the rows."""
        setup, has_rivals = self.study.setup, len(self.subjects) > 1
        possible = (
            (Section.PERFORMANCE, self.results, True),
            (Section.FOLDS, self.folds, setup.columns.fold),
            (Section.RANKING, self.ranking, is_ranked(self.study)),
            (Section.COMPARISON, self.comparison, has_rivals),
            (Section.DISAGREEMENTS, self.disagreements, has_rivals and self.study.judges_right_or_wrong),
            (Section.SUBGROUPS, self.subgroups, setup.groupings),
            (Section.WEAK_SPOTS, self.weak_spots, setup.weak_spots),
            (Section.NEW_DATA, self.new_data, self.study.new_files or setup.split),
        )
        return {section: write for section, write, applies in possible if applies}

    def offered(self, section: Section) -> list[Metric]:
        """The metrics that the table of a section can have."""
        listed = self.study.listed_metrics(self.subjects, False)
        return [metric for metric in listed if section is Section.PERFORMANCE or metric.requires != "rule"]

    def usual_keys(self, section: Section) -> list[str]:
        """Those that it starts with."""
        usual = self.study.listed_metrics(self.subjects, True) or self.study.main_metrics
        return [metric.key for metric in usual]

    def opening(self) -> None:
        """Of the summary."""
        self.document.paragraph(f"{self.words.of(self.study.cohort.statement)}.")

    def sentence(self, subject: Any, study: Study) -> str:
        """For the summary. `study` is this chapter's own, or that of its new data."""
        self.quote(self.sentence_metric(), study.result(subject, self.sentence_metric(), self.work), subject)
        return study.sentence(subject, self.work, self.interval)

    def sentence_metric(self) -> Metric:
        """The one whose interval the study's sentence gives."""
        metric: Metric = self.study.main_metrics[0]
        return metric

    def contests(self) -> dict[Metric, list[Any]]:
        """The metrics that get a verdict, each with the subjects that take part."""
        return {self.study.deciding_metric: self.subjects}

    def notes(self) -> list[Note]:
        """Whichever sections the report has."""
        study, work = self.study, self.work
        notes = [*study.notes(self.subjects, work), *fold_notes(study, work), *ranking_notes(study)]
        shown = {None, *(metric.key for metric in self.chosen(Section.PERFORMANCE))}
        notes = [note for note in notes if note.about_metric in shown]
        new = unlabelled_of(study, work) or new_data_of(study, work)
        return notes + (new.notes if new and self._new_people() >= FEWEST_PEOPLE else [])

    def results(self) -> None:
        self.heading(Section.PERFORMANCE)
        self.metric_tables(self.study.compared, self.chosen(Section.PERFORMANCE), "Performance")

    def forest_metric(self, study: Study) -> Metric:
        """For the active model's subgroups."""
        return study.main_metrics[0]

    def methods(self) -> list[str]:
        """Sentences for the methods. The other sections are written by then."""
        return []

    # What all tasks share

    def usual(self, section: Section) -> list[Metric]:
        study = self.study
        if section is Section.SUBGROUPS:
            return list(study.group_metrics)
        keys = self.usual_keys(section)
        if section is not Section.CALIBRATION:
            deciding = study.deciding_metric.key
            is_a_contest = section in (Section.COMPARISON, Section.FOLDS)
            keys = [*([deciding] if is_a_contest else []), *study.setup.leading, *keys, deciding]
        return self._among_offered(section, keys)

    def chosen(self, section: Section) -> list[Metric]:
        keys = self.study.setup.composition.metrics.get(section, ())
        return self._among_offered(section, keys) or self.usual(section)

    def _among_offered(self, section: Section, keys: Sequence[str]) -> list[Metric]:
        offered = {metric.key: metric for metric in self.offered(section)}
        return [offered[key] for key in dict.fromkeys(keys) if key in offered]

    def shows(self, *keys: str) -> bool:
        """Whether a table has one of these metrics."""
        return any(one.metric.key in keys for sheet in self.document.sheets for one in sheet.estimates)

    def heading(self, section: Section) -> None:
        self.document.heading(section_name(section, self.study), 2)

    def figure_of(self, metric: Metric, subject: Any, study: Study | None = None, name: str = "") -> str:
        """As in "0.95 (95% CI 0.93–0.97)", with the decimals of the tables. Empty where it is undefined."""
        own = study or self.study
        if (result := own.result(subject, metric, self.work)).value is None:
            return ""
        self.quote(metric, result, subject)
        return own.stated(subject, metric, self.work, name or self.interval)

    def quote(self, metric: Metric, result: Result, subject: Any) -> None:
        """So that the methods tell how a sentence's interval was obtained, though no table may have it."""
        self.document.quoted.append(Estimate(metric, result, subject, self.study.setup.method))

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
            table = metrics_sheet(self.study, self.work, columns, metrics, text, head, with_baseline, is_own)
            self.document.table(self._without_aliases(table))

    def _without_aliases(self, table: Sheet) -> Sheet:
        """A paper on a test says "sensitivity", and has no use for "recall"."""
        if self.kind is not Kind.DIAGNOSTIC:
            return table
        rows = [list(row) for row in table.rows]
        for row in rows:
            if one := next((entry for entry in row if isinstance(entry, Estimate)), None):
                row[0] = metric_item(self.study, one.metric, is_short=True)
        return replace(table, rows=rows)

    def prepare(self) -> None:
        """Work the main results out on several cores."""
        study, sections = self.study, self.sections().keys() & set(self.wanted)

        def ask(noting: Work) -> None:
            for section in sections & {Section.PERFORMANCE, Section.CALIBRATION}:
                for subject in study.compared:
                    study.results(subject, self.chosen(section), noting)
            if Section.COMPARISON in sections:
                study.differences(self.chosen(Section.COMPARISON), noting)
            if Section.SUBGROUPS in sections and (found := groups_of(study, noting)):
                metrics = [*self.chosen(Section.SUBGROUPS), *study.calibration_metrics]
                for group in found.groups:
                    own = study.within(group.cohort)
                    for subject in own.subjects.values():
                        own.results(subject, metrics, noting)

        study.prepare_models()
        self.work.prepare(study.cohort.sample.rows, study.size, ask)

    def summary(self) -> None:
        """A business reads first what to do."""
        about, findings = [self.opening, self._each_in_words], [self._verdicts, self._groups_in_brief]
        for step in [self.decision, *findings, *about] if self.kind is Kind.BUSINESS else [*about, *findings]:
            step()

    def decision(self) -> None:
        """The rule to act by, where the task has one."""

    def _each_in_words(self) -> None:
        self.document.bullets([*filter(None, (self.sentence(subject, self.study) for subject in self.subjects))])

    def _verdicts(self) -> None:
        study, setup, sentences = self.study, self.study.setup, []
        for metric, subjects in self.contests().items():
            if len(subjects) > 1 and (family := as_judged(study, self.work).differences([metric], self.work, subjects)):
                n, decimals = study.cohort.sample.n, setup.composition.decimals
                sentences.append(verdict(metric, family, n, setup.method, self.interval, decimals))
                for result in family:
                    self.quote(metric, result, study.subjects[result.model])
        self.document.paragraph(*sentences)
        if Section.RANKING in self.wanted:
            summarise_ranking(self.document, study, self.work)

    def _groups_in_brief(self) -> None:
        """Of the model in front: figures for all cases would hide a group or a month in which it fails."""
        if Section.SUBGROUPS in self.wanted:
            groupings = zip(self.study.by_grouping, self.withheld, strict=True)
            self.document.paragraph(*(groups_in_brief(own, self.work, withheld) for own, withheld in groupings))

    def folds(self) -> None:
        if folds_of(self.study, self.work):
            self.heading(Section.FOLDS)
            self.document.table(folds_sheet(self.study, self.work, self.chosen(Section.FOLDS)))

    def ranking(self) -> None:
        report_ranking(self.document, self.study, self.work)

    def comparison(self) -> None:
        self.heading(Section.COMPARISON)
        table = differences_sheet(as_judged(self.study, self.work), self.work, self.chosen(Section.COMPARISON))
        defined = [row for row, one in zip(table.rows, table.estimates, strict=True) if one.result.value is not None]
        self.document.table(self._without_aliases(replace(table, rows=defined)))

    def disagreements(self) -> None:
        self.document.table(disagreements_sheet(self.study, self.work))

    def subgroups(self) -> None:
        keys = tuple(metric.key for metric in self.chosen(Section.SUBGROUPS))
        is_chosen = Section.SUBGROUPS in self.study.setup.composition.metrics
        study = self.study.changed(group_metrics=keys) if is_chosen else self.study
        for own, names in zip(study.by_grouping, self.withheld, strict=True):
            self.grouping(own, names)

    def grouping(self, study: Any, withheld: frozenset[str]) -> None:
        """`study` has it in view."""
        how = self.words(self.groups_are_judged)
        report_groups(self.document, study, self.work, withheld, how, self.forest_metric)
        for name in study.subjects:
            report_over_time(self.document, study.viewed(active=name), self.work, withheld)

    def weak_spots(self) -> None:
        report_weak_spots(self.document, self.study, self.work, self.withheld, self.told)

    def _new_people(self) -> int:
        if cases := unlabelled_of(self.study, self.work):
            return int(cases.sample.clusters)
        return int(new.study.cohort.sample.clusters) if (new := new_data_of(self.study, self.work)) else 0

    def new_data_summary(self) -> None:
        if cases := unlabelled_of(self.study, self.work):
            summarise_drift(self.document, self.study, cases, self.work)
            return
        if (new := new_data_of(self.study, self.work)) is None:
            return
        if self._new_people() < FEWEST_PEOPLE:
            self.document.paragraph(TOO_FEW)
            return
        lead = f"The same was done on new data ({new.name}){self.words(self.study.task.on_new_data)}."
        self.document.paragraph(lead, f"{self.words.of(new.study.cohort.statement)}.")
        self.document.bullets([*filter(None, (self.sentence(own, new.study) for own in new.study.subjects.values()))])
        self.document.paragraph(*(set_verdict(self.study, new.study, own.name, self.work) for own in self.subjects))

    def new_data(self) -> None:
        if cases := unlabelled_of(self.study, self.work):
            report_drift(self.document, self.study, cases, self.work)
        new = new_data_of(self.study, self.work)
        if new is None or self._new_people() < FEWEST_PEOPLE:
            return
        self.document.heading(f"New data: {new.name}", 2)
        self.document.table(replace(flow_sheet(new.study), caption="The flow of rows in the new data."))
        subjects = list(new.study.subjects.values())
        self.metric_tables(subjects, self.chosen(Section.NEW_DATA), "Performance on the new data", head=slice(None))
        report_both_sets(self.document, self.study, new.study, self.work)
