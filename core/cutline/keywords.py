"""The options as keywords, for editors and type checkers. Written by packaging/build_keywords.py: do not edit."""

from collections.abc import Collection, Mapping
from typing import Any, Literal, Protocol, TypedDict


class Array(Protocol):
    def __array__(self) -> Any: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> Any: ...


Value = str | float
Values = Value | Collection[Any] | Mapping[Any, Any]  # one, several, or pairs
Column = str | int | Collection[Any] | Array | ArrowStream  # its name, or its values


class Keywords(TypedDict, total=False):
    truth: Column | None
    """COL: the column with the true outcome."""
    positive: Values | None
    """VALUE: a positive label, unless 1, true or yes; in multiclass, a class against the rest."""
    negative: Values | None
    """VALUE: a negative label; other labels are left out."""
    score: Column | None
    """COL: a model's scores; p_* names several, and p[1] an element of lists."""
    predicted: Column | None
    """COL: a model's predicted labels; in regression, its values."""
    class_scores: Column | None
    """COL,COL,...: a model's probability columns, named by class; or CLASS=COL,CLASS=COL,...."""
    class_order: Values | None
    """A,B,...: the order of the classes, for the weighted kappa."""
    lower_is_positive: Values | None
    """COL: a score column in which low values mean positive."""
    not_risk: Values | None
    """COL: a score column within 0..1 that holds no probabilities."""
    grades: Values | None
    """COL=A,B,C: the order of a score column's text results, lowest first."""
    count: Column | None
    """COL: how many cases each row stands for."""
    id: Column | None
    """COL: joins several files; where it repeats, intervals and tests allow for that."""
    weight: Column | None
    """COL: each case's sampling weight."""
    amount: Column | None
    """COL: what finding each positive case is worth, such as a loan's size."""
    model_column: Column | None
    """COL: long form: each value is a model, and rows are paired by --id and --repeat."""
    fold: Column | None
    """COL: the fold of cross-validation in which each row was held out."""
    repeat: Column | None
    """COL: the repeat of cross-validation that each row belongs to."""
    task: Value | None
    """KIND: the kind of outcome: binary (the default), multiclass or regression."""
    limit: Value | None
    """X: in regression, also ask whether the value is X or more; or >X, <=X, <X."""
    where: Values | None
    """CONDITION: keep only the rows with COL=VALUE, or !=, <, <=, > or >= a number or date."""
    either: Values | None
    """A,B: add "A or B", each at its own threshold."""
    both: Values | None
    """A,B: add "A and B", each at its own threshold."""
    combine: Values | None
    """A,B,...: add "A + B", a logistic model of these."""
    recalibrate: Values | None
    """A: add its risks with a new intercept and slope."""
    recalibrate_intercept: Values | None
    """A: add its risks with a new intercept."""
    log: Values | None
    """A: a skewed marker, to combine or recalibrate by its log."""
    name: Values | None
    """COL=TEXT: the name that people see for a model or the outcome."""
    class_name: Values | None
    """LABEL=TEXT: the name that people see for a class."""
    unit: Values | None
    """COL=TEXT: the unit of a score, or of a measured outcome."""
    vocabulary: Literal["test", "model"] | None
    """speak of a diagnostic test or a prediction model (default: by the data)."""
    time: Column | None
    """COL: how long each case was followed; --truth is then how that ended."""
    horizon: Value | None
    """T: judge whether the event happened by this time."""
    competing: Values | None
    """VALUE: a status that rules the event out."""
    start: Column | None
    """COL: the date on which follow-up began; --time is then its last date."""
    time_unit: Literal["days", "weeks", "months", "years"] | None
    """of the horizon (default for dates: days)."""
    risk_horizon: Value | None
    """T: the time that the risks are for, if not the horizon."""
    missing: Values | None
    """[COL=]TEXT: a code or text that stands for no value."""
    lowest: Values | None
    """[COL=]TEXT: text that is lower than every number, such as ND."""
    highest: Values | None
    """[COL=]TEXT: text that is higher than every number."""
    one_label: Values | None
    """COL: its labels that differ only in spelling are the same."""
    relabel: Values | None
    """COL=OLD=NEW: read one of its labels as another."""
    score_for: Values | None
    """SCORE=LABELS: the score is the confidence in these labels."""
    missing_is_negative: Values | None
    """COL: cases without this outcome are negative."""
    survival: Values | None
    """COL: the score is the chance of no event, and not the risk."""
    percent: Values | None
    """COL: the score is a risk in percent, from 0 to 100."""
    day_first: Values | None
    """COL: its dates have the day before the month."""
    month_first: Values | None
    """COL: its dates have the month before the day."""
    hidden_rows: Literal["skip", "include"] | None
    """what to do with a workbook's hidden rows."""
    as_is: Values | None
    """COL: the column is just what it seems."""
    threshold: Values | None
    """[MODEL=]X: for all models, or for one."""
    in_advance: bool | None
    """the given thresholds were fixed before anyone saw these data."""
    choose: Value | None
    """RULE: choose each model's threshold: assured-sensitivity=Q, sensitivity=Q, specificity=Q, ppv=Q, npv=Q,
    top=N[%], profit, cost, f-beta, youden, mcc."""
    cost_ratio: Value | None
    """R: how many false alarms a miss costs, for --choose cost. Default: 1."""
    alert_cost: Value | None
    """C: what each flag costs, for profit and --choose profit."""
    rule_out: Values | None
    """[MODEL=]X: with --rule-in, the ends of a grey zone."""
    rule_in: Values | None
    """[MODEL=]X: see --rule-out."""
    link: Literal["own", "value", "sensitivity", "specificity", "flagged"] | None
    """make the others match the reference."""
    reference: Value | None
    """MODEL: the model that the others are compared with (default: the first)."""
    rank_by: Value | None
    """METRIC: rank the models by this, and tell which could be the best."""
    weak_spots: bool | None
    """search the other columns for groups where the first model fails."""
    baseline: bool | None
    """add the model that always answers the commoner class."""
    group: Column | None
    """COL: add and test the results of each subgroup; "A*B" crosses two."""
    cut: Values | None
    """[COL=]X: cut a numeric --group column at this value."""
    reference_group: Values | None
    """[COL=]NAME: the group that the others are set against; by default the largest."""
    group_metric: Values | None
    """KEY: a metric to compare the groups on."""
    period: Literal["week", "month", "quarter", "year"] | None
    """group the dates in a --group column by this."""
    fairness: bool | None
    """add each group's ratios of error rates to the reference group's."""
    bands: Values | None
    """[MODEL=]X,Y,...: add results for bands of scores, cut here; or tenths."""
    partial: Value | None
    """AXIS=Q[:R]: partial AUC for sensitivity or specificity from Q to R (or 1)."""
    prevalence: Value | None
    """P: add PPV and NPV for this prevalence, and have rules choose for it."""
    reweigh: bool | None
    """the cases were sampled by outcome: weight all results to --prevalence."""
    split: Value | None
    """CONDITION: hold these rows out, and judge the models on them too."""
    agreement_ratios: bool | None
    """for measured values above 0: also give the limits of agreement as ratios."""
    beta: Value | None
    """B: how many times as much recall counts as precision in f_beta. Default: 1."""
    metric: Values | None
    """NAME: compute only this result."""
    confidence: Value | None
    """LEVEL: the confidence level. Default: 0.95."""
    resamples: Value | None
    """N: resamples, for thresholds that a rule chose; 0 for none. Default: 2000."""
    seed: Value | None
    """N: the seed for resampling. Default: 1."""
    auc_interval: Literal["guarded", "logit", "plain"] | None
    """plain is pROC's. Default: guarded."""
    proportion_interval: Literal["wilson", "exact"] | None
    """exact is Clopper-Pearson, as in MedCalc. Default: wilson."""
    sheet: Value | None
    """NAME: a workbook's sheet (default: the first with the named columns)."""
    separator: Literal["tab", "semicolon", "bar", "comma", "space", "spaces"] | None
    """what separates the cells of a text file."""
    decimal: Literal[".", ","] | None
    """MARK: the decimal mark: . or ,."""
    encoding: Value | None
    """NAME: the file's encoding, such as cp1252."""
    header_row: Value | None
    """N: the row with the column names; 0 for none."""
    by_row_order: bool | None
    """pair several files or models by row order, not by ID."""
