"""The questions that one column's cells raise: text among numbers, codes, and labels that are nearly the same."""

import re
from collections.abc import Collection
from functools import partial

import numpy as np

from cutline.questions import Answer, Question, Reply, Ruling
from cutline.reading.cells import OTHER_LENGTH
from cutline.reading.codes import codes_apart, means_no_result
from cutline.reading.labels import Labels, keys_kept_apart
from cutline.reading.numbers import Numbers
from cutline.reading.proposals import is_cycle_number
from cutline.statistics.tally import Array
from cutline.text import counted, exact, label_key, listed

MOST_TEXTS = 5  # in one column that get a question each
_NOT_DETECTED = re.compile(
    r"(?i)^\W*$|^(n\.?d|neg|nil|absent|b?lo[dq]|bl[dq]|bdl|lloq|trace|spur|n\.?n)\b|negativ|detect|reactive|nachweis"
)
_NO_AMPLIFICATION = re.compile(r"(?i)undet|no (c[tqp]|amp)")
_BELOW, _ABOVE = re.compile(r"(?i)^<|below|under|\blow\b"), re.compile(r"(?i)^>|above|over|\bhigh\b|^pos|uloq")


def number_questions(name: str, numbers: Numbers, matters: Array, labelled: Collection[float]) -> list[Question]:
    """`matters` tells for each row whether it could be analysed at all. The file vouches for `labelled` values."""
    if len(numbers.texts) and np.isnan(numbers.values).all():
        return []  # a column of text alone is refused as that
    return [*_text_questions(name, numbers, matters), *_code_questions(name, numbers.values, matters, labelled)]


def _text_questions(name: str, numbers: Numbers, matters: Array) -> list[Question]:
    texts = numbers.texts[matters[numbers.texts.index.to_numpy(dtype=int)]]
    spelt, cells = dict[str, str](), dict[str, int]()
    for text, uses in texts.value_counts().head(1000).items():
        if str(text).startswith(OTHER_LENGTH):
            continue
        key = label_key(str(text))
        if key != label_key(name) and not means_no_result(str(text)):  # the name is a header that is repeated
            spelt.setdefault(key, str(text).strip())
            cells[key] = cells.get(key, 0) + uses
    keys = sorted(cells, key=lambda key: (-cells[key], key))
    if len(keys) <= MOST_TEXTS:
        return [_about_text(name, spelt[key], cells[key]) for key in keys]
    # Remarks are many and each is rare, but a word for a value beyond the range must not be lost among them.
    keys.sort(key=lambda key: _likeliest(name, key) is Ruling.MISSING)
    rest = [spelt[key] for key in keys[MOST_TEXTS - 1 :]]
    left_out = f'In "{name}", the rows with other text were left out.'
    others = Question(
        name,
        f'"{name}" holds {len(rest):,} other texts in place of numbers, such as {listed(rest[:3])}.',
        (Reply("Leave those rows out", left_out, (Answer(Ruling.AS_IS, name, "other text"),), is_private=True),),
    )
    return [*(_about_text(name, spelt[key], cells[key]) for key in keys[: MOST_TEXTS - 1]), others]


def _likeliest(name: str, text: str) -> Ruling:
    if _NOT_DETECTED.search(text):
        return Ruling.HIGHEST if is_cycle_number(name) else Ruling.LOWEST
    if _NO_AMPLIFICATION.search(text) or _ABOVE.search(text):
        return Ruling.HIGHEST
    return Ruling.LOWEST if _BELOW.search(text) else Ruling.MISSING


def _reply(name: str, value: str, shown: str, cells: int, ruling: Ruling) -> Reply:
    subject = f'In "{name}", {shown} ({counted(cells, "row")})'
    words, assumed = {
        Ruling.LOWEST: ("Lower than every number", f"{subject} counts as lower than every number."),
        Ruling.HIGHEST: ("Higher than every number", f"{subject} counts as higher than every number."),
        Ruling.MISSING: ("No value", f"{subject} counts as no value."),
        Ruling.AS_IS: ("A measured value", f"{subject} counts as a measured value."),
    }[ruling]
    return Reply(words, assumed, (Answer(ruling, name, value),), is_private=ruling is Ruling.MISSING)


def _about_text(name: str, text: str, cells: int) -> Question:
    rulings = dict.fromkeys([_likeliest(name, text), Ruling.LOWEST, Ruling.HIGHEST, Ruling.MISSING])
    return Question(
        name,
        f'"{name}" holds {listed([text])} in place of a number, in {counted(cells, "row")}.',
        tuple(map(partial(_reply, name, text, listed([text]), cells), rulings)),
    )


def _code_questions(name: str, values: Array, matters: Array, labelled: Collection[float]) -> list[Question]:
    questions = []
    for code in (code for code in codes_apart(values) if code not in labelled):
        if cells := int(np.count_nonzero((values == values.dtype.type(code)) & matters)):
            rulings = Ruling.MISSING, Ruling.LOWEST, Ruling.HIGHEST, Ruling.AS_IS
            evidence = f'"{name}" holds exactly {exact(code)} in {counted(cells, "row")}, far from its other values.'
            replies = tuple(map(partial(_reply, name, exact(code), exact(code), cells), rulings))
            questions.append(Question(name, evidence, replies))
    return questions


def spelling_questions(name: str, labels: Labels) -> list[Question]:
    """The reader has merged the spellings that can only be one label, and kept the doubtful ones apart."""
    apart = keys_kept_apart(labels.names)
    if not (doubtful := [label for label in labels.names if label_key(label) in apart]):
        return []
    shown = listed(doubtful, most=6)
    replies = (
        Reply(
            "Different labels", f'In "{name}", {shown} are different labels.', (Answer(Ruling.AS_IS, name, "spelling"),)
        ),
        Reply("One label", f'In "{name}", {shown} are spellings of the same.', (Answer(Ruling.ONE_LABEL, name),)),
    )
    return [Question(name, f'"{name}" holds {shown}, which differ only in how they are written.', replies)]
