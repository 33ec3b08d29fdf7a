"""The kinds of report: which one a study suggests, and what each starts from."""

from cutline.setup.composition import Kind, Section
from cutline.study.study import Study
from cutline.text import listed
from cutline.vocabulary import Vocabulary

MANY_ROWS = 100_000
KIND_NAMES = {
    Kind.DIAGNOSTIC: "Diagnostic accuracy",
    Kind.VALIDATION: "Validation of a prediction model",
    Kind.BUSINESS: "Model review for a business",
}
_SECTION_NAMES = {
    Section.FLOW: "Flow diagram",
    Section.ROC: "ROC curve",
    Section.PRECISION_RECALL: "Precision–recall curve",
    Section.DOTS: "A dot for each case",
    Section.SCORES: "Histogram of the scores",
    Section.CUT_OFFS: "Other thresholds",
    Section.CALIBRATION: "Calibration and net benefit",
    Section.INCIDENCE: "Over time",
    Section.GAINS: "Gains and score bands",
    Section.FOLDS: "Cross-validation",
    Section.FITTED: "Fitted models",
}
_OF_A_TEST = {Section.FLOW, Section.DOTS, Section.CUT_OFFS}
_ON_REQUEST = {Section.SCORES, Section.DISAGREEMENTS}
_OPENING_OF_A_REVIEW = Section.SUMMARY, Section.INTRODUCTION, Section.GAINS
_END_OF_A_REVIEW = Section.NOTES, Section.DISCUSSION, Section.DATA, Section.FLOW, Section.METHODS


def proposed_kind(study: Study) -> Kind:
    columns = study.setup.columns
    if study.words is Vocabulary.TEST:
        return Kind.DIAGNOSTIC
    is_large = len(study.cohort.dataset.rows) >= MANY_ROWS
    return Kind.BUSINESS if columns.amount or (not columns.timing and (columns.fold or is_large)) else Kind.VALIDATION


def kind_of(study: Study) -> Kind:
    return study.setup.composition.kind or proposed_kind(study)


def in_words_of_its_kind(study: Study) -> Study:
    """A paper keeps a vocabulary that the user chose. A review for a business never has that of a test."""
    kind = kind_of(study)
    usual = Vocabulary.TEST if kind is Kind.DIAGNOSTIC else Vocabulary.MODEL
    words = usual if kind is Kind.BUSINESS else study.setup.vocabulary or usual
    return study if words is study.words else study.changed(vocabulary=words)


def usual_order(kind: Kind) -> list[Section]:
    if kind is not Kind.BUSINESS:
        return list(Section)
    middle = (own for own in Section if own not in (*_OPENING_OF_A_REVIEW, *_END_OF_A_REVIEW))
    return [*_OPENING_OF_A_REVIEW, *middle, *_END_OF_A_REVIEW]


def usual_sections(study: Study, has_rare_positives: bool) -> list[Section]:
    kind = kind_of(study)
    left_out = _ON_REQUEST if kind is Kind.DIAGNOSTIC else _ON_REQUEST | _OF_A_TEST
    if kind is not Kind.BUSINESS and not has_rare_positives:
        left_out = left_out | {Section.PRECISION_RECALL}
    if kind is Kind.DIAGNOSTIC and not (study.has_many_models or study.setup.rank_by):
        left_out = left_out | {Section.RANKING}
    return [section for section in usual_order(kind) if section not in left_out]


def section_name(section: Section, study: Study) -> str:
    kind = kind_of(study)
    particular = {
        (Kind.BUSINESS, Section.SUMMARY): "Decision",
        (Kind.BUSINESS, Section.INTRODUCTION): "Background",
        (Kind.DIAGNOSTIC, Section.DATA): "Participants",
        (Kind.DIAGNOSTIC, Section.PERFORMANCE): "Diagnostic accuracy",
    }
    usual = _SECTION_NAMES.get(section, section.value.replace("-", " ").capitalize())
    return particular.get((kind, section)) or study.words(usual)


def usual_title(study: Study) -> str:
    kind, count = kind_of(study), len(study.setup.model_names if study.has_many_models else study.subjects)
    names = listed(study.subjects, quote=False)
    is_short = count == len(study.subjects) and count <= 3 and len(names) <= 60
    if kind is Kind.VALIDATION:
        models = "prediction models" if count > 1 else "prediction model"
        return f"Validation of the {models} {names}" if is_short else f"Validation of {count} {models}"
    if not is_short:
        names = f"{count} {study.words('models' if count > 1 else 'model')}"
    return f"Diagnostic accuracy of {names}" if kind is Kind.DIAGNOSTIC else f"Model review: {names}"
