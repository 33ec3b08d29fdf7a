"""The closing sentence of the columns dialog: what will be analysed, and what was assumed."""

from cutline.setup.setup import MOST_MODELS
from cutline.text import counted, listed
from cutline_gui.dialogs.columns.draft import Draft, Outcome

MOST_NOTES = 4


def closing_sentence(draft: Draft, outcome: Outcome) -> str:
    cohort, words = outcome.cohort, draft.words
    assert cohort is not None
    job = words.of(cohort.job("s" if len(cohort.models) == 1 else ""))
    sentences = [f"Cutline will judge how well {listed(cohort.models, quote=False)} {job}."]
    if cohort.sample.cluster is not None:
        sentences.append(f"They come from {counted(cohort.sample.clusters, 'ID')}.")
    if cohort.rows.weight:
        sentences.append(words('The cases are weighted by "{name}".', name=cohort.rows.weight))
    if cohort.rows.amount:
        sentences.append(f'Finding a positive is worth its "{cohort.rows.amount}".')
    if draft.has_follow_up and draft.competing:
        competing = listed(draft.competing, last="or")
        sentences.append(
            words("A case that ends as {how} cannot have the event later, and counts as a negative.", how=competing)
        )
    if unticked := [name for name in draft.more_models if name not in cohort.models]:
        sentences.append(
            words(
                f"The window takes {MOST_MODELS} models, so it leaves out {{some}}.",
                some=listed(unticked, 4, quote=False),
            )
        )
    assumed = [reply.assumed for _, reply in outcome.replies if reply.assumed]
    cautions = [note.text for note in cohort.rows.notes if note.warns]
    notes = list(dict.fromkeys([*cautions, *assumed, *(note.text for note in cohort.rows.notes)]))
    return " ".join([*sentences, *map(words.of, notes[:MOST_NOTES])])
