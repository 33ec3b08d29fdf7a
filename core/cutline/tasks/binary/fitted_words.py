"""What the notes, the command line and the report say of fitted models."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from cutline.notes import Note
from cutline.statistics.cross_fitting import FOLDS
from cutline.tasks.binary.added_value import added_value, has_added_value
from cutline.tasks.binary.fitted import FittedModel, equation
from cutline.tasks.binary.model import BinaryModel
from cutline.text import listed
from cutline.vocabulary import phrase
from cutline.work import Work

if TYPE_CHECKING:
    from cutline.tasks.binary.study import BinaryStudy

AMPLE = 10  # cases of the smaller class, for each slope


def fitted_among(models: Iterable[BinaryModel]) -> list[FittedModel]:
    return [model for model in models if isinstance(model, FittedModel) and not model.is_carried]


def fitted_notes(models: Iterable[BinaryModel]) -> list[Note]:
    notes = []
    for model in fitted_among(models):
        name, fitting = model.name, model.fitting
        if fitting.is_cross_fitted:
            text = "{name} is cross-fitted: each case's risk comes from a fit that did not see it."
            if model.ranks_like != name:
                text += " That blurs the order of {source} and lowers its AUC; its equation does neither."
        else:
            text = "Rows with large counts cannot be held out, so {name} is judged on the cases that fitted it."
            text += " That flatters it a little, and its intervals are wider for it."
        if model.reverses_its_part:
            text += " Its equation reverses the order of {source}."
        which = "calibration" if len(model.terms) == 1 and fitting.slopes else "mean risk"
        text += f" Its {which} here is near perfect by construction; only new data can test that."
        notes.append(Note(phrase(text, name=name, source=model.added.parts[0]), warns=not fitting.is_cross_fitted))
        notes += [Note(term.about_limits) for term in model.terms if term.has_limits]
        if (fewest := min(fitting.sample.clusters_by_class)) < AMPLE * fitting.slopes:
            text = f"With only {fewest} in the smaller class, the equation of {name} is unstable"
            notes.append(Note(f"{text}, and its risks are likely too extreme.", warns=True))
    return notes


def equation_sentence(model: FittedModel) -> str:
    logs = " The log is the natural one." if model.added.logged else ""
    return f"{model.name}, fitted on all rows: {equation(model)}.{logs}"


def fitted_sentences(study: "BinaryStudy", work: Work) -> list[str]:
    texts = []
    for model in fitted_among(study.models.values()):
        value = added_value(study, model.name, work)
        texts += [equation_sentence(model), *([value.sentence] if value else [])]
    return texts


def fitted_methods(study: "BinaryStudy") -> list[str]:
    if not (models := fitted_among(study.models.values())):
        return []
    sample, names = study.cohort.sample, listed((model.name for model in models), 99, quote=False)
    weights = "" if sample.weight is None else study.words(" with the cases' weights")
    logits = ", taking risks as logits" if any(t.transform == "logit" for one in models for t in one.terms) else ""
    texts = [f"{names} {'were' if len(models) > 1 else 'was'} fitted by logistic regression{weights}{logits}."]
    if models[0].fitting.is_cross_fitted:
        ids = "" if sample.cluster is None else ", with the rows of an ID kept together"
        texts.append(
            f"Each case was predicted by a fit on the other folds of a {FOLDS}-fold split, stratified by outcome "
            f"(seed {study.setup.method.seed}){ids}. To allow for the fitting, the variance of a difference was "
            "at least doubled, and that of an estimate was raised in inverse proportion to the fit's chi-squared."
        )
    else:
        texts.append("The rows held counts, so the fit was judged on the same cases, with widened intervals.")
    if any(map(has_added_value, models)):
        scaled = "" if sample.is_plain else ", scaled by its design effect"
        texts.append(f"The last marker of a combination was tested by the likelihood ratio{scaled}.")
    return [texts[0], *map(study.words, texts[1:])]
