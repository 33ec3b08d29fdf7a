"""The report of a study: what it holds, and in what order. It has no row for any single case."""

from dataclasses import replace
from datetime import date

from cutline.errors import CutlineError
from cutline.exhibits.document import Document
from cutline.exhibits.fold_sheets import folds_method
from cutline.exhibits.methods import abbreviations_in, methods_paragraphs
from cutline.exhibits.provenance import flow_sheet, missing_sheet
from cutline.exhibits.ranking import report_ranking, summarise_ranking
from cutline.exhibits.weak_spots import report_weak_spots
from cutline.exhibits.withholding import FEWEST_PEOPLE, withheld_by_grouping
from cutline.progress import unwatched
from cutline.study.folds import folds_of
from cutline.study.ranking import with_the_best_shown
from cutline.study.study import Study
from cutline.study.weak_spots import WeakSpot
from cutline.text import printable
from cutline.work import Work

SCOPE = (
    "This report gives results that the STARD and TRIPOD+AI guidelines ask for: the cross-tabulation, estimates with "
    "their intervals, missing data and, where they were requested, subgroups. It does not make a study comply with "
    "either. How the cases were selected and their outcome established is for the authors to describe."
)


def build_report(study: Study, work: Work) -> Document:
    if study.setup.where and min(part.cohort.sample.clusters for part in study.parts) < FEWEST_PEOPLE:
        raise CutlineError(
            f"The filter leaves fewer than {FEWEST_PEOPLE} people, whom a report could identify. Widen it or clear it."
        )
    study = replace(with_the_best_shown(unwatched, study), new_files=study.new_files)
    title = "Evaluation of prediction models" if len(study.subjects) > 1 else "Evaluation of a prediction model"
    subtitle = f"{study.cohort.dataset.files.name}, {date.today().day} {date.today():%B %Y}"
    document = Document(printable(title), printable(subtitle))
    chapters = [part.task.chapter_type(document, part, work) for part in study.parts]

    document.heading("Summary")
    for bias in study.cohort.rows.biases:
        document.paragraph(f"Caution: {bias}")
    for chapter in chapters:
        chapter.prepare()
        chapter.summary()
        summarise_ranking(document, chapter.study, work)
    notes = [note for chapter in chapters for note in chapter.notes()]
    notes += [note for chapter in chapters for note in chapter.new_data_summary()]
    for text in dict.fromkeys(note.for_print for note in notes if note.warns and note.for_print):
        document.paragraph(f"Caution: {text}")

    document.heading("Data")
    several_causes = len(study.cohort.rows.left_out) > 1
    document.table(flow_sheet(study), "A row with several faults counts under the first." if several_causes else "")
    document.table(missing_sheet(study))

    withheld = withheld_by_grouping(study, work)
    told = list[WeakSpot]()
    for chapter in chapters:
        document.heading(chapter.title)
        chapter.results()
        chapter.folds()
        report_ranking(document, chapter.study, work)
        chapter.comparison()
        chapter.further_results()
        chapter.subgroups(withheld)
        report_weak_spots(document, chapter.study, work, withheld, told)
        chapter.new_data()

    if remarks := [note.for_print for note in notes if note.for_print and not note.warns]:
        document.heading("Notes")
        document.bullets(remarks)
    document.heading("Methods")
    particular = [text for own in chapters for text in own.methods()]
    if folds := folds_of(study, work):
        particular.append(folds_method(folds))
    for paragraph in methods_paragraphs(study, particular, document.sheets):
        document.paragraph(paragraph)
    document.paragraph(SCOPE)
    document.paragraph(abbreviations_in(document))
    return document
