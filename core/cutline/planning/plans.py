"""A design to its number of cases, and the sentence for a protocol."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from cutline.errors import CutlineError
from cutline.inference.result import Technique
from cutline.planning import areas, shares
from cutline.planning.design import METRICS, Design
from cutline.planning.search import smallest, smallest_lasting
from cutline.planning.validation import Criterion, criteria_of
from cutline.text import exact, level, listed
from cutline.vocabulary import phrase

RELIABLE = 15  # cases of each class, from which the intervals and tests keep their level
AUC_INTERVALS = {"guarded": "guarded DeLong", "logit": "logit DeLong", "plain": "DeLong"}


@dataclass(frozen=True, eq=False)
class Plan:
    design: Design = field(repr=False)
    cases: int
    sentence: str
    measure: str = field(repr=False)  # what the curves give
    goal: float = field(repr=False)
    curves: Mapping[str, Callable[[int], float]] = field(repr=False)  # by the number of cases
    details: tuple[str, ...] = ()
    criteria: Mapping[str, int] = field(default_factory=dict)  # of a validation: the cases that each takes

    @property
    def positives(self) -> int:
        """To be expected."""
        return round(self.cases * self.design["prevalence"])

    @property
    def notes(self) -> list[str]:
        negatives = self.cases - self.positives
        fewest = {"sensitivity": self.positives, "specificity": negatives}.get(
            self.design.metric, min(self.positives, negatives)
        )
        notes = list(self.details)
        if fewest < RELIABLE:
            notes.append(self.design.words(f"With fewer than {RELIABLE} cases of a class, the plan is rough."))
        return notes


def plan_for(design: Design) -> Plan:
    planners = {"precision": _precision, "target": _target, "compare": _compare, "validate": _validate}
    plan = planners[design.question](design)
    return replace(plan, sentence=design.words(plan.sentence), details=tuple(map(design.words, plan.details)))


def _study(design: Design, cases: int) -> str:
    if design["prevalence"] == 1:
        return f"A study of {cases:,} positive cases"
    positives = round(cases * design["prevalence"])
    among = f"about {positives:,} {design.words.either(test='affected', model='positive')}"
    return f"A study of {cases:,} cases ({among}, at a prevalence of {design.text('prevalence')})"


def _interval(design: Design) -> str:
    method = design.method
    of_share = Technique.CLOPPER_PEARSON if method.proportion_interval == "exact" else Technique.WILSON
    name = AUC_INTERVALS[method.auc_interval] if design.metric == "roc_auc" else of_share.label
    return f"{level(method.confidence)} {name} interval"


def _scores(design: Design) -> str:
    if design.spread == (1, 1):
        return "scores that are normal with equal variance in both classes"
    return "scores that vary within each class as in the pilot data"


def _precision(design: Design) -> Plan:
    is_area = design.metric == "roc_auc"
    width = areas.mean_width(design) if is_area else shares.mean_width(design["expected"], design.share, design.method)
    cases = smallest(lambda n: width(n) <= design["width"], "the interval is too narrow, or the class too rare")
    wanted = exact(design["width"]) if is_area else f"{design.text('width')[:-1]} percentage points"
    sentence = (
        f"{_study(design, cases)} gives a {_interval(design)} for the {METRICS[design.metric]} with an expected width "
        f"of at most {wanted}, assuming a true value of {design.text('expected')}"
        f"{f' and {_scores(design)}' if is_area else ''}."
    )
    note = "That is the width on average: about half of such studies get a wider interval."
    return Plan(design, cases, sentence, "Expected width", design["width"], {"Width": width}, (note,))


def _target(design: Design) -> Plan:
    name, expected, target = METRICS[design.metric], design["expected"], design["target"]
    if expected <= target:
        raise CutlineError(
            f"No study can show that a {name} of {design.text('expected')} exceeds {design.text('target')}. "
            "The target must lie below the expected value."
        )
    is_exact = design.method.proportion_interval == "exact"
    power = shares.power_above(expected, target, design.share, design.method.confidence, is_exact)
    cause = "the expected value is too near the target, or the class too rare"
    cases = smallest_lasting(lambda n: power(n) >= design["power"], cause, design.share, 1 / min(target, 1 - target))
    sentence = (
        f"{_study(design, cases)} has at least {design.text('power')} power to show that the {name} exceeds "
        f"{design.text('target')}, by the lower end of its two-sided {_interval(design)}, assuming a true value of "
        f"{design.text('expected')}."
    )
    return Plan(design, cases, sentence, "Power", design["power"], {"Power": power})


def _compare(design: Design) -> Plan:
    name, first, second = METRICS[design.metric], design["expected"], design["other"]
    if not (gap := abs(first - second)):
        raise CutlineError(
            phrase(f"No study can tell apart two models with the same {name}. Type the gap that would matter.")
        )
    cause = "the difference is too small, or the class too rare"
    if design.metric == "roc_auc":
        power = areas.paired_power(design)
        cases = smallest(lambda n: power(n) >= design["power"], cause)
        test = "DeLong's test for paired curves"
        assumed = f"a correlation of {design.text('correlation')} within each class, and {_scores(design)}"
    else:
        apart, most = design["disagreement"], min(first + second, 2 - first - second)
        of_class = "positives" if design.metric == "sensitivity" else "negatives"
        if not (apart and gap - 1e-9 <= apart <= most + 1e-9):
            raise CutlineError(
                phrase(
                    f"Models with a {name} of {design.text('expected')} and {design.text('other')} must disagree on "
                    f"{level(gap)} to {level(most)} of the {of_class}, not {design.text('disagreement')}."
                )
            )
        # McNemar's is the exact test that, where the two disagree, one is right more than half of the time.
        share = design.share * apart
        power = shares.power_above(min((1 + gap / apart) / 2, 1), 0.5, share, design.method.confidence, is_exact=True)
        cases = smallest_lasting(lambda n: power(n) >= design["power"], cause, share, tooth=2)
        test = "the exact McNemar test"
        assumed = f"that they disagree on {design.text('disagreement')} of the {of_class}"
    sentence = (
        f"{_study(design, cases)}, with both models applied to each case, has at least {design.text('power')} power to "
        f"tell {'an' if design.metric == 'roc_auc' else 'a'} {name} of {design.text('expected')} from one of "
        f"{design.text('other')}, by {test} at the two-sided {level(1 - design.method.confidence)} level, "
        f"assuming {assumed}."
    )
    return Plan(design, cases, sentence, "Power", design["power"], {"Power": power})


def _validate(design: Design) -> Plan:
    if design["expected"] <= 0.5:
        raise CutlineError("Risks with an AUC of 0.5 or less have no calibration slope to validate.")

    def size(one: Criterion, width: Callable[[int], float]) -> int:
        return smallest(lambda n: width(n) <= one.wanted, f"the width for {one.name} is too narrow for these figures")

    def over_wanted(one: Criterion) -> Callable[[int], float]:
        return lambda n: one.width(n) / one.wanted

    criteria = criteria_of(design)
    sizes, parts = {one.name: size(one, one.width) for one in criteria}, []
    for one in criteria:
        published = size(one, one.published)
        aside = f" ({published:,} by the published formula)" if published != sizes[one.name] else ""
        parts.append(f"{one.name} {sizes[one.name]:,}{aside}")
    cases = max(sizes.values())
    widths = listed([f"{exact(one.wanted)} for {one.name}" for one in criteria], quote=False)
    at = f" at a risk threshold of {design.text('risk_threshold')}" if "risk_threshold" in design.figures else ""
    sentence = (
        f"{_study(design, cases)} meets the criteria of Riley et al. (2021) for validating a risk model: "
        f"{level(design.method.confidence)} intervals with expected widths of at most {widths}{at}. "
        f"This assumes an AUC of {design.text('expected')}, and calibrated risks whose logits are normal within "
        "each class."
    )
    curves = {one.name: over_wanted(one) for one in criteria}
    details = (f"Cases for each criterion: {'; '.join(parts)}.",)
    return Plan(design, cases, sentence, "Width, as a share of that wanted", 1, curves, details, sizes)
