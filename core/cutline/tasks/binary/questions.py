"""The questions that a yes-or-no outcome and its models raise together."""

import math
from collections.abc import Iterator

import numpy as np

from cutline.questions import Answer, Question, Reply, Ruling
from cutline.reading.dataset import Dataset
from cutline.reading.labels import conventional_positive
from cutline.reading.proposals import MODEL, NOT_A_MODEL, Profile, holds_labels, profile_of, words_in
from cutline.reading.times import is_named_for_censoring, propose_event
from cutline.setup.columns import Columns, ModelColumn, Timing
from cutline.statistics.tally import Array
from cutline.tasks.binary.separation import STANDARD_ERRORS, separation
from cutline.tasks.binary.verification import verification_question
from cutline.tasks.label_questions import Meanings, coding_questions
from cutline.text import label_key
from cutline.vocabulary import phrase

FEWEST_CONFIDENCES = 20  # fewer scores can all lie above one half by chance
NEAR_ZERO = 0.15  # of a long time. Ages begin later
MOST_STATUSES = 6


def binary_questions(dataset: Dataset, columns: Columns) -> Iterator[Question | None]:
    if not dataset.labels[columns.truth].names:
        return
    yield _time_question(dataset, columns)
    for model in columns.models:
        if not dataset.is_settled(model.name):
            yield _confidence_question(dataset, columns, model)
    if not dataset.is_settled(columns.truth):
        yield verification_question(dataset, columns)
    # Where one class is rare, a reading that does worse than chance can still be right in most rows.
    yield from coding_questions(dataset, columns, _readings, must_fit_better=False)


def positive_rows(dataset: Dataset, columns: Columns) -> Array:
    """None of them where it is not yet known which label is positive."""
    outcome = dataset.labels[columns.truth]
    positive = columns.positive or conventional_positive(list(outcome.names))
    keys = {label_key(label) for label in (positive, *columns.also_positive) if label}
    return outcome.mapped([label_key(name) in keys for name in outcome.names], False) & dataset.has_outcome


def _time_question(dataset: Dataset, columns: Columns) -> Question | None:
    outcome = dataset.labels[columns.truth]
    if not dataset.possible_times or len(outcome.names) > MOST_STATUSES:
        return None
    cases = {name: dataset.has_outcome & (outcome.codes == code) for code, name in enumerate(outcome.names)}
    # The event may be another status than the one that is taken for positive so far.
    likely = propose_event(columns.truth, {name: int(rows.sum()) for name, rows in cases.items()})
    positives, is_open = positive_rows(dataset, columns), is_named_for_censoring(columns.truth)
    events = [name for name, rows in cases.items() if is_open or name == likely or (rows & positives).any()]
    found: dict[tuple[Timing, str], float] = {}
    for timing, times in dataset.possible_times.items():
        if not _starts_near_zero(times[dataset.has_outcome]):
            continue
        for event in events:
            # A competing event cuts follow-up short too, so the censored cases may be only one status of the rest.
            others = [rows for name, rows in cases.items() if name != event and len(cases) > 2]
            for longer in (dataset.has_outcome & ~cases[event], *others):
                apart = separation(times, cases[event], longer, dataset.counts)
                if apart.is_marked and apart.area < 0.5:
                    found[timing, event] = max(0.5 - apart.area, found.get((timing, event), 0))
    return _about_time(columns.truth, *max(found, key=found.__getitem__)) if found else None


def _starts_near_zero(times: Array) -> bool:
    """A few negative ones are slips or codes."""
    times = times[np.isfinite(times)]
    if not len(valid := times[times >= 0]) or len(valid) < 0.95 * len(times):
        return False
    low, high = np.quantile(valid, [0.01, 0.95])
    return bool(low <= NEAR_ZERO * high and len(np.unique(valid[:: len(valid) // 10_000 + 1])) > 2)


def _about_time(truth: str, timing: Timing, status: str) -> Question:
    name, answers = timing.time, [Answer(Ruling.TIME, timing.time)]
    if timing.start:
        answers.append(Answer(Ruling.START, timing.start))
    subject = f'The time from "{timing.start}" to "{name}"' if timing.start else f'"{name}"'
    replies = (
        Reply(phrase("It is how long each case was followed"), "", tuple(answers)),
        Reply(
            "Every outcome is final",
            f'Every negative counts as one, however short its "{name}".',
            (Answer(Ruling.AS_IS, name, "follow-up"),),
        ),
    )
    return Question(
        name, f'{subject} looks like follow-up: it is markedly shorter where "{truth}" is {status}.', replies
    )


def _readings(
    columns: Columns, true: tuple[str, ...], predicted: tuple[str, ...], matched: Meanings
) -> tuple[Meanings, Meanings]:
    """1 is taken for a flag by convention, where the outcome has words."""
    flag = conventional_positive(list(predicted))
    positive = next((name for name in true if label_key(name) == label_key(columns.positive or "")), None)
    is_by_convention = flag == "1" and not matched and not conventional_positive(list(true))
    if positive is None or not (is_by_convention and len(true) == len(predicted) == 2):
        return matched, {}
    (negative,) = set(true) - {positive}
    usual = {name: positive if name == flag else negative for name in predicted}
    return usual, {name: negative if name == flag else positive for name in predicted}


def _confidence_question(dataset: Dataset, columns: Columns, model: ModelColumn) -> Question | None:
    if model.name not in dataset.numbers or model.lower_is_positive:
        return None
    scores = dataset.numbers[model.name].values
    if (scores[:1000] < 0.5).any() or np.count_nonzero(~np.isnan(scores)) < FEWEST_CONFIDENCES:
        return None
    low, high = np.fmin.reduce(scores), np.fmax.reduce(scores)
    if not (0.5 <= low < high <= 1 or 50 <= low < high <= 100):
        return None
    if (labels := _predicted_labels_beside(dataset, columns.truth, model.name)) is None:
        return None
    replies = (
        Reply(
            f'It is the confidence in "{labels}"',
            "",
            (Answer(Ruling.SCORE_FOR, model.name, labels),),
        ),
        Reply(
            "It is a score for the positive class",
            f'"{model.name}" is a score for the positive class, whatever "{labels}" says.',
            (Answer(Ruling.AS_IS, model.name, "confidence"),),
        ),
    )
    evidence = f'"{model.name}" never falls below one half, whichever label "{labels}" predicts.'
    return Question(model.name, evidence, replies)


def _predicted_labels_beside(dataset: Dataset, truth_name: str, score_name: str) -> str | None:
    """A column of two labels that is named as a prediction, or beside a model's score acts like one."""
    files = dataset.files
    truth, score = profile_of(files, truth_name), profile_of(files, score_name)
    found = {}
    for name, (table, header) in files.columns.items():
        if name == truth_name or table is not files.columns[score_name][0] or words_in(header) & NOT_A_MODEL:
            continue
        column = profile_of(files, name)
        if len(column.labels) == 2 and holds_labels(column, truth) and not column.is_cut_from(score):
            is_named = column.is_named_as_predicted
            agreement = _agreement(column, truth) if table is files.columns[truth_name][0] else 0.0
            if is_named or (score.words & MODEL and (agreement > STANDARD_ERRORS or "label" in column.words)):
                found[name] = len(column.words & score.words), is_named, agreement
    return max(found, key=found.__getitem__, default=None)


def _agreement(labels: Profile, truth: Profile) -> float:
    """How many standard errors the association of two columns' first rows lies from none."""
    pairs = [(label_key(a), label_key(b)) for a, b in zip(labels.cells, truth.cells, strict=True)]
    firsts = np.array([(a == pairs[0][0], b == pairs[0][1]) for a, b in pairs], dtype=float)
    if not firsts.std(axis=0).all():
        return 0.0
    return abs(float(np.corrcoef(firsts.T)[0, 1])) * math.sqrt(len(pairs))
