"""The summary of a report on a yes-or-no question. It leads with what the user set out to do."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from cutline.errors import CutlineError
from cutline.exhibits.sheets import for_print
from cutline.metrics.aims import aim_of
from cutline.metrics.binary import METRICS
from cutline.metrics.definition import Metric, Unit
from cutline.metrics.goals import Rule
from cutline.setup.composition import Kind
from cutline.setup.thresholds import Origin
from cutline.tasks.binary.cuts import Cut, rule_in_sentence
from cutline.tasks.binary.fitted import FittedModel
from cutline.tasks.binary.risk_faults import NEEDED, calibration_sentence
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.zones import zones_of
from cutline.text import count_text, counted, level, listed, percent, prevalence_text

if TYPE_CHECKING:
    from cutline.tasks.binary.chapter import BinaryChapter


def _own_goal(study: BinaryStudy, cut: Cut) -> Rule | None:
    """The rule that chose this threshold, if the user set it. Youden's rule is also where a score starts."""
    return cut.threshold.rule if isinstance(study.setup.thresholds.get(cut.name), Rule) else None


def goal_of(study: BinaryStudy) -> Rule | None:
    """What the user set out to do: the goal of the active model, or else of the leading one."""
    return _own_goal(study, study.active) or _own_goal(study, study.single_cuts[study.leader])


def aim_in_words(study: BinaryStudy, rule: Rule) -> str:
    """What follows "to"."""
    target = rule.goal.target_text(rule.target) + (" of the" if rule.is_share_of_cases else "")
    it = study.words.either(test="the target condition", model="the outcome")
    there = f", at a prevalence of {prevalence_text(rule.prevalence)}" if rule.prevalence else ""
    return study.words(rule.goal.aim, it=it, target=target) + there


def aim_sentence(study: BinaryStudy) -> str:
    return f"The aim was to {aim_in_words(study, rule)}." if (rule := goal_of(study)) else ""


def cases_sentence(study: BinaryStudy) -> str:
    cohort, sample = study.cohort, study.cohort.sample
    share = f" ({percent(sample.prevalence)})" if sample.weight is None else ""
    were = "was" if sample.censored == 1 else "were"
    censored = f", and {sample.censored:,} {were} censored earlier" if sample.censored else ""
    cases = counted(sample.n, study.words("case"))
    what = study.words.either(test="the target condition ({})", model="{}").format(cohort.classes.definition)
    weighting = study.words.of(cohort.weighting) if cohort.rows.weight or cohort.reweighed_to else ""
    return f"Of the {cases}{cohort.rows.side}, {sample.positives:,}{share} had {what}{censored}{weighting}."


def _named(study: BinaryStudy, metric: Metric, value: str) -> str:
    """As in "an NPV of 80% (95% CI 58–92) at a prevalence of 5%"."""
    name, there, prevalence = for_print(study.words(metric.in_sentence), study).partition(" at a prevalence")
    return (
        f"{'an' if name.startswith(('NPV', 'LR', 'F-', 'MCC', 'amount')) else 'a'} {name} of {value}{there}{prevalence}"
    )


def _figure(chapter: "BinaryChapter", cut: Cut, key: str) -> str:
    """For the user's own prevalence, where there is one."""
    method, there = chapter.study.setup.method, METRICS.get(f"{key}_at_prevalence")
    metric = there if there and there.applies(method) else METRICS[key]
    value = chapter.figure_of(metric, cut) if metric.applies(method) else ""
    return value and _named(chapter.study, metric, value)


def _deeds(chapter: "BinaryChapter", cut: Cut, study: BinaryStudy) -> str:
    """What follows "it"."""
    matrix, words = cut.matrix, study.words
    sensitivity, specificity = (chapter.figure_of(METRICS[key], cut, study) for key in ("sensitivity", "specificity"))
    weighted = "" if cut.sample.weight is None or cut.sample.censored else "weighted "
    rates = [f"a {weighted}sensitivity of {sensitivity}", f"a {weighted}specificity of {specificity}"]
    if cut.sample.weight is not None:  # the counts of cases would not give these rates
        return "has " + " and ".join(
            rate for rate, value in zip(rates, (sensitivity, specificity), strict=True) if value
        )
    found = words.either(
        test=f"is positive in {matrix.tp:,} of the {counted(matrix.positives, 'participant')} with the condition",
        model=f"finds {matrix.tp:,} of the {counted(matrix.positives, 'positive case')}",
    )
    others = words.either(
        test=f"negative in {matrix.tn:,} of the {matrix.negatives:,} without it",
        model=f"wrongly flags {matrix.fp:,} of the {counted(matrix.negatives, 'negative case')}",
    )
    if not sensitivity:
        return f"{words.either(test='is ', model='')}{others}, {rates[1]}"
    return f"{found}, {rates[0]}" + (f", and {others}, {rates[1]}" if specificity else "")


def _to_expect(chapter: "BinaryChapter", cut: Cut) -> str:
    """A threshold that these data chose flatters the figure that it was chosen for."""
    if not (rule := cut.threshold.rule) or not cut.splits:
        return ""
    key = "specificity" if rule.goal.key == "specificity" else "sensitivity"
    here, there = aim_of(rule) or (METRICS[key], METRICS[f"{key}_out_of_bag"])
    if not (
        value := chapter.figure_of(there, cut, name=f"{level(chapter.study.setup.method.confidence)} of resamples:")
    ):
        return ""
    cases = chapter.words("as many new cases" if here.unit is Unit.AMOUNT else "new cases")
    return f"In {cases}, expect {_named(chapter.study, here, value)}."


def _against_its_source(model: FittedModel) -> str:
    """Why a recalibration has another AUC than the model whose order it restates."""
    if model.ranks_like == model.name or not model.fitting.is_cross_fitted:
        return ""
    stand_ins = " and the numbers that stand in for some of its values" if model.terms[0].has_limits else ""
    return f"That AUC differs from the one of {model.ranks_like} only through cross-fitting{stand_ins}."


def model_sentence(chapter: "BinaryChapter", cut: Cut, study: BinaryStudy) -> str:
    """`study` is the chapter's own, or that of its new data."""
    if cut.unprintable:
        raise CutlineError(cut.unprintable)
    is_own, words = study is chapter.study, study.words
    goal = goal_of(study) if is_own and chapter.kind is not Kind.BUSINESS else None
    auc, deeds = chapter.figure_of(METRICS["roc_auc"], cut, study), _deeds(chapter, cut, study)
    how = words(cut.threshold.origin.value) if is_own else "unchanged"
    what = "a risk" if cut.model.derives_its_risk else words.either(test="a cut-off of", model="scores")
    at = f"At {what} {cut.condition}"
    at += "" if is_own and cut.threshold.origin is Origin.GIVEN else f" ({how})"
    if cut.parts:
        chosen = words(" (with a threshold chosen on these data)") if not cut.is_fixed else ""
        flags = words.either(test="is positive", model="flags a case")
        sentences = [f"{cut.name} {flags} when {cut.condition}{chosen}. It {deeds}."]
    elif not auc:
        sentences = [f"{cut.name} {deeds}."]
    elif goal:
        sentences = [f"{at}, {cut.name} {deeds}."]
    else:
        sentences = [f"{cut.name} has a ROC AUC of {auc}. {at} it {deeds}."]
    if goal:
        figures = [*filter(None, (_figure(chapter, cut, key) for key in goal.goal.told_by))]
        sentences += [f"That gives {listed(figures, quote=False)}." if figures else "", _to_expect(chapter, cut)]
        sentences.append(f"Its ROC AUC is {auc}." if auc and not cut.parts else "")
    if is_own and auc and isinstance(cut.model, FittedModel):
        sentences.append(_against_its_source(cut.model))
    if is_own and (zones := zones_of(study, cut.name)):
        rule_in, _, rule_out = zones.conditions
        sentences.append(f"With a grey zone, it rules out at {rule_out} and rules in at {rule_in}.")
    if is_own and cut.model.gives_risks and cut.sample.has_both_classes:
        results = {key: study.result(cut, METRICS[key], chapter.work) for key in NEEDED}
        sentences.append(words.of(calibration_sentence(cut.model, results, study.setup.method, chapter.work) or ""))
    return " ".join(filter(None, sentences))


def decision_sentences(chapter: "BinaryChapter") -> list[str]:
    """The rule of the model in front, and what acting on it brings."""
    study, cut = chapter.study, chapter.study.active
    if cut.unprintable:
        raise CutlineError(cut.unprintable)
    if cut.parts:
        when = cut.condition
    elif cut.model.derives_its_risk:
        when = f"the risk from {cut.name} is {cut.condition}"
    elif cut.model.has_scores:
        when = f"{cut.name} is {cut.condition}"
    else:
        when = f"{cut.name} predicts a positive"
    sentences = [f"Flag a case when {when}.", *_why_that_threshold(study, cut), _flags_and_finds(study, cut)]
    keys = ("amount_found", "profit") if study.cohort.rows.amount else ("ppv", "lift")
    if figures := [*filter(None, (_figure(chapter, cut, key) for key in keys))]:
        sentences.append(f"That gives {listed(figures, quote=False)}.")
    return [*sentences, _to_expect(chapter, cut) if _own_goal(study, cut) else ""]


def _why_that_threshold(study: BinaryStudy, cut: Cut) -> list[str]:
    """A goal is told only of the threshold that it chose, as no other need meet it."""

    def goals_of(cuts: Iterable[Cut]) -> list[str]:
        goals = ((own.name, _own_goal(study, own)) for own in cuts)
        return [f"The goal for the threshold of {name}: {rule_in_sentence(goal)}." for name, goal in goals if goal]

    if cut.parts:
        return goals_of(cut.parts)
    if not cut.model.has_scores:
        return []
    if cut.leader:
        return [f"That threshold was set to give the {study.words.of(cut.how_set)}.", *goals_of([cut.leader])]
    if goal := _own_goal(study, cut):
        return [f"The goal for that threshold: {rule_in_sentence(goal)}."]
    if cut.threshold.rule:
        return ["No goal was set for that threshold, so it balances sensitivity and specificity on these data."]
    return [f"No goal was set for that threshold: it is {study.words.of(cut.how_set)}."]


def _flags_and_finds(study: BinaryStudy, cut: Cut) -> str:
    sample, matrix = cut.sample, cut.matrix
    counts = matrix.flagged, sample.total, matrix.tp, matrix.positives
    flagged, cases, found, positives = (count_text(count, sample.total) for count in counts)
    if sample.has_sampling_weights or sample.is_reweighed:
        flags = f"{flagged} of the {cases} cases that these data stand for"
    elif sample.censored:  # whether a case is flagged is known, even where its outcome is not
        flags = f"{cut.cases_behind.flagged + cut.censored[0]:,} of these {sample.n:,} cases"
        found = f"an estimated {found}"
    else:
        flags = f"{flagged} of these {cases} cases"
    return f"It flags {flags}, and finds {found} of the {positives} with {study.cohort.classes.definition}."
