"""The last touches to all that a report prints: its vocabulary, its decimal mark, its styles, and no one's ID."""

import re
from collections.abc import Callable
from dataclasses import replace

from cutline.data.filtering import rows_where
from cutline.exhibits.decimal_comma import DecimalComma, users_texts
from cutline.exhibits.document import Finish
from cutline.exhibits.figure import Axis, Figure, Mark, Shades, Words
from cutline.exhibits.kinds import kind_of
from cutline.exhibits.styling import styled
from cutline.exhibits.withholding import FEWEST_PEOPLE
from cutline.progress import unwatched
from cutline.reading.proposals import ID, words_in
from cutline.setup.composition import Kind
from cutline.setup.conditions import Condition
from cutline.study.study import Study
from cutline.work import Work

WITHHELD = "[withheld]"
Change = Callable[[str], str]


def finish_for(study: Study, work: Work) -> Finish:
    composition, without_ids = study.setup.composition, _hiding_ids(study)
    has_commas = composition.decimal_mark == ","
    in_text: Change = DecimalComma(users_texts(study, work)) if has_commas else str
    number: Change = DecimalComma() if has_commas else str

    def text(own: str) -> str:
        return in_text(without_ids(study.words.of(own)))

    def figure(own: Figure) -> Figure:
        return styled(replace(_reworded(own, text, number), decimal_mark=composition.decimal_mark), study)

    is_paper = kind_of(study) is not Kind.BUSINESS  # where a mark on the highest value would be read as a finding
    return Finish(text, number, figure, marks_best=not is_paper, cites_its_parts=is_paper)


def _could_name_someone(study: Study, condition: Condition) -> bool:
    if condition.is_ordered:
        return False
    if condition.column == study.setup.columns.id or words_in(condition.column) & ID:
        return True
    dataset = study.cohort.dataset
    match = rows_where(unwatched, dataset, [condition], strict=False)
    holds_it = match.meets if condition.sign == "=" else match.fails
    return bool((holds_it if dataset.counts is None else dataset.counts[holds_it].clip(0)).sum() < FEWEST_PEOPLE)


def _hiding_ids(study: Study) -> Change:
    """Texts of many sources state the filter, the split and the groups, and all do so in the same two ways."""
    setup, hidden = study.setup, dict[str, str]()
    for one in (*setup.conditions, *(own for grouping in setup.groupings for own in grouping.conditions)):
        if _could_name_someone(study, one):
            blank = f"{setup.columns.names.of(one.column)} {one.sign} {WITHHELD}"
            hidden |= dict.fromkeys((study.cohort.rows.in_words(one), str(one), one.text), blank)
    if not hidden:
        return str
    pattern = re.compile(f"(?:{'|'.join(map(re.escape, sorted(hidden, key=len, reverse=True)))})(?!\\w)")
    return lambda text: pattern.sub(lambda found: hidden[found[0]], text)


def _reworded(figure: Figure, text: Change, number: Change) -> Figure:
    def axis(own: Axis) -> Axis:
        return own._replace(label=text(own.label), names=[*map(text, own.names)], opposite=[*map(number, own.opposite)])

    def mark(own: Mark) -> Mark:
        if isinstance(own, Words):
            own = own._replace(text=text(own.text))
        if isinstance(own, Shades):
            own = own._replace(texts=[[*map(number, column)] for column in own.texts])
        return own._replace(label=text(own.label))

    marks, caption, context = [*map(mark, figure.marks)], text(figure.caption), text(figure.context)
    return replace(figure, caption=caption, context=context, x=axis(figure.x), y=axis(figure.y), marks=marks)
