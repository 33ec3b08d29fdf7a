"""A model's rule in terms of the file's own columns, with all that was done to them in reading."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from cutline.errors import CutlineError
from cutline.exhibits.decision import (
    WRITERS,
    Decision,
    Expression,
    Side,
    Writable,
    among,
    as_text_in_sql,
    identifier,
    number,
)
from cutline.exhibits.pair_decision import PairDecision
from cutline.questions import Answer, Ruling
from cutline.reading.percentages import shifted
from cutline.reading.source import Shape
from cutline.setup.columns import ModelColumn
from cutline.statistics.decimals import highest_score_within, widened
from cutline.tasks.binary.classes import NEGATIVE, POSITIVE, roles_of_predictions
from cutline.tasks.binary.fitted import FittedModel
from cutline.tasks.binary.fitted_rule import ABOUT_RANGES, fitted_expression
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.binary.pairs import PairCut
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.zones import zones_of
from cutline.text import label_key, listed, typed_number
from cutline.vocabulary import phrase

_ENDS = {Ruling.MISSING: math.nan, Ruling.LOWEST: -math.inf, Ruling.HIGHEST: math.inf}
_MEANINGS = {Ruling.MISSING: "no score", Ruling.LOWEST: "below every number", Ruling.HIGHEST: "above every number"}


# By a model's column as Cutline names it, the long table's column to write in its place.
Written = Mapping[str, str]


def decision_of(study: BinaryStudy, name: str, written: Written | None = None) -> Decision:
    cut = study.single_cuts[name]
    zones = zones_of(study, name) if name in study.cuts else None
    written = _long_columns(study, [cut.model]) if written is None else written
    if _is_plain_percent(study, cut.model):
        # The threshold moves to the file's scale, as dividing by 100 would put some ties on the wrong side of it.
        score, places = _with_its_place(study, cut.model, _percentages(study, cut.model, written), written), 2
    else:
        score, places = _score(study, cut.model, written), 0
    return Decision(
        name,
        study.cohort.classes.definition,
        score,
        cut.model.column.lower_is_positive,
        shifted(cut.value, places),
        cut.how_set if cut.model.has_scores else "",
        (shifted(zones.rule_in.value, places), shifted(zones.rule_out.value, places)) if zones else None,
    )


def _columns_behind(study: BinaryStudy, model: BinaryModel) -> list[str]:
    if isinstance(model, FittedModel):
        return [name for part in model.added.parts for name in _columns_behind(study, study.cohort.part(part))]
    given = _given(study, model)
    return [*given.columns, *filter(None, [study.setup.columns.labels_beside(given.as_read)])]


def _given(study: BinaryStudy, model: BinaryModel) -> ModelColumn:
    return next(one for one in study.setup.columns.models if one.name == model.name)


def _long_columns(study: BinaryStudy, models: Sequence[BinaryModel]) -> Written:
    """Empty unless the rule needs the rows of just one model of a long table."""
    columns = study.cohort.dataset.files.columns
    places = {name: columns[name] for model in models for name in _columns_behind(study, model)}
    origins = {name: table.origins[own] for name, (table, own) in places.items() if own in table.origins}
    if len({origin.model for origin in origins.values()}) != 1:
        return {}
    return {name: origin.column for name, origin in origins.items()}


def _score(study: BinaryStudy, model: BinaryModel, written: Written) -> Expression:
    if isinstance(model, FittedModel):
        return fitted_expression(model, [_score(study, study.cohort.part(name), written) for name in model.added.parts])
    return _with_its_place(study, model, _expression(study, model, written), written)


def _for_rows_of(model: str, shape: Shape, score: Expression) -> Expression:
    if len(shape.by) == 1 and not shape.others:
        rows = f'the rows where "{shape.by[0]}" is "{model}"'
    else:
        naming = [*(["their file"] if shape.others else []), *(f'"{name}"' for name in shape.by)]
        rows = f'the rows that are named "{model}" by {listed(naming, quote=False)}'
    remarks = [f"This rule is only for {rows}.", *score.remarks]
    return replace(score, remarks=remarks, described={**score.described, "only_for": rows})


def _with_its_place(study: BinaryStudy, model: BinaryModel, score: Expression, written: Written) -> Expression:
    """Says which rows of a long table it is for, and says so where the column is one that Cutline made."""
    name, first = score.described["column"], _given(study, model).columns[0]
    table, own_name = study.cohort.dataset.files.columns[first if first in written else name]
    shape = table.source.layout.shape
    if shape and first in written:
        score, own_name = _for_rows_of(table.origins[own_name].model, shape, score), name
    if shape and not written and own_name in table.origins:
        place = phrase(
            "the model's own rows of {values}, as each model has rows of its own{named}",
            named=f", named in {listed(shape.by)}" if shape.by else "",
            values=listed(shape.values, last="or"),
        )
    elif element := re.fullmatch(r"(?s)(.+)\[(\d+)\]", own_name):
        place = f'element {element[2]} of "{element[1]}", counted from 0, unless a column has that very name'
    elif own_name != name:
        place = f'"{own_name}" in {table.name}'
    else:
        return score
    remarks = [
        phrase('"{name}" stands for {place}. Select it under that name first.', name=name, place=place),
        *score.remarks,
    ]
    return replace(score, remarks=remarks, described={**score.described, "stands_for": place})


def _is_plain_percent(study: BinaryStudy, model: BinaryModel) -> bool:
    """Its score is its column divided by 100, and nothing else was done."""
    if isinstance(model, FittedModel):
        return False
    columns, given = study.setup.columns, _given(study, model).as_read
    is_turned = columns.labels_beside(given) or Answer(Ruling.SURVIVAL, given.name) in columns.answers
    return columns.is_in_percent(given) and not is_turned


def _percentages(study: BinaryStudy, model: BinaryModel, written: Written) -> Expression:
    plain = _as_stored(_numbers(study, _given(study, model).as_read.name, written), model)
    remark = f"{plain.words} is in percent, and so are the thresholds here. The results give them divided by 100."
    return replace(plain, described={**plain.described, "unit": "percent"}, remarks=[remark, *plain.remarks])


def _expression(study: BinaryStudy, model: BinaryModel, written: Written) -> Expression:
    columns, dataset, given = study.setup.columns, study.cohort.dataset, _given(study, model)
    if given.class_scores:
        return _class_score(study, model, given.class_scores, written)
    name = given.as_read.name
    column = written.get(name, name)
    if given.grades or not model.has_scores:
        grades = {grade: at for at, grade in enumerate(given.grades, 1)}
        levels = _with_relabelled(study, name, grades) if grades else _flags(study, name)
        described = {"column": column, **({"grades": levels} if grades else {})}
        return Expression(f'"{column}"', "", described, levels=levels, by_case=_differ_by_case(levels))
    is_narrow = dataset.as_read.numbers[name].values.dtype == np.float32
    # A 32-bit 0.7 counts as 0.7, which is how it prints.
    printed = (lambda sql: f"CAST(CAST({sql} AS VARCHAR) AS DOUBLE PRECISION)") if is_narrow else str
    if beside := columns.labels_beside(given.as_read):
        return _confidence(study, name, beside, printed, written)
    divided, in_sql = (" / 100", " / 100e0") if columns.is_in_percent(given) else ("", "")
    if Answer(Ruling.SURVIVAL, name) in dataset.request.answers:
        risk = _numbers(study, name, written, lambda sql: f"ROUND(1 - {printed(sql)}{in_sql}, 15)", direction=-1)
        described = {**risk.described, "transform": f"1 - x{divided}"}
        return replace(risk, words=f'1 − "{column}"{divided}', described=described)
    if divided:  # for an equation
        risk = _numbers(study, name, written, lambda sql: f"({printed(sql)}{in_sql})")
        return replace(risk, words=f'"{column}" / 100', described={**risk.described, "transform": "x / 100"})
    return _as_stored(_numbers(study, name, written), model)


def _as_stored(plain: Expression, model: BinaryModel) -> Expression:
    if model.predictions.dtype != np.float32:
        return plain
    sign = model.sweep.sign

    def boundary(threshold: float) -> float:
        last = highest_score_within(sign * threshold, model.predictions.dtype)
        with np.errstate(over="ignore"):
            return sign * (float(last) + float(np.nextafter(last, np.float32(np.inf)))) / 2

    remark = "The scores are 32-bit numbers, which count as they print. SQL compares with the point between two."
    return replace(plain, boundary=boundary, remarks=[*plain.remarks, remark])


def _numbers(
    study: BinaryStudy, name: str, written: Written, score: Callable[[str], str] = str, direction: float = 1
) -> Expression:
    """`score` makes the score's SQL of the number's, and rises with it if `direction` is 1."""
    dataset, column = study.cohort.dataset, written.get(name, name)
    read, text = dataset.numbers[name], as_text_in_sql(column)
    answers = [answer for answer in dataset.request.answers if answer.column == name and answer.ruling in _ENDS]
    has_bounds = bool(len(read.below) or len(read.above))
    words = [answer for answer in answers if math.isnan(_code(answer))]
    is_text = has_bounds or len(read.texts) or words
    value = f"CAST({identifier(column)} AS DOUBLE PRECISION)" if is_text else identifier(column)
    sides = [Side(among(column, [answer.value]), direction * _ENDS[answer.ruling]) for answer in words]
    if has_bounds:
        bound = score(f"CAST(LTRIM({text}, '<>≤≥= ') AS DOUBLE PRECISION)")
        for signs, end in (("'<', '≤'", -math.inf), ("'>', '≥'", math.inf)):
            sides.append(Side(f"SUBSTR({text}, 1, 1) IN ({signs})", direction * end, bound))
    if is_text:
        sides.append(Side(f"LTRIM({text}, '0123456789.+-eE') <> '' OR LTRIM({text}, '.+-eE') = ''", math.nan))
    else:
        sides.append(Side(among(column, ["NaN"]), math.nan))  # some databases sort it above every number
    codes = [answer for answer in answers if answer not in words]
    sides += [Side(f"{value} = {number(_code(answer))}", direction * _ENDS[answer.ruling]) for answer in codes]
    special = {ruling: own for ruling in _ENDS if (own := [a.value for a in answers if a.ruling is ruling])}
    remarks = [f'In "{column}", {listed(own, 99, last="or")} means {_MEANINGS[key]}.' for key, own in special.items()]
    if has_bounds:
        remarks.append(ABOUT_RANGES)
    described = {"column": column, **{ruling.value: own for ruling, own in special.items()}}
    return Expression(f'"{column}"', score(value), described, sides, remarks)


def _code(answer: Answer) -> float:
    try:
        return typed_number(answer.value)
    except CutlineError:
        return math.nan


def _flags(study: BinaryStudy, name: str) -> dict[str, float]:
    """1 for each predicted label that is a flag, and 0 for each that is none."""
    labels, classes = study.cohort.dataset.labels[name], study.cohort.classes
    used = [labels.names[code] for code in np.unique(study.cohort.rows.of_kept(labels.codes))]
    roles = dict(zip(used, roles_of_predictions(name, used, classes, True)[0], strict=True))
    seen = set(map(label_key, used))
    if list(roles.values()) == classes.roles(used):  # it speaks of the classes, perhaps of some only on other rows
        unseen = [
            one for one in (classes.positive, *classes.also_positive, *classes.negatives) if label_key(one) not in seen
        ]
        roles |= dict(zip(unseen, classes.roles(unseen), strict=True))
    return _with_relabelled(study, name, {key: role for key, role in roles.items() if role in (POSITIVE, NEGATIVE)})


def _with_relabelled(study: BinaryStudy, name: str, levels: Mapping[str, float]) -> dict[str, float]:
    by_key = {label_key(label): value for label, value in levels.items()}
    answers = [one for one in study.cohort.dataset.request.answers if one.column == name]
    changed = {one.value: label_key(one.new_label) for one in answers if one.ruling in (Ruling.RELABEL, Ruling.MISSING)}
    kept = {label: value for label, value in levels.items() if label_key(label) not in map(label_key, changed)}
    return kept | {old: by_key[new] for old, new in changed.items() if new in by_key}


def _differ_by_case(levels: Mapping[str, float]) -> bool:
    return len({label.lower() for label in levels}) < len(levels)


def _confidence(
    study: BinaryStudy, name: str, beside: str, printed: Callable[[str], str], written: Written
) -> Expression:
    read, flags = study.cohort.dataset.numbers[name], _flags(study, beside)
    whole = 100 if read.unconverted or np.fmax.reduce(read.values) > 1 else 1
    column, beside = written.get(name, name), written.get(beside, beside)
    positive, negative = ([label for label, flag in flags.items() if flag == role] for role in (POSITIVE, NEGATIVE))

    def risk(sql: str) -> str:
        share = printed(sql) if whole == 1 else f"{printed(sql)} / 100e0"
        ways = (positive, share), (negative, f"1 - {share}")
        branches = (f"WHEN {among(beside, own, _differ_by_case(flags))} THEN {then}" for own, then in ways if own)
        return f"ROUND(CASE {' '.join(branches)} END, 15)"

    found, share = _numbers(study, name, written, risk), f'"{column}"' if whole == 1 else f'"{column}" / 100'
    described = {"confidence_in": beside, "positive_labels": positive, "negative_labels": negative, "out_of": whole}
    how = f'Its risk is {share} where "{beside}" is {listed(positive, 99, last="or")}, and otherwise 1 minus that.'
    return replace(
        found,
        words="its risk",
        described={**found.described, **described},
        sides=[side for side in found.sides if math.isnan(side.score)],
        remarks=[how, *found.remarks],
    )


def _class_score(study: BinaryStudy, model: BinaryModel, columns: tuple[str, ...], written: Written) -> Expression:
    """Of one class against the rest: the column whose values the model's scores are."""
    for name in columns:
        values = widened(study.cohort.rows.of_kept(study.cohort.dataset.numbers[name].values))
        if np.array_equal(values, widened(model.predictions)):
            return _as_stored(_numbers(study, name, written), model)
        if np.allclose(values / 100, model.predictions, 1e-6, 1e-14):
            share = _numbers(study, name, written, lambda sql: f"ROUND({sql} / 100e0, 14)")
            return replace(share, words=f"{share.words} / 100", described={**share.described, "transform": "x / 100"})
    raise CutlineError(f"{model.name} has no column for {study.cohort.classes.positive}, so it has no rule.")


def _rule_of(study: BinaryStudy, name: str) -> Writable:
    if not isinstance(pair := study.cuts[name], PairCut):
        return decision_of(study, name)
    written = _long_columns(study, [part.model for part in pair.parts])
    parts = tuple(replace(decision_of(study, part.name, written), zone=None) for part in pair.parts)
    return PairDecision(name, pair.model.needs_both, parts)


def rules_of(study: BinaryStudy, kind: str, names: Sequence[str] = ()) -> str:
    """As text, json or sql; by default for every model."""
    return study.words.of(WRITERS[kind]([_rule_of(study, name) for name in names or study.cuts]))
