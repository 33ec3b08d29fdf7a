"""What a reader should know before trusting the numbers. Only notes that apply are given."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np

from cutline.inference.single import why_too_few_ids
from cutline.metrics.binary import METRICS
from cutline.notes import Note
from cutline.progress import Progress
from cutline.setup.thresholds import Link, Origin
from cutline.statistics.ranking import sensitivity_at, sensitivity_margins
from cutline.statistics.tally import Matrix, slack
from cutline.tasks.binary.choosing import choose
from cutline.tasks.binary.cuts import LINK_NAMES, Cut
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.binary.pairs import PairCut
from cutline.tasks.binary.second_test import second_test_sentence
from cutline.text import counted, exact, listed, percent
from cutline.vocabulary import phrase
from cutline.work import Work

if TYPE_CHECKING:
    from cutline.tasks.binary.study import BinaryStudy

LINK_SLACK = 0.01
ALMOST_NONE = 0.1  # of the positives
CROSSING_GAP = 0.02  # each curve must lead by this much sensitivity somewhere
CROSSING_Z = 2.58  # and by this many standard errors: more than for one test, as the whole curve is searched


def model_notes(study: "BinaryStudy", cuts: list[Cut]) -> list[Note]:
    sample, notes = study.cohort.sample, []
    if sample.why_unknown or not sample.has_both_classes:
        return []
    if lack := why_too_few_ids(sample):
        text = f"Only counted shares and their ratios have intervals, and nothing is tested, because {lack}."
        notes.append(Note(phrase(text), warns=True))
    notes += [_below_chance(study, cut) for cut in cuts if cut.model.has_scores and cut.model.roc_area.value < 0.5]
    if study.setup.one_class is not None and any(cut.model.has_scores for cut in cuts):
        text = "Here a threshold on this class's score decides. Among all classes the highest score does"
        notes.append(Note(phrase(f"{text}, so the counts can differ.")))
    notes += _default_notes(cuts) + _link_notes(study, cuts)
    second_cuts = filter(None, (study.second_cut(cut.name) for cut in cuts))
    notes += filter(None, map(_outside_the_scores, [*cuts, *second_cuts]))
    return notes + _accuracy_notes(study, cuts) + _choice_notes(cuts)


def _below_chance(study: "BinaryStudy", cut: Cut) -> Note:
    """It offers to reverse the model's direction, where that is the user's to set."""
    if study.whole or cut.model.origin:
        text = "The AUC of {name} is below 0.5: it ranks these cases worse than guessing."
        return Note(phrase(text, name=cut.name), warns=True)
    other = "higher" if cut.model.column.lower_is_positive else "lower"
    text = f"The AUC of {cut.name} is below 0.5. Do {other} values mean {study.cohort.classes.positive_name}?"
    return Note(text, warns=True, flip=cut.name)


def _outside_the_scores(cut: Cut) -> Note | None:
    """For a typed threshold. One inside a range such as "<10" may lie among the scores."""
    model = cut.model
    if not cut.threshold.typed or cut.unknown or 0 < cut.index < model.sweep.tally.last:
        return None
    low, high = sorted(model.sweep.score(at) for at in (1, model.sweep.tally.last))
    if low <= cut.value <= high:
        return None
    ends = [float(f"{end:.4g}") for end in (low, high)]
    if ends[0] <= cut.value <= ends[1]:  # rounding would take the threshold in
        ends = [low, high]
    as_given = {one.held_as: one.text for one in model.ranges}
    span = " to ".join(as_given.get(end, exact(shown)) for end, shown in zip((low, high), ends, strict=True))
    value, span = cut.text.replace("-", "−"), span.replace("-", "−")
    hint = f" For a percentage, write {cut.text}%." if model.is_risk and 1 < cut.value <= 100 else ""
    text = f"{cut.words('The threshold')} {value} lies outside the scores of {cut.name} ({span})."
    return Note(text + hint, warns=True)


def _accuracy_notes(study: "BinaryStudy", cuts: list[Cut]) -> list[Note]:
    sample = study.cohort.sample
    commoner = max(sample.totals)
    as_good = commoner * (1 + slack(commoner))
    judged = (cut for cut in cuts if not (cut.unknown or cut.threshold.rule))  # a goal may well give accuracy up
    if not (no_better := [cut.name for cut in judged if cut.matrix.tp + cut.matrix.tn <= as_good]):
        return []
    answer = study.cohort.classes.name(sample.prevalence > 0.5)
    accuracy = METRICS["accuracy"].show(commoner / sample.total, sample.n)
    text = f'The accuracy of {listed(no_better, quote=False)} is no better than always answering "{answer}"'
    return [Note(f"{text} ({accuracy}).", about_metric="accuracy")]


def _choice_notes(cuts: list[Cut]) -> list[Note]:
    notes = []
    if any(not cut.is_fixed for cut in cuts):
        notes.append(Note(phrase("A threshold chosen on these data tends to do worse on new cases than it does here.")))
    for cut in cuts:
        if (rule := cut.threshold.rule) is None:
            continue
        if not cut.splits:
            whom = "every case" if cut.matrix.flagged else "no case"
            text = phrase(f"To meet this goal, {{name}} flags {whom}, so it decides nothing.", name=cut.name)
            notes.append(Note(text, warns=True))
        if equals := choose(cut.model, rule).equals:
            others = listed(map(exact, equals), quote=False)
            notes.append(Note(f"For {cut.name} the rule is met as well at {others}; the most sensitive was taken."))
    return notes


def pair_notes(study: "BinaryStudy", cuts: Iterable[Cut], work: Work) -> list[Note]:
    notes = []
    for pair in (cut for cut in cuts if isinstance(cut, PairCut)):
        if text := second_test_sentence(pair, study.setup.method, work):
            notes.append(Note(text))
        if not pair.is_fixed:
            notes.append(
                Note(phrase('These data set a threshold in "{name}", so its results are exploratory.', name=pair.name))
            )
    return notes


def _default_notes(cuts: list[Cut]) -> list[Note]:
    """Small risks seldom reach the default threshold, however well they rank the cases."""
    idle = [
        cut
        for cut in cuts
        if cut.model.is_risk and (cut.leader or cut).threshold.origin is Origin.DEFAULT and cut.value == 0.5
        if cut.sample.prevalence < 0.5 and not cut.unknown and cut.matrix.tp <= ALMOST_NONE * cut.matrix.positives
    ]
    if not idle:
        return []
    found = max(cut.matrix.tp / cut.matrix.positives for cut in idle)
    verb, bound = ("find", "at most") if len(idle) > 1 else ("finds", "only")
    share = f"{bound} {percent(found)}" if found else "none"
    who = f"{listed((cut.name for cut in idle), 4, quote=False)} {verb}"
    text = phrase(f"At the default of 0.5, {{who}} {share} of the positives. Choose a threshold by a goal.", who=who)
    return [Note(text, warns=True, goal="youden")]


def _link_notes(study: "BinaryStudy", cuts: list[Cut]) -> list[Note]:
    """Tied scores and unequal weights can keep a model far from the one that it should match."""
    matched: dict[Link, Callable[[Matrix], float]] = {
        Link.SENSITIVITY: lambda m: m.tp / m.positives,
        Link.SPECIFICITY: lambda m: m.tn / m.negatives,
        Link.FLAGGED: lambda m: m.flagged / m.n,
    }
    if (share := matched.get(study.link)) is None:
        return []
    lead, link = study.single_cuts[study.leader], study.words(LINK_NAMES[study.link])
    notes = []
    for cut in cuts:
        if cut.parts or cut.unknown:
            continue
        if lead.unknown:
            fault = f", as the results of {lead.name} are undefined there"
        elif abs(share(cut.matrix) - share(lead.matrix)) > LINK_SLACK:
            fault = f" ({percent(share(cut.matrix))} against {percent(share(lead.matrix))}), as {_why_coarse(cut)}"
        else:
            continue
        text = f"{cut.name} cannot have the {link} as {lead.name}{fault}. They are not compared on equal terms."
        notes.append(Note(text, warns=True))
    return notes


def _why_coarse(cut: Cut) -> str:
    """Why its threshold has no step that matches another model's."""
    model, sample = cut.model, cut.sample
    if not model.has_scores:
        return "it gives labels"
    if sample.weight is None:
        return "its scores are tied"
    has_ties = model.sweep.tally.last < sample.positives + sample.negatives
    return cut.words(f"{'its scores are tied and ' if has_ties else ''}the cases have unequal weights")


def by_hand_notes(cuts: Iterable[Cut]) -> list[Note]:
    """For new data."""
    text = phrase(
        "A threshold was moved by hand. The new data are a fair check only if that was done without seeing their "
        "cases, and not before they were held out."
    )
    return [Note(text, warns=True)] if any(cut.is_by_hand for cut in cuts) else []


def risk_notes(cuts: list[Cut]) -> list[Note]:
    notes = []
    for model in (cut.model for cut in cuts if cut.model.gives_risks):
        if certain := model.cases_at_0_or_1:
            text = f"{model.name} gives {counted(certain, cuts[0].words('case'))} a risk of exactly 0 or 1."
            notes.append(Note(f"{text} The calibration intercept and slope are fitted on the others."))
    return notes


def crossing_notes(study: "BinaryStudy", work: Work) -> list[Note]:
    """Only where each curve leads somewhere by more than chance would give."""
    reference, sample = study.reference.model, study.cohort.sample
    others = [model for model in study.cohort.models.values() if model.has_scores and model is not reference]
    if not (others and reference.has_scores and sample.has_both_classes) or why_too_few_ids(sample):
        return []
    return [
        Note(
            phrase(
                "The ROC curves of {own} and {reference} cross, so the better one depends on the threshold: "
                f"{{own}} finds more near {ahead} specificity, {{reference}} near {behind}.",
                own=model.name,
                reference=reference.name,
            )
        )
        for model in others
        if (ahead := work.now(_clearest_lead, model, reference))
        and (behind := work.now(_clearest_lead, reference, model))
    ]


def _clearest_lead(progress: Progress, first: BinaryModel, second: BinaryModel) -> str:
    """The specificity at which the first is most clearly ahead; empty where it never is."""
    fpr, sizes = np.linspace(0, 1, 501), first.sample.independent_by_class
    lead = sensitivity_at(first.sweep.tally, fpr) - sensitivity_at(second.sweep.tally, fpr)
    below, _ = sensitivity_margins(first.sweep.tally, fpr, *sizes, CROSSING_Z)
    _, above = sensitivity_margins(second.sweep.tally, fpr, *sizes, CROSSING_Z)
    spare = lead - np.maximum(np.hypot(below, above), CROSSING_GAP)
    return percent(1 - fpr[spare.argmax()], 0) if spare.max() > 0 else ""
