"""The setup that a set of options describes, once the table's columns are known."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import cast

from cutline.data.periods import by_period
from cutline.errors import CutlineError
from cutline.metrics.goals import Rule
from cutline.options import Options, comma_list, flag, number_for
from cutline.questions import Answer, Ruling
from cutline.reading.cells import is_missing
from cutline.reading.class_columns import named_models
from cutline.reading.files import Files
from cutline.setup.added import AddedModel, Kind
from cutline.setup.adding import with_one_added
from cutline.setup.columns import Columns, ModelColumn, Role, Timing
from cutline.setup.conditions import Condition
from cutline.setup.grouping import Period, groupings_typed
from cutline.setup.names import Names
from cutline.setup.setup import Limit, Setup, Split
from cutline.setup.thresholds import Link, Origin, Threshold, ZoneLines
from cutline.tasks.registry import TASKS, USUAL_TASK, task_named, task_with
from cutline.text import label_key, listed
from cutline.vocabulary import Vocabulary

Find = Callable[[str], str]

# The options that only some tasks have a use for, with the roles that give them one.
NEEDS_A_ROLE = {
    **dict.fromkeys(("negative", "missing_is_negative", "amount", "alert_cost"), (Role.POSITIVE_CLASS,)),
    **dict.fromkeys(("lower_is_positive", "not_risk", "grades", "score_for", "percent"), (Role.SCORES,)),
    **dict.fromkeys(("combine", "recalibrate", "recalibrate_intercept"), (Role.POSITIVE_CLASS,)),
    "class_scores": (Role.CLASS_SCORES,),
    "class_order": (Role.CLASS_ORDER,),
    "positive": (Role.POSITIVE_CLASS, Role.ONE_CLASS),
    "score": (Role.SCORES, Role.VALUES),
    "limit": (Role.LIMIT,),
    "agreement_ratios": (Role.VALUES,),
    "reweigh": (Role.REWEIGHING,),
    **dict.fromkeys(
        ("time", "horizon", "competing", "start", "time_unit", "risk_horizon", "survival"), (Role.FOLLOW_UP,)
    ),
}
OF_A_QUESTION = (
    "either",
    "both",
    "threshold",
    "choose",
    "rule_out",
    "rule_in",
    "link",
    "partial",
    "prevalence",
    "bands",
    "fairness",
)


def setup_from(options: Options, files: Files, columns: Columns | None = None) -> Setup:
    """`columns` replace those that the options give."""
    find: Find = files.find
    columns = columns or columns_from(options, find)
    names = [model.name for model in columns.models]
    where, split = tuple(dict.fromkeys(Condition.typed(text, find) for text in options.where)), _split(options, find)
    added = _added(options, _also_finding(names, find), names)
    names += [own.name for own in added]
    find = _also_finding(names, find)
    reference = _one_of(find(options.reference), names, "reference") if options.reference else None
    limit, one_class = _question(options, columns)
    fitted = tuple(ModelColumn(own.name) for own in added if own.is_fitted)  # they take thresholds like any other
    asked = _as_asked(replace(columns, models=columns.models + fitted), limit)
    thresholds, link, leader = _linked_thresholds(options, find, asked, reference or names[0])
    for key in options.group_metric:
        if not any(key in task.metrics for task in (columns.task, task_named("binary"))):
            raise CutlineError(f'--group-metric: there is no metric "{key}".')
    if (options.period or options.fairness) and not options.group:
        raise CutlineError(f"{flag('period' if options.period else 'fairness')} needs --group, to name a column.")
    groupings = groupings_typed(options.group, options.cut, options.reference_group, find)
    if options.alert_cost is not None and not columns.amount:
        raise CutlineError("--alert-cost needs --amount, to name what each positive is worth.")
    if options.in_advance and not (options.threshold or options.rule_in):
        raise CutlineError("--in-advance needs --threshold, or --rule-out and --rule-in.")
    setup = Setup(
        columns,
        options.method(),
        thresholds,
        link,
        leader,
        reference=reference,
        baseline=options.baseline,
        rank_by=options.rank_by,
        weak_spots=options.weak_spots,
        groupings=by_period(groupings, files, cast(Period, options.period)) if options.period else groupings,
        group_metrics=tuple(dict.fromkeys(options.group_metric)),
        zones=_zones(options, find, asked),
        fairness=options.fairness,
        bands=_bands(options, find, asked),
        added=added,
        split=split,
        where=where,
        limit=limit,
        one_class=one_class,
        vocabulary=Vocabulary(options.vocabulary) if options.vocabulary else None,
        horizon=number_for("horizon", options.horizon) if options.horizon and options.risk_horizon else None,
    )
    return _named(setup, options, find)


def _named(setup: Setup, options: Options, find: Find) -> Setup:
    """An added model holds its own title. All other names and units belong to the columns."""
    columns, added = setup.columns, setup.added
    titles = [(own, text) for own in added for text in options.name if text.startswith(f"{own.name}=")]
    for own, text in titles:
        setup = with_one_added(setup, own.titled(text[len(own.name) + 1 :]), own)
    others = tuple(text for text in options.name if text not in dict(titles).values())
    return setup.named(_names(replace(options, name=others), find, columns))


def _added(options: Options, find: Find, models: list[str]) -> tuple[AddedModel, ...]:
    logged = [_one_of(find(name), models, "log") for name in options.log]
    kinds: dict[str, Kind] = {"either": "either", "both": "both", "combine": "combined"}
    added = []
    for option in (*kinds, "recalibrate", "recalibrate_intercept"):
        for text in getattr(options, option):
            typed = comma_list(text) if option in kinds else [text]
            parts = tuple(_one_of(find(name), models, option) for name in typed)
            logs = tuple(part for part in parts if part in logged and option in ("combine", "recalibrate"))
            added.append(AddedModel(kinds.get(option, "recalibrated"), parts, logs, option != "recalibrate_intercept"))
    if unused := [name for name in logged if not any(name in own.logged for own in added)]:
        raise CutlineError(f'--log names "{unused[0]}", which is in no --combine or --recalibrate.')
    return tuple(added)


def _names(options: Options, find: Find, columns: Columns) -> Names:
    def pairs(option: str, allowed: list[str]) -> list[tuple[str, str]]:
        found = []
        for text in getattr(options, option):
            whole = max((name for name in allowed if text.startswith(f"{name}=")), key=len, default="")  # it may hold =
            old, new = (whole, text[len(whole) + 1 :]) if whole else _parts(text, 2, f"{flag(option)} takes OLD=NEW.")
            found.append((old if option == "class_name" else _one_of(find(old), allowed, option), new))
        if len(dict(found)) < len(set(found)):
            raise CutlineError(f"{flag(option)} is given twice for the same thing.")
        return found

    is_measured = Role.MEASURED_OUTCOME in columns.task.roles
    with_units = [columns.truth] if is_measured else [model.name for model in columns.models if model.may_have_a_unit]
    everything = [columns.truth, *(model.name for model in columns.models)]
    return Names.typed(pairs("name", everything), pairs("class_name", []), pairs("unit", with_units))


def _also_finding(models: list[str], find: Find) -> Find:
    """A model with a column for each class has a name of its own."""
    return lambda name: name if name in models else find(name)


def _question(options: Options, columns: Columns) -> tuple[Limit | None, str | None]:
    """The limit or the class that makes a yes-or-no question. Refuses the options that the task has no use for."""
    roles = columns.task.roles
    is_asked = Role.POSITIVE_CLASS in roles or options.limit is not None or options.positive
    for name in options.given:
        if name in NEEDS_A_ROLE and roles.isdisjoint(NEEDS_A_ROLE[name]):
            if Role.FOLLOW_UP in NEEDS_A_ROLE[name]:
                raise CutlineError(f"{flag(name)} is for follow-up, which takes --time and --horizon, and no --task.")
            tasks = (key for key, task in TASKS.items() if not task.roles.isdisjoint(NEEDS_A_ROLE[name]))
            raise CutlineError(f"{flag(name)} needs --task {' or '.join(tasks)}.")
        if name in OF_A_QUESTION and not is_asked:
            ways = {Role.LIMIT: "--limit", Role.ONE_CLASS: "--positive CLASS"}
            way = next((way for role, way in ways.items() if role in roles), "a yes-or-no outcome")
            raise CutlineError(f"{flag(name)} needs {way}.")
    if Role.ONE_CLASS in roles and len(options.positive) > 1:
        cause = f"With --task {columns.task.key}, --positive names one class."
        raise CutlineError(cause, "To join several, use --task binary.")
    one_class = options.positive[0] if options.positive and Role.ONE_CLASS in roles else None
    return None if options.limit is None else Limit.typed(options.limit), one_class


def _as_asked(columns: Columns, limit: Limit | None) -> Columns:
    """With a limit such as <50, lower predictions mean positive."""
    if not (limit and limit.lower_is_positive):
        return columns
    return replace(columns, models=tuple(replace(model, lower_is_positive=True) for model in columns.models))


def _linked_thresholds(
    options: Options, find: Find, columns: Columns, leader: str
) -> tuple[dict[str, Threshold | Rule], Link | None, str]:
    given, rule = _thresholds(options, "threshold", find, columns), options.rule()
    link = Link(options.link) if options.link else None
    scores = [model.name for model in columns.models if not model.predicts_labels]
    if rule and len(given) == len(scores):
        raise CutlineError("--choose needs a --score column whose threshold is not already given.")
    if link in (None, Link.OWN):
        link = Link.OWN if rule or any("=" in text for text in options.threshold) else link
    elif len(given) == 1 and not rule:
        (leader,) = given
    elif given and (rule or link is not Link.VALUE or len(set(given.values())) > 1):
        raise CutlineError(f"With --link {options.link}, one model sets the threshold: give --threshold MODEL=X once.")
    return {name: found for name in scores if (found := given.get(name, rule))}, link, leader


def _zones(options: Options, find: Find, columns: Columns) -> dict[str, ZoneLines]:
    outs, ins = _thresholds(options, "rule_out", find, columns), _thresholds(options, "rule_in", find, columns)
    if outs.keys() != ins.keys():
        raise CutlineError("A grey zone needs both --rule-out and --rule-in, for the same models.")
    for model in (model for model in columns.models if model.name in outs):
        lower, rule_out, rule_in = model.lower_is_positive, outs[model.name].value, ins[model.name].value
        is_reversed = rule_out < rule_in if lower else rule_out > rule_in
        if is_reversed:
            side = "above --rule-in, as lower" if lower else "below --rule-in, as higher"
            raise CutlineError(f"For {model.name}, --rule-out must lie {side} values mean positive.")
    return {name: ZoneLines(ins[name], outs[name]) for name in outs}


def _bands(options: Options, find: Find, columns: Columns) -> dict[str, tuple[float, ...]]:
    scores = [model.name for model in columns.models if not model.predicts_labels]
    given: dict[str | None, tuple[float, ...]] = {}
    for text in options.bands:
        prefix, _, typed = text.rpartition("=")
        model = _one_of(find(prefix), scores, "bands") if prefix else None
        if model in given or not scores:
            raise CutlineError(f"--bands {'is given twice' if scores else 'needs a --score column'}.")
        cuts = [] if typed.strip().lower() == "tenths" else typed.split(",")
        given[model] = tuple(sorted({number_for("bands", cut) for cut in cuts}))
    return {model: found for model in scores if (found := given.get(model, given.get(None))) is not None}


def _split(options: Options, find: Find) -> Split | None:
    if options.split is None:
        return None
    condition = Condition.typed(options.split, find)
    return Split(condition.column, condition.value, sign=condition.sign)


def columns_from(options: Options, find: Find) -> Columns:
    columns = replace(_roles(options, find), answers=answers_from(options, find))
    scores = [model.name for model in columns.models if not (model.predicts_labels or model.grades)]
    for answer in columns.answers:
        if answer.ruling is Ruling.SCORE_FOR:
            _one_of(answer.column or "", scores, "score_for")
            if answer.value in (columns.truth, *scores):
                raise CutlineError(f'--score-for needs a column of predicted labels, which "{answer.value}" is not.')
        if answer.ruling in (Ruling.SURVIVAL, Ruling.PERCENT):
            _one_of(answer.column or "", scores, answer.ruling.value)
        if answer.ruling is Ruling.MISSING_IS_NEGATIVE:
            _one_of(answer.column or "", [columns.truth], "missing_is_negative")
    return columns


def answers_from(options: Options, find: Find) -> tuple[Answer, ...]:
    answers = [Answer(Ruling.HIDDEN_ROWS, value=options.hidden_rows)] if options.hidden_rows else []
    for ruling, columns in (
        (Ruling.AS_IS, options.as_is),
        (Ruling.ONE_LABEL, options.one_label),
        (Ruling.MISSING_IS_NEGATIVE, options.missing_is_negative),
        (Ruling.SURVIVAL, options.survival),
        (Ruling.PERCENT, options.percent),
        (Ruling.DAY_FIRST, options.day_first),
        (Ruling.MONTH_FIRST, options.month_first),
    ):
        answers += [Answer(ruling, find(column)) for column in columns]
    for ruling, texts in (
        (Ruling.MISSING, options.missing),
        (Ruling.LOWEST, options.lowest),
        (Ruling.HIGHEST, options.highest),
    ):
        answers += [_about_cells(ruling, text, find) for text in texts]
    for text in options.class_scores:
        answers += [Answer(Ruling.CLASS_SCORES, *pair) for pair in _class_columns(text, find).items() if pair[1]]
    for text in options.score_for:
        score, labels = _parts(text, 2, "--score-for takes a score and a column of labels, as in confidence=label.")
        answers.append(Answer(Ruling.SCORE_FOR, find(score), find(labels)))
    for text in options.relabel:
        column, old, new = _parts(text, 3, "--relabel takes a column, a label and its meaning, as in pred=0=Benign.")
        answers.append(Answer(Ruling.RELABEL, find(column), old, new))
    meanings = [(a.column, label_key(a.value)) for a in set(answers) if a.ruling in (Ruling.LOWEST, Ruling.HIGHEST)]
    meanings += {(a.column, label_key(a.value)) for a in answers if a.ruling is Ruling.MISSING}
    if twice := [value for column, value in meanings if meanings.count((column, value)) > 1]:
        raise CutlineError(f'"{twice[0]}" is given two meanings. It is one of missing, lowest and highest.')
    return tuple(dict.fromkeys(answers))


def _class_columns(text: str, find: Find) -> dict[str, str]:
    """Each column, with its class if that is given as in "0=COL". A column's own name may hold that sign too."""

    def pair(item: str) -> tuple[str, str]:
        readings = [(item, ""), *((item[m.end() :], item[: m.start()]) for m in re.finditer("(?<=.)=", item))]
        for column, name in readings[:-1]:
            with suppress(CutlineError):
                return find(column.strip()), name.strip()
        return find(readings[-1][0].strip()), readings[-1][1].strip()

    pairs = [pair(item) for item in comma_list(text)]
    if len(classes := dict(pairs)) < len(pairs):
        raise CutlineError(f"--class-scores gives a column twice: {listed([text])}.")
    if len(set(map(bool, classes.values()))) > 1:
        raise CutlineError("--class-scores gives a class for every column, as in 0=COL,1=COL,2=COL, or for none.")
    return classes


def _parts(text: str, count: int, usage: str) -> list[str]:
    if len(parts := text.split("=", count - 1)) < count or not all(parts):
        raise CutlineError(usage)
    return parts


def _about_cells(ruling: Ruling, text: str, find: Find) -> Answer:
    """From "999" or "age=999". In "<=LOD" the sign belongs to the text."""
    named = re.fullmatch(r"(?s)(.*?[^<>=])=(.+)", text)
    answer = Answer(ruling, find(named[1]), named[2].strip()) if named else Answer(ruling, value=text.strip())
    if ruling is not Ruling.MISSING and is_missing(answer.value):
        raise CutlineError(
            f'"{answer.value}" always means no value, so it cannot be the {ruling.value}. '
            "In the file, give those cells a word of their own, such as ND."
        )
    return answer


def _roles(options: Options, find: Find) -> Columns:
    assert options.truth is not None
    truth, scores, predicted = find(options.truth), [*map(find, options.score)], [*map(find, options.predicted)]
    count = options.count and find(options.count)
    families = [list(_class_columns(given, find)) for given in options.class_scores]
    roles = [truth, *scores, *predicted, *(name for family in families for name in family), *filter(None, [count])]
    if repeated := [name for name in roles if roles.count(name) > 1]:
        raise CutlineError(f'Column "{repeated[0]}" is given twice. The outcome, each model and the count differ.')

    def marked(name: str) -> list[str]:
        return [_one_of(find(column), scores, name) for column in getattr(options, name)]

    grades = {}
    for given in options.grades:
        column, _, listed_grades = given.partition("=")
        if len(steps := tuple(comma_list(listed_grades))) < 2 or len(set(steps)) < len(steps):
            raise CutlineError('--grades takes a column and its different grades, as in "result=low,medium,high".')
        grades[_one_of(find(column), scores, "grades")] = steps
    lower, not_risk = marked("lower_is_positive"), marked("not_risk")
    models = [ModelColumn(name, False, name in lower, name in not_risk, grades.get(name, ())) for name in scores]
    implied = task_with(Role.FOLLOW_UP) if options.time else USUAL_TASK
    task = task_named(options.task) if options.task else implied
    models += named_models(families, [truth, *scores, *predicted])
    models += [ModelColumn(name, predicts_labels=Role.LABELS in task.roles) for name in predicted]
    positives = options.positive if Role.POSITIVE_CLASS in task.roles else ()
    return Columns(
        task,
        truth,
        tuple(models),
        positive=positives[0] if positives else None,
        also_positive=positives[1:],
        negatives=options.negative,
        class_order=tuple(comma_list(options.class_order or "")),
        count=count,
        id=options.id and find(options.id),
        timing=_timing(options, find) if Role.FOLLOW_UP in task.roles else None,
        weight=options.weight and find(options.weight),
        amount=options.amount and find(options.amount),
        fold=options.fold and find(options.fold),
        repeat=options.repeat and find(options.repeat),
    )


def _timing(options: Options, find: Find) -> Timing:
    if not (options.time and options.horizon):
        raise CutlineError("Follow-up takes --time, and with --horizon the time by which the event is predicted.")
    name = "risk_horizon" if options.risk_horizon else "horizon"
    horizon = number_for(name, getattr(options, name))
    start = options.start and find(options.start)
    return Timing(find(options.time), horizon, start, options.time_unit, options.competing)


def _thresholds(options: Options, name: str, find: Find, columns: Columns) -> dict[str, Threshold]:
    scores = [model.name for model in columns.models if not model.predicts_labels]
    given: dict[str | None, Threshold] = {}
    for text in getattr(options, name):
        prefix, _, typed = text.rpartition("=")
        model = _one_of(find(prefix), scores, name) if prefix else None
        if model in given or not scores:
            cause = "is given twice" if scores else "needs a --score column: predicted labels have no threshold"
            raise CutlineError(f"{flag(name)} {cause}.", f"To set one model's, write {flag(name)} MODEL=X.")
        origin = Origin.ADVANCE if options.in_advance else Origin.GIVEN
        given[model] = Threshold(number_for(name, typed), origin, typed.strip())
    return {model: found for model in scores if (found := given.get(model, given.get(None)))}


def _one_of(column: str, models: list[str], name: str) -> str:
    if column not in models:
        raise CutlineError(
            f'{flag(name)} names "{column}", which is not one of {listed(models) or "the --score columns"}.'
        )
    return column
