"""What a reader should know before trusting the numbers. Only notes that apply are given."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

from cutline.analysis.analysis import Analysis
from cutline.analysis.choosing import choose
from cutline.analysis.cohort import Cohort
from cutline.analysis.cuts import LINK_NAMES, Cut
from cutline.analysis.model import Outcomes
from cutline.analysis.resampling import why_too_few_ids
from cutline.analysis.results import estimate
from cutline.analysis.sieve import Sifted
from cutline.analysis.work import Work
from cutline.metrics.catalogue import METRICS
from cutline.setup import Link
from cutline.statistics.tally import Matrix
from cutline.text import Caution, Particular, counted, exact, listed, percent

RARE = 0.1
FEW_CASES = 30
LINK_SLACK = 0.01


class Note(NamedTuple):
    text: str
    warns: bool = False
    flip: str | None = None  # the model whose direction the note offers to reverse
    in_general: str = ""  # for a text that names rows or values, the same without them

    @property
    def for_print(self) -> str:
        return self.in_general if isinstance(self.text, Particular) else self.text


def statements(analysis: Analysis) -> list[str]:
    """Any bias, the positive class and each model's rule, for outputs that have no other place for them."""
    classes = analysis.cohort.classes
    lines = [*analysis.cohort.biases]
    lines.append(f"{analysis.cohort.statement}. Negative: {listed(classes.negatives, quote=False) or 'none'}.")
    for name, cut in analysis.cuts.items():
        if not cut.model.has_scores:
            lines.append(f"{name} flags a case when its label is the positive one.")
            continue
        risks = " Its scores lie within 0 to 1 and are taken as risks." if cut.model.gives_risks else ""
        lines.append(f"{name} flags a case when its score is {cut.condition} ({cut.how_set}).{risks}")
    return lines


def data_notes(cohort: Cohort) -> list[Note]:
    cases, notes = cohort.cases, []
    for count, kind in ((cases.positives, "positive"), (cases.negatives, "negative")):
        if not count:
            notes.append(
                Note(f"There are no {kind} cases, so there are no curves and some metrics are undefined.", True)
            )
        elif count < FEW_CASES:
            notes.append(
                Note(f"With only {counted(count, kind + ' case')}, no answer is firm: read the intervals.", True)
            )
    if 0 < cases.positives < RARE * cases.n:
        notes.append(
            Note(
                f"Positives are rare ({percent(cases.positives / cases.n)}), so accuracy and the ROC curve can "
                "look good while most alarms are false. Read the precision–recall curve."
            )
        )
    return notes + row_notes(cohort, cases)


def row_notes(cohort: Sifted, cases: Outcomes) -> list[Note]:
    """On how the rows were read."""
    notes = []
    if cases.ids is not None:
        notes.append(
            Note(
                f"IDs repeat: the {cases.n:,} cases come from {counted(cases.id_count, 'ID')}. "
                "Intervals and tests therefore resample whole IDs."
            )
        )
    if cohort.left_out:
        share = percent(cohort.excluded / (cohort.excluded + cases.n), 0)
        warning = f"{share} of the cases were left out. If they differ from the rest, the results do not hold for them."
        if cohort.excluded > cases.n / 10:
            notes.append(Note(Particular(f"{warning} {cohort.left_out_summary}"), True, in_general=warning))
        else:
            notes.append(Note(cohort.left_out_summary))
    return notes + [Note(text, isinstance(text, Caution)) for text in cohort.notes if text not in cohort.biases]


def model_notes(analysis: Analysis, cuts: list[Cut]) -> list[Note]:
    cases, notes = analysis.cohort.cases, []
    if not cases.has_both_classes:
        return []
    if lack := why_too_few_ids(cases):
        notes.append(Note(f"A figure that needs both classes has no interval or test, because {lack}.", True))
    for cut in cuts:
        auc = estimate(cut, METRICS["roc_auc"], analysis.setup.method, Work()).value
        if auc is not None and auc < 0.5:
            other = "higher" if cut.model.column.lower_is_positive else "lower"
            positive = analysis.cohort.classes.positive_name
            text = f"The AUC of {cut.model.name} is below 0.5. Do {other} values mean {positive}?"
            worse = Note(f"The AUC of {cut.name} is below 0.5: it ranks these cases worse than guessing.", True)
            notes.append(worse if analysis.whole else Note(text, True, flip=cut.model.name))
    if analysis.whole and analysis.whole.classes and any(cut.model.has_scores for cut in cuts):
        text = "Here a threshold on this class's score decides. Among all classes the highest score does"
        notes.append(Note(f"{text}, so the counts can differ."))
    notes += _link_notes(analysis, cuts)
    lines = [*cuts, *filter(None, (analysis.second_cut(cut.model.name) for cut in cuts))]
    for cut in (cut for cut in lines if cut.threshold.typed and cut.index in (0, cut.model.sweep.tally.last)):
        low, high = sorted(cut.model.sweep.score(at) for at in (1, cut.model.sweep.tally.last))
        if not low <= cut.value <= high:
            hint = f" For a percentage, write {cut.text}%." if cut.model.is_risk and 1 < cut.value <= 100 else ""
            span = f"{low:.4g} to {high:.4g}"
            if float(f"{low:.4g}") <= cut.value <= float(f"{high:.4g}"):  # rounding would take the threshold in
                span = f"{exact(low)} to {exact(high)}"
            text = f"The threshold {cut.text} lies outside the scores of {cut.model.name} ({span})."
            notes.append(Note(text + hint, warns=True))
    commoner = max(cases.positives, cases.negatives)
    if no_better := [cut.model.name for cut in cuts if not cut.unknown and cut.matrix.tp + cut.matrix.tn <= commoner]:
        answer = analysis.cohort.classes.name(cases.positives > cases.negatives)
        notes.append(
            Note(
                f"The accuracy of {listed(no_better, quote=False)} is no better than always answering "
                f'"{answer}" ({METRICS["accuracy"].show(commoner / cases.n, cases.n)}).'
            )
        )
    if any(not cut.is_fixed for cut in cuts):
        notes.append(Note("A threshold chosen on these data tends to do worse on new cases than it does here."))
    for cut in cuts:
        if cut.threshold.rule and not cut.splits:
            whom = "every case" if cut.matrix.flagged else "no case"
            notes.append(Note(f"To meet this goal, {cut.model.name} flags {whom}, so it decides nothing.", warns=True))
        if cut.threshold.rule and (equals := choose(cut.model, cut.threshold.rule).equals):
            others = listed(map(exact, equals), quote=False)
            notes.append(
                Note(f"For {cut.model.name} the rule is met as well at {others}; the most sensitive was taken.")
            )
    return notes


def _link_notes(analysis: Analysis, cuts: list[Cut]) -> list[Note]:
    """Tied scores can keep a model far from the one that it should match."""
    matched: dict[Link, Callable[[Matrix], float]] = {
        Link.SENSITIVITY: lambda m: m.tp / m.positives,
        Link.SPECIFICITY: lambda m: m.tn / m.negatives,
        Link.FLAGGED: lambda m: m.flagged / m.n,
    }
    if (share := matched.get(analysis.link)) is None:
        return []
    lead, notes = analysis.cuts[analysis.leader], []
    for cut in cuts:
        if abs(share(cut.matrix) - share(lead.matrix)) > LINK_SLACK:
            shares = f"{percent(share(cut.matrix))} against {percent(share(lead.matrix))}"
            cause = "its scores are tied" if cut.model.has_scores else "it gives labels"
            text = f"{cut.model.name} cannot have the {LINK_NAMES[analysis.link]} as {lead.model.name} ({shares})"
            notes.append(Note(f"{text}, as {cause}. They are not compared on equal terms.", warns=True))
    return notes


def by_hand_notes(cuts: Iterable[Cut]) -> list[Note]:
    """For new data."""
    text = (
        "A threshold was moved by hand. The new data are a fair check only if that was done without seeing their "
        "cases, and not before they were held out."
    )
    return [Note(text, warns=True)] if any(cut.is_by_hand for cut in cuts) else []


def risk_notes(cuts: list[Cut]) -> list[Note]:
    notes = []
    for model in (cut.model for cut in cuts if cut.model.gives_risks):
        at_one, above_zero = (model.sweep.matrix(threshold).flagged for threshold in (1, math.ulp(0)))
        if certain := at_one + model.cases.n - above_zero:
            text = f"{model.name} gives {counted(certain, 'case')} a risk of exactly 0 or 1."
            notes.append(Note(f"{text} The calibration intercept and slope are fitted on the others."))
    return notes


def all_notes(analysis: Analysis, cuts: list[Cut]) -> list[Note]:
    """Warnings first."""
    return sorted([*model_notes(analysis, cuts), *data_notes(analysis.cohort)], key=lambda note: not note.warns)
