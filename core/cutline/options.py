"""The options of the command line and of `cutline.evaluate()`, each declared once."""

import csv
import numbers
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import Field, dataclass, field, fields
from difflib import get_close_matches
from typing import Any, Literal, get_args

from cutline.errors import CutlineError, UnknownOption
from cutline.metrics.goals import GOALS, Rule
from cutline.metrics.method import MOST_RESAMPLES, Method
from cutline.reading.source import SEPARATORS, Held, Layout
from cutline.setup.columns import DAYS_IN
from cutline.setup.grouping import Period
from cutline.setup.thresholds import Link
from cutline.statistics.ranking import PartialRange
from cutline.text import listed, parse_prevalence, typed_number

FROM_PYTHON = "--from-python"  # the whole command line of a window that `cutline.show()` starts
# scikit-learn's names
_ELSEWHERE = {"y_true": "truth", "y_score": "score", "y_pred": "predicted", "pos_label": "positive"}
_WEIGHTS = {"beta": "betas", "cost_ratio": "cost ratios", "alert_cost": "costs of a flag"}
_RULES = ", ".join(key + {"share": "=Q", "count": "=N[%]"}.get(goal.target or "", "") for key, goal in GOALS.items())


def option(section: str, metavar: str, help: str, default: Any = None, choices: Sequence[str] = ()) -> Any:
    """A default of () marks an option that may be repeated; False, a switch."""
    return field(default=default, metadata={"section": section, "metavar": metavar, "help": help, "choices": choices})


@dataclass(frozen=True)
class Options:
    truth: str | None = option("columns", "COL", "the column with the true outcome")
    positive: tuple[str, ...] = option(
        "columns",
        "VALUE",
        "a positive label, unless 1, true or yes; in multiclass, a class against the rest",
        (),
    )
    negative: tuple[str, ...] = option("columns", "VALUE", "a negative label; other labels are left out", ())
    score: tuple[str, ...] = option(
        "columns", "COL", "a model's scores; p_* names several, and p[1] an element of lists", ()
    )
    predicted: tuple[str, ...] = option("columns", "COL", "a model's predicted labels; in regression, its values", ())
    class_scores: tuple[str, ...] = option(
        "columns", "COL,COL,...", "a model's probability columns, named by class; or CLASS=COL,CLASS=COL,...", ()
    )
    class_order: str | None = option("columns", "A,B,...", "the order of the classes, for the weighted kappa")
    lower_is_positive: tuple[str, ...] = option(
        "columns", "COL", "a score column in which low values mean positive", ()
    )
    not_risk: tuple[str, ...] = option("columns", "COL", "a score column within 0..1 that holds no probabilities", ())
    grades: tuple[str, ...] = option(
        "columns", "COL=A,B,C", "the order of a score column's text results, lowest first", ()
    )
    count: str | None = option("columns", "COL", "how many cases each row stands for")
    id: str | None = option(
        "columns", "COL", "joins several files; where it repeats, intervals and tests allow for that"
    )
    weight: str | None = option("columns", "COL", "each case's sampling weight")
    amount: str | None = option("columns", "COL", "what finding each positive case is worth, such as a loan's size")
    model_column: tuple[str, ...] = option(
        "columns", "COL", "long form: each value is a model, and rows are paired by --id and --repeat", ()
    )
    fold: str | None = option("columns", "COL", "the fold of cross-validation in which each row was held out")
    repeat: str | None = option("columns", "COL", "the repeat of cross-validation that each row belongs to")
    task: str | None = option("columns", "KIND", "the kind of outcome: binary (the default), multiclass or regression")
    limit: str | None = option("columns", "X", "in regression, also ask whether the value is X or more; or >X, <=X, <X")

    where: tuple[str, ...] = option(
        "columns", "CONDITION", "keep only the rows with COL=VALUE, or !=, <, <=, > or >= a number or date", ()
    )

    either: tuple[str, ...] = option("added models", "A,B", 'add "A or B", each at its own threshold', ())
    both: tuple[str, ...] = option("added models", "A,B", 'add "A and B", each at its own threshold', ())
    combine: tuple[str, ...] = option("added models", "A,B,...", 'add "A + B", a logistic model of these', ())
    recalibrate: tuple[str, ...] = option("added models", "A", "add its risks with a new intercept and slope", ())
    recalibrate_intercept: tuple[str, ...] = option("added models", "A", "add its risks with a new intercept", ())
    log: tuple[str, ...] = option("added models", "A", "a skewed marker, to combine or recalibrate by its log", ())

    name: tuple[str, ...] = option("names", "COL=TEXT", "the name that people see for a model or the outcome", ())
    class_name: tuple[str, ...] = option("names", "LABEL=TEXT", "the name that people see for a class", ())
    unit: tuple[str, ...] = option("names", "COL=TEXT", "the unit of a score, or of a measured outcome", ())
    vocabulary: Literal["test", "model"] | None = option(
        "names", "", "speak of a diagnostic test or a prediction model (default: by the data)", None, ["test", "model"]
    )

    time: str | None = option("follow-up", "COL", "how long each case was followed; --truth is then how that ended")
    horizon: str | None = option("follow-up", "T", "judge whether the event happened by this time")
    competing: tuple[str, ...] = option("follow-up", "VALUE", "a status that rules the event out", ())
    start: str | None = option("follow-up", "COL", "the date on which follow-up began; --time is then its last date")
    time_unit: str | None = option("follow-up", "", "of the horizon (default for dates: days)", None, list(DAYS_IN))
    risk_horizon: str | None = option("follow-up", "T", "the time that the risks are for, if not the horizon")
    missing: tuple[str, ...] = option("answers", "[COL=]TEXT", "a code or text that stands for no value", ())
    lowest: tuple[str, ...] = option("answers", "[COL=]TEXT", "text that is lower than every number, such as ND", ())
    highest: tuple[str, ...] = option("answers", "[COL=]TEXT", "text that is higher than every number", ())
    one_label: tuple[str, ...] = option("answers", "COL", "its labels that differ only in spelling are the same", ())
    relabel: tuple[str, ...] = option("answers", "COL=OLD=NEW", "read one of its labels as another", ())
    score_for: tuple[str, ...] = option("answers", "SCORE=LABELS", "the score is the confidence in these labels", ())
    missing_is_negative: tuple[str, ...] = option("answers", "COL", "cases without this outcome are negative", ())
    survival: tuple[str, ...] = option("answers", "COL", "the score is the chance of no event, and not the risk", ())
    percent: tuple[str, ...] = option("answers", "COL", "the score is a risk in percent, from 0 to 100", ())
    day_first: tuple[str, ...] = option("answers", "COL", "its dates have the day before the month", ())
    month_first: tuple[str, ...] = option("answers", "COL", "its dates have the month before the day", ())
    hidden_rows: str | None = option(
        "answers", "", "what to do with a workbook's hidden rows", None, ["skip", "include"]
    )
    as_is: tuple[str, ...] = option("answers", "COL", "the column is just what it seems", ())

    threshold: tuple[str, ...] = option("thresholds", "[MODEL=]X", "for all models, or for one", ())
    in_advance: bool = option("thresholds", "", "the given thresholds were fixed before anyone saw these data", False)
    choose: str | None = option("thresholds", "RULE", f"choose each model's threshold: {_RULES}")
    cost_ratio: str = option("thresholds", "R", "how many false alarms a miss costs, for --choose cost", "1")
    alert_cost: str | None = option("thresholds", "C", "what each flag costs, for profit and --choose profit")
    rule_out: tuple[str, ...] = option("thresholds", "[MODEL=]X", "with --rule-in, the ends of a grey zone", ())
    rule_in: tuple[str, ...] = option("thresholds", "[MODEL=]X", "see --rule-out", ())
    link: str | None = option(
        "thresholds", "", "make the others match the reference", None, [link.value for link in Link]
    )

    reference: str | None = option(
        "results", "MODEL", "the model that the others are compared with (default: the first)"
    )
    rank_by: str | None = option("results", "METRIC", "rank the models by this, and tell which could be the best")
    weak_spots: bool = option("results", "", "search the other columns for groups where the first model fails", False)
    baseline: bool = option("results", "", "add the model that always answers the commoner class", False)
    group: tuple[str, ...] = option(
        "results", "COL", 'add and test the results of each subgroup; "A*B" crosses two', ()
    )
    cut: tuple[str, ...] = option("results", "[COL=]X", "cut a numeric --group column at this value", ())
    reference_group: tuple[str, ...] = option(
        "results", "[COL=]NAME", "the group that the others are set against; by default the largest", ()
    )
    group_metric: tuple[str, ...] = option("results", "KEY", "a metric to compare the groups on", ())
    period: str | None = option("results", "", "group the dates in a --group column by this", choices=get_args(Period))
    fairness: bool = option("results", "", "add each group's ratios of error rates to the reference group's", False)
    bands: tuple[str, ...] = option(
        "results", "[MODEL=]X,Y,...", "add results for bands of scores, cut here; or tenths", ()
    )
    partial: str | None = option(
        "results", "AXIS=Q[:R]", "partial AUC for sensitivity or specificity from Q to R (or 1)"
    )
    prevalence: str | None = option("results", "P", "add PPV and NPV for this prevalence, and have rules choose for it")
    reweigh: bool = option(
        "results", "", "the cases were sampled by outcome: weight all results to --prevalence", False
    )
    validate: tuple[str | Held, ...] = option("results", "FILE", "judge the models on this file too", ())
    split: str | None = option("results", "CONDITION", "hold these rows out, and judge the models on them too")
    agreement_ratios: bool = option(
        "results", "", "for measured values above 0: also give the limits of agreement as ratios", False
    )
    beta: str = option("results", "B", "how many times as much recall counts as precision in f_beta", "1")
    metric: tuple[str, ...] = option("results", "NAME", "compute only this result", ())

    confidence: str = option("intervals", "LEVEL", "the confidence level", "0.95")
    resamples: str = option("intervals", "N", "resamples, for thresholds that a rule chose; 0 for none", "2000")
    seed: str = option("intervals", "N", "the seed for resampling", "1")
    auc_interval: Literal["guarded", "logit", "plain"] = option(
        "intervals", "", "plain is pROC's", "guarded", ["guarded", "logit", "plain"]
    )
    proportion_interval: Literal["wilson", "exact"] = option(
        "intervals", "", "exact is Clopper-Pearson, as in MedCalc", "wilson", ["wilson", "exact"]
    )

    sheet: str | None = option("files", "NAME", "a workbook's sheet (default: the first with the named columns)")
    separator: str | None = option("files", "", "what separates the cells of a text file", None, list(SEPARATORS))
    decimal: str | None = option("files", "MARK", "the decimal mark: . or ,", None, [".", ","])
    encoding: str | None = option("files", "NAME", "the file's encoding, such as cp1252")
    header_row: str | None = option("files", "N", "the row with the column names; 0 for none")
    by_row_order: bool = option("files", "", "pair several files or models by row order, not by ID", False)

    given: tuple[str, ...] = ()  # no option: the names of those that were given

    @classmethod
    def declared(cls) -> "dict[str, Field[Any]]":
        return {one.name: one for one in fields(cls) if one.metadata}

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Options":
        """From Python values: one value may stand for a list, a dict for MODEL=X pairs, and a number for its text."""
        declared, values = cls.declared(), dict[str, Any]()
        for name, value in given.items():
            if name not in declared:
                close = get_close_matches(_ELSEWHERE.get(name, name), declared, 1)
                hint = f"Did you mean {close[0]}?" if close else f"The options are {', '.join(declared)}."
                raise UnknownOption(f"There is no option {name!r}. {hint}")
            if value is not None:
                values[name] = _as_typed(declared[name], value)
        return cls(**values, given=tuple(name for name, value in values.items() if value not in (False, ())))

    @property
    def names_the_columns(self) -> bool:
        return self.truth is not None and bool(self.score or self.predicted or self.class_scores)

    @property
    def named_columns(self) -> list[str]:
        models = (
            *self.score,
            *self.predicted,
            *(name for given in self.class_scores for name in possible_columns(given)),
        )
        return [
            name
            for name in (self.truth, *models, self.count, self.id, self.weight, self.amount, self.time, *self.group)
            if name
        ]

    def layout(self) -> Layout:
        if self.encoding:
            try:
                b"a".decode(self.encoding, "ignore")
            except LookupError:
                raise CutlineError(f'"{self.encoding}" is not an encoding. Try utf-8, utf-16 or cp1252.') from None
        header_row = None if self.header_row is None else _whole("header_row", self.header_row, 1000)
        return Layout(self.sheet, self.separator, self.decimal, self.encoding, header_row)

    def method(self) -> Method:
        return Method(
            number_for("confidence", self.confidence),
            _whole("resamples", self.resamples, MOST_RESAMPLES),
            _whole("seed", self.seed, 2**53),
            self.auc_interval,
            self.proportion_interval,
            self._weight("beta"),
            self._weight("cost_ratio"),
            None if self.partial is None else parse_partial(self.partial),
            None if self.prevalence is None else parse_prevalence(self.prevalence),
            self.reweigh,
            self._weight("alert_cost"),
            self.agreement_ratios,
        )

    def _weight(self, name: str) -> Any:
        """One that a rule can bring along, as in --choose cost=3. The metrics then take it on, as in the window."""
        text, rule = getattr(self, name), self.rule()
        own = None if text is None else number_for(name, text)
        if rule is None or rule.goal.weight != name:
            return own
        if name in self.given and own != rule.target:
            raise CutlineError(f"--choose and {flag(name)} give two different {_WEIGHTS[name]}.")
        return rule.target

    def rule(self) -> Rule | None:
        if self.choose is None:
            return None
        key, _, target = (part.strip() for part in self.choose.lower().replace("_", "-").partition("="))
        if (goal := GOALS.get(key)) is None or bool(target or goal.weight) != bool(goal.target):
            raise CutlineError(f'--choose is one of {_RULES}; not "{self.choose}".')
        if not (text := target or (getattr(self, goal.weight) if goal.weight else "0")):
            raise CutlineError(f"--choose {key} needs {flag(goal.weight or '')}.")
        return Rule(goal, number_for("choose", text, goal.number))


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def parse_partial(text: str) -> PartialRange:
    axis, _, ends = text.partition("=")
    name: Any = axis.strip().lower()
    if name not in ("sensitivity", "specificity"):
        raise CutlineError(f'--partial is like sensitivity=0.8 or specificity=0.8:0.95, not "{text}".')
    return PartialRange(name, *[number_for("partial", end) for end in ends.split(":", 1)])


def _as_typed(declared: "Field[Any]", value: Any) -> Any:
    """A Python value as the command line would give it: a switch, a text, or a text for each repeat."""
    name, choices = declared.name, declared.metadata["choices"]
    if declared.default is False:
        return bool(value)
    texts = _texts(_with_comma_lists(name, value))
    if declared.default == ():
        return texts
    if len(set(texts)) > 1:
        raise CutlineError(f"{name} takes one value, not {listed(texts, quote=False)}.")
    text = texts[0] if texts else ""
    if choices and text not in choices:
        raise CutlineError(f"{flag(name)} is one of {listed(choices)}, not {listed([text])}.")
    return text


def _with_comma_lists(name: str, value: Any) -> Any:
    """Only these options take lists with commas. In any other, "40,60" would be read as the number 40.6."""
    if isinstance(value, str):
        return value
    if name == "class_order" and len(_texts(value)) > 1:
        return _joined(value)
    if name == "grades" and isinstance(value, Mapping):
        return {column: own if isinstance(own, str) else _joined(own) for column, own in value.items()}
    if name == "bands" and isinstance(value, Mapping):
        return {model: ",".join(_texts(cuts)) for model, cuts in value.items()}
    if name == "bands" and not any("=" in text for text in _texts(value)):
        return ",".join(_texts(value))
    if name in ("class_scores", "either", "both", "combine") and not isinstance(value, int):
        if isinstance(value, Mapping):
            return _joined(value)
        is_one_model = len(value) > 1 and all(isinstance(item, str) and "," not in item for item in value)
        return _joined(value) if is_one_model else [item if isinstance(item, str) else _joined(item) for item in value]
    return value


def _texts(value: Any) -> tuple[str, ...]:
    """From {"age": [98, 99]}, "age=98" and "age=99"."""
    if isinstance(value, Mapping):
        return tuple(f"{key}={text}" for key, item in value.items() for text in _texts(item))
    if isinstance(value, str | numbers.Number | os.PathLike) or not hasattr(value, "__iter__"):
        return (str(value),)
    return tuple(map(str, value))


def comma_list(text: str) -> list[str]:
    """A name with a comma in it is written in double quotes."""
    return [name.strip() for name in next(csv.reader([text], skipinitialspace=True), [])]


def possible_columns(class_scores: str) -> list[str]:
    """Until the table is known, "a=b" may be a column, or a class and its column."""
    return [name for item in comma_list(class_scores) for name in dict.fromkeys([item, item.split("=", 1)[-1]])]


def _joined(names: Any) -> str:
    return ",".join('"' + name.replace('"', '""') + '"' for name in _texts(names))


def number_for(name: str, text: str, read: Callable[[str], float] = typed_number) -> float:
    try:
        return read(text)
    except CutlineError as error:
        raise CutlineError(f"{flag(name)}: {error}") from None


def _whole(name: str, text: str, most: int) -> int:
    value = number_for(name, text)
    if not (0 <= value <= most and value.is_integer()):
        raise CutlineError(f"{flag(name)} is a whole number from 0 to {most:,}, not {text}.")
    return int(value)
