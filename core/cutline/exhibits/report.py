"""The report of a study: what it holds, and in what order. It has no row for any single case."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby
from typing import NamedTuple

from cutline.errors import CutlineError
from cutline.exhibits.chapter import Chapter, Writers
from cutline.exhibits.document import CAUTION, Document, References
from cutline.exhibits.finishing import finish_for
from cutline.exhibits.kinds import in_words_of_its_kind, kind_of, section_name, usual_order, usual_sections, usual_title
from cutline.exhibits.methods import methods_paragraphs
from cutline.exhibits.provenance import flow_sheet, missing_sheet
from cutline.exhibits.references import numbered
from cutline.exhibits.withholding import FEWEST_PEOPLE, withheld_by_grouping
from cutline.metrics.definition import Metric
from cutline.progress import unwatched
from cutline.setup.composition import WITH_METRICS, Cautions, Section
from cutline.study.ranking import with_the_best_shown
from cutline.study.study import Study
from cutline.text import counted, printable
from cutline.work import Work

OF_THE_STUDY = {Section.SUMMARY, Section.INTRODUCTION, Section.METHODS, Section.DATA, Section.NOTES, Section.DISCUSSION}


class Table(NamedTuple):
    offered: list[Metric]
    chosen: list[Metric]


class Outline(NamedTuple):
    """What there is to choose from."""

    order: list[Section]  # all of them
    wanted: list[Section]
    possible: set[Section]  # for this study
    tables: dict[Section, Table]


def outline_of(study: Study) -> Outline:
    chapters = [part.task.chapter_type(Document("", ""), part, Work()) for part in study.parts]
    kind, given = kind_of(study), study.setup.composition.sections
    usual = usual_sections(study, any(chapter.has_rare_positives for chapter in chapters))
    wanted = usual if given is None else list(given)
    order, before = list(wanted), None
    for section in usual_order(kind):  # each of the others goes after the one that it usually follows
        if section not in order:
            order.insert(order.index(before) + 1 if before else 0, section)
        before = section
    tables = {}
    for section in WITH_METRICS:
        if own := [chapter for chapter in chapters if section in chapter.sections()]:
            offered = {metric.key: metric for chapter in own for metric in chapter.offered(section)}
            chosen = {metric.key: metric for chapter in own for metric in chapter.chosen(section)}
            tables[section] = Table(list(offered.values()), list(chosen.values()))
    wanted = [section for section in order if section in wanted or section is Section.NOTES]
    return Outline(order, wanted, OF_THE_STUDY.union(*(chapter.sections() for chapter in chapters)), tables)


def build_report(study: Study, work: Work) -> Document:
    if study.setup.where and min(part.cohort.sample.clusters for part in study.parts) < FEWEST_PEOPLE:
        raise CutlineError(
            f"The filter leaves fewer than {FEWEST_PEOPLE} people, whom a report could identify. Widen it or clear it."
        )
    study = in_words_of_its_kind(replace(with_the_best_shown(unwatched, study), new_files=study.new_files))
    return _Report(study, work).written()


class _Report:
    def __init__(self, study: Study, work: Work) -> None:
        self.study, self.work, self.composition = study, work, study.setup.composition
        outline, today = outline_of(study), date.today()
        self.sections = [section for section in outline.wanted if section in outline.possible]
        self.document = Document(
            printable(self.composition.title.strip() or usual_title(study)),
            printable(f"{study.cohort.dataset.files.name}, {today.day} {today:%B %Y}"),
            authors=printable(self.composition.authors.strip()),
            finish=finish_for(study, work),
        )
        self.chapters: list[Chapter] = [part.task.chapter_type(self.document, part, work) for part in study.parts]
        withheld = withheld_by_grouping(study, work)
        for chapter in self.chapters:
            chapter.wanted, chapter.withheld, chapter.told = self.sections, withheld, self.chapters[0].told
            chapter.prepare()
        notes = [note.in_words(study.words) for chapter in self.chapters for note in chapter.notes() if note.for_print]
        self.biases = list(map(study.words.of, study.cohort.rows.biases))
        self.warnings = list(dict.fromkeys(note.for_print for note in notes if note.warns))
        self.remarks = [note.for_print for note in notes if not note.warns]
        has_no_place = self.composition.cautions is Cautions.SUMMARY and Section.SUMMARY not in self.sections
        self.place = Cautions.FIRST if has_no_place else self.composition.cautions
        self._methods_at = 0

    def written(self) -> Document:
        document = self.document
        if self.place is Cautions.FIRST:
            self._cautions([*self.biases, *self.warnings])
        for are_results, sections in groupby(self.sections, lambda own: own not in (*OF_THE_STUDY, Section.FLOW)):
            if are_results:
                self._results(list(sections))
            else:
                self._frame(list(sections))
        document.drop_idle_headings()
        if Section.METHODS in self.sections:
            self._methods()
        return document

    def _start(self, section: Section) -> None:
        if section not in self.document.starts:
            self.document.starts[section] = len(self.document.blocks)
            self.document.open_with(self.composition.texts.get(section, ""))

    def _results(self, sections: Sequence[Section]) -> None:
        for chapter in self.chapters:
            self.document.heading(chapter.title)
            for section in sections:
                if write := chapter.sections().get(section):
                    self._start(section)
                    write()
                    self.document.open_with("")

    def _frame(self, sections: Sequence[Section]) -> None:
        """The sections that are written once, however many chapters there are."""
        writers: Writers = {
            Section.SUMMARY: self._summary,
            Section.DATA: self._data,
            Section.FLOW: self._flow,
            Section.NOTES: self._notes,
            Section.METHODS: lambda: self.document.paragraph("…"),  # keeps their place until the results are known
        }
        for section in sections:
            self.document.drop_idle_headings()
            self._start(section)
            if section is not Section.FLOW:
                self.document.heading(self._name(section))
            if section in writers:
                writers[section]()
            self.document.open_with("")
            if section is Section.METHODS:
                self._methods_at = len(self.document.blocks) - 1

    def _name(self, section: Section) -> str:
        if section is Section.NOTES and self.place is Cautions.NOTES and (self.biases or self.warnings):
            return "Cautions and notes"
        return section_name(section, self.study)

    def _cautions(self, texts: Sequence[str]) -> None:
        for text in texts:
            self.document.paragraph(CAUTION, text)

    def _summary(self) -> None:
        are_here = self.place is Cautions.SUMMARY
        if are_here:
            self._cautions(self.biases)
        for chapter in self.chapters:
            chapter.summary()
        if Section.NEW_DATA in self.sections:
            for chapter in self.chapters:
                chapter.new_data_summary()
        if are_here:
            self._cautions(self.warnings)

    def _data(self) -> None:
        rows = self.study.cohort.rows
        if not (rows.left_out or rows.filtered or rows.split) and rows.dataset.counts is None:
            cases = counted(self.study.cohort.sample.n, self.study.words("case"))
            self.document.paragraph(f"The data held {cases}. None was left out of the analysis.")
            return
        how_counted = "A row with several faults counts under the first." if len(rows.left_out) > 1 else ""
        self.document.table(flow_sheet(self.study), how_counted)
        self.document.table(missing_sheet(self.study))

    def _flow(self) -> None:
        for chapter in self.chapters:
            if write := chapter.sections().get(Section.FLOW):
                write()

    def _notes(self) -> None:
        if self.place is Cautions.NOTES:
            self._cautions([*self.biases, *self.warnings])
        self.document.bullets(self.remarks)

    def _methods(self) -> None:
        document, at, of_the_tasks = self.document, self._methods_at, [own.methods() for own in self.chapters]
        paragraphs, sources = numbered(methods_paragraphs(self.study, self.work, document, of_the_tasks))
        later, document.blocks = document.blocks[at + 1 :], document.blocks[:at]
        for paragraph in paragraphs:
            document.paragraph(paragraph)
        added = len(document.blocks) - at - 1
        document.starts = {own: start + added if start > at else start for own, start in document.starts.items()}
        document.blocks += later
        if sources:
            document.heading("References")
            document.blocks.append(References(sources))
