"""The closing sentence of the columns dialog: what will be analysed, and what was assumed."""

from cutline.study.cohort import Cohort
from cutline.analysis.tasks.cohort import TaskCohort
from cutline.setup import MOST_MODELS
from cutline.text import Caution, counted, listed, percent
from cutline_gui.dialogs.columns.draft import Draft, Outcome

MOST_NOTES = 4


def closing_sentence(draft: Draft, outcome: Outcome) -> str:
    cohort = outcome.cohort
    assert cohort is not None
    sentences = [f"Cutline will judge how well {listed(cohort.models, quote=False)} {_job(cohort)}."]
    if cohort.sample.cluster is not None:
        sentences.append(f"They come from {counted(cohort.sample.clusters, 'ID')}.")
    if unticked := [name for name in draft.more_models if name not in cohort.models]:
        sentences.append(f"The window takes {MOST_MODELS} models, so it leaves out {listed(unticked, 4, quote=False)}.")
    assumed = [reply.assumed for _, reply in outcome.replies if reply.assumed]
    cautions = [note for note in cohort.rows.notes if isinstance(note, Caution)]
    notes = list(dict.fromkeys([*cautions, *assumed, *cohort.rows.notes]))
    return " ".join([*sentences, *notes[:MOST_NOTES]])


def _job(cohort: Cohort | TaskCohort) -> str:
    cases, truth = cohort.sample, cohort.dataset.request.truth
    ending = "s" if len(cohort.models) == 1 else ""
    if isinstance(cohort, Cohort):
        positives = cohort.sample.positives
        share = f"{positives:,} of {cases.n:,} ({percent(positives / cases.n)})"
        return f'find{ending} the cases where "{truth}" is {cohort.classes.positives_text}: {share}'
    what = f'which of {len(cohort.classes)} classes "{truth}" is' if cohort.classes else f'the value of "{truth}"'
    return f"predict{ending} {what}, in {counted(cases.n, 'case')}"
