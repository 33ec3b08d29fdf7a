"""What each column probably is, judged from its name and first rows. The user confirms every proposal."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from cutline.progress import Progress
from cutline.reading import limits
from cutline.reading.cells import is_missing, looks_numeric
from cutline.reading.element_proposals import for_the_positive
from cutline.reading.files import Files
from cutline.reading.labels import NEGATIVE_WORDS, POSITIVE_WORDS, label_keys, matching, natural_order
from cutline.reading.numbers import MARK_AFTER, MARK_BEFORE
from cutline.setup.columns import ModelColumn
from cutline.statistics.tally import Array
from cutline.text import label_key

MOST_PROPOSED = 200  # columns among which a model for several classes is looked for


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def is_cycle_number(header: str) -> bool:
    """In a PCR, the less there is to find, the higher this is. "CT score" is a scan's."""
    words = words_in(header)
    return bool(words & {"ct", "cq"}) and not words & (MODEL | {"scan", "hu", "volume", "size", "diameter"})


@lru_cache(4096)
def words_in(header: str) -> frozenset[str]:
    return frozenset(word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", header))


def names_a_weight(header: str) -> bool:
    """As `sample_weight` does. A plain `weight` is more often a body's."""
    kinds = "samp(le|ling)?|survey|svy|design|case|obs|row|instance|analysis|post_?strat|ipt?w?|ipcw?|p|pers?|final|fnl"
    pattern = (
        rf"({kinds})_?(weight|wt|wgt|wght)s?|(weight|wt|wgt)_(sampling|survey|design)|ip[tc]?w|wt(mec|int)(\dyr|prp)"
    )
    return bool(re.fullmatch(pattern, re.sub(r"[\W_]+", "_", header.lower()).strip("_")))


def names_a_prediction(header: str) -> bool:
    return not words_in(header).isdisjoint({"score", "model", "pred", "predicted", "prob", "probability", "risk", "p"})


def names_an_amount(header: str) -> bool:
    return not words_in(header).isdisjoint({"amount", "amt", "amnt"}) and not names_a_prediction(header)


def names_a_time(header: str) -> bool:
    """As a time of follow-up might be named."""
    words = words_in(header)
    is_glued = re.fullmatch(r"(?i)(fu|surv|os|[dpre]fs|obs|event|[dfrst])(time|days|months|years|yrs)", header)
    return bool(words & TIME or is_glued) and not words & (MODEL | NOT_FOLLOW_UP)


TIME = _words("time days weeks months years yrs duration followup follow fu tte survival os pfs dfs rfs aval zeit")
NOT_FOLLOW_UP = _words(
    "age old birth born stamp clock hour ago education school experience employed smoking smoked pack "
    "stay los reaction response gestation gestational symptom symptoms per"
)
OUTCOME = _words("outcome out truth true label target y gt actual observed obs gold reference diagnosis dx event")
TRUE = _words("truth true gt actual observed gold")
MAYBE_OUTCOME = _words(
    "class status result response disease death died dead mortality cancer malignant fraud sepsis case histology "
    "biopsy cnsr censored"
)
PREDICTION = _words("pred predicted prediction predictions yhat hat flag flagged")
MODEL = PREDICTION | _words("score scores prob proba probability p risk model logit margin confidence")
ID = _words("id ids uid uuid guid mrn pid usubjid subjid accession key")
NUMBERING = _words("no nr num number idx row rownames unnamed seq code")
WHO = _words("patient subject participant person record sample case study index obs name")
NOT_A_MODEL = _words(
    "age alter edad yrs year years month day days date time timestamp dob born birth sex gender male female "
    "height weight bmi fold split seed zip postcode phone site centre center hospital ward visit batch group cohort "
    "arm latitude longitude smoker smoking diabetes hypertension"
)
COUNT = _words("count counts n freq frequency people cases patients")
ILL = POSITIVE_WORDS | _words(
    "pos + y t malignant m poor bad sick ill disease diseased dead died death case cancer fraud "
    "abnormal event present high"
)
WELL = NEGATIVE_WORDS | _words("neg - n f benign b good well healthy alive survived control normal absent none low")
GRADES = [
    *("none", "negative", "absent", "normal", "very low", "trace", "minimal", "low", "mild", "weak", "+", "borderline"),
    *("equivocal", "intermediate", "medium", "moderate", "++", "high", "severe", "strong", "+++", "very high"),
    *("positive", "critical"),
]
QUALITIES = ["very poor", "bad", "poor", "fair", "moderate", "sufficient", "good", "very good", "high", "excellent"]
MEASURED = OUTCOME | _words("measured measurement meas lab gemessen gemeten medido")
MODELLED = PREDICTION | _words("model modell modelo modelled modeled sim simulated forecast estimated")
_MARKS = re.compile(rf"^\s*{MARK_BEFORE}|{MARK_AFTER}\s*$")


@dataclass(frozen=True, eq=False)
class Profile:
    name: str
    header: str  # as its own file has it
    cells: list[str]

    @cached_property
    def words(self) -> frozenset[str]:
        return words_in(self.header)

    @cached_property
    def present(self) -> list[str]:
        missing = set(filter(is_missing, set(self.cells)))
        return [cell for cell in self.cells if cell not in missing]

    @cached_property
    def labels(self) -> Counter[str]:
        """Cases by label key; empty for a column with too many different values to hold classes."""
        spellings, labels = Counter(self.present), Counter[str]()
        if len(spellings) <= 2 * limits.CLASSES:
            for spelling, key in label_keys(list(spellings)).items():
                labels[key] += spellings[spelling]
        return labels

    @cached_property
    def is_numeric(self) -> bool:
        """Most cells are numbers, or most different ones are: half of a lab's results may read "ND"."""
        some = [_unmarked(cell) for cell in self.present[:200]]
        numbers, distinct = list(filter(looks_numeric, some)), set(some)
        return len(numbers) > 0.6 * len(some) or len(set(numbers)) > max(0.6 * len(distinct), 4)

    @cached_property
    def values(self) -> Array:
        """Roughly read: good enough to see a range or a complement."""
        return np.array([_rough_number(cell) for cell in self.cells[:200]])

    @property
    def is_fraction(self) -> bool:
        outside = (self.values < 0) | (self.values > 1)  # only whole ones, and few: they may be codes such as 999
        return bool(outside.mean() < 0.2 and not (self.values[outside] % 1).any() and (self.values % 1 > 0).any())

    @property
    def is_whole(self) -> bool:
        return not (self.values % 1 > 0).any()

    @property
    def is_named_like_an_id(self) -> bool:
        glued = re.fullmatch(r"(?i)(patient|subject|case|record|sample|study|pat|row)(id|no|nr)", self.header)
        is_of_cases = self.words <= WHO | NUMBERING and self.words & WHO
        return bool(self.words & ID or glued or is_of_cases or self.header == ".row")

    @property
    def is_named_as_predicted(self) -> bool:
        return bool(self.words & PREDICTION - {"flag", "flagged"} and not self.words & TRUE)

    def is_cut_from(self, scores: "Profile") -> bool:
        """Whether it has two labels, and a threshold on these scores gives them."""
        if len(self.labels) != 2 or len(scores.cells) != len(self.cells):
            return False
        keys = np.array(list(map(matching(self.labels), self.cells[: len(scores.values)])))
        first, second = (scores.values[(keys == key) & ~np.isnan(scores.values)] for key in self.labels)
        return bool(len(first) and len(second) and (first.max() <= second.min() or second.max() <= first.min()))

    @property
    def is_numbering(self) -> bool:
        """An ID or a row number, by its name or its values."""
        if not self.is_whole:
            return False
        values = self.values[~np.isnan(self.values)]
        steps, distinct = np.diff(values), len(set(values)) == len(values)
        in_sequence = len(values) >= 5 and bool((steps == 1).all() or (len(values) >= 20 and (steps > 0).all()))
        shuffled = len(values) >= 30 and distinct and (np.ptp(values) < len(self.cells) or values.min() >= 10_000)
        padded = any(re.match(r"\s*0\d", cell) for cell in self.present[:100])
        named = self.is_named_like_an_id or self.words & NUMBERING or re.fullmatch(r"Column \d+|#", self.header)
        return bool(
            padded
            or (named and (distinct or self.words & ID))
            or ((in_sequence or shuffled) and not self.words & MODEL)
        )


def _unmarked(cell: str) -> str:
    return _MARKS.sub("", cell)


def _rough_number(cell: str) -> float:
    cell = _unmarked(cell)
    try:
        value = float(cell.strip("<>=≤≥% ").replace(",", ".").replace("−", "-")) / (100 if "%" in cell else 1)
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan


Profiles = Mapping[str, Profile]


def profile_of(files: Files, name: str) -> Profile:
    return Profile(name, files.columns[name][1], files.preview(name))


def profile(progress: Progress, files: Files) -> Profiles:
    profiles = {}
    for done, name in enumerate(files.columns):
        progress(done / len(files.columns))
        profiles[name] = column = profile_of(files, name)
        _ = column.labels, column.is_numeric and column.values
    return profiles


def _points(words: Set[str], *awards: tuple[Set[str], int]) -> int:
    """The sum of the awards whose vocabulary has one of these words."""
    return sum(points for vocabulary, points in awards if words & vocabulary)


def binary_merits(profiles: Profiles) -> dict[str, float]:
    """How likely each column with few labels is to be a yes-or-no outcome."""

    def merit(column: Profile) -> float:
        keys, words = set(column.labels), column.words
        by_name = _points(words, (OUTCOME, 4), (MAYBE_OUTCOME, 2))
        against = _points(words, (MODEL, 7), (NOT_A_MODEL, 4))
        by_labels = _points(keys, (ILL, 1), (WELL, 1)) + (0 if column.is_numeric else 0.5)
        return by_name - against + by_labels + (3 + _association(column, measures) if len(keys) == 2 else 0)

    measures = [column for column in profiles.values() if column.is_numeric and len(column.labels) != 2]
    measures = [column for column in measures if not column.words & NOT_A_MODEL and not column.is_numbering][:20]
    candidates = [column for column in profiles.values() if 1 <= len(column.labels) <= 6 and not column.is_fraction]
    return {column.name: merit(column) for column in candidates if not _is_a_prediction(column, measures)}


def _is_a_prediction(column: Profile, measures: list[Profile]) -> bool:
    """By its name, or because it is just a probability cut in two. As the truth, it would make that model perfect."""
    if column.is_named_as_predicted:
        return True
    probabilities = (measure for measure in measures if measure.is_fraction and len(measure.present) >= 30)
    return not column.words & (TRUE | {"outcome", "y", "target"}) and any(map(column.is_cut_from, probabilities))


def _association(column: Profile, measures: list[Profile]) -> float:
    """From 0 to 1: how well the best of these measurements tells the column's two labels apart."""
    is_first, best = np.array([cell == column.present[0] for cell in column.cells[:200]]), 0.0
    for measure in (measure for measure in measures if len(measure.values) == len(is_first)):
        signs = np.sign(np.nan_to_num(measure.values[is_first, None] - measure.values[~is_first]))
        best = max(best, abs(float(signs.mean())) if signs.size else 0.0)
    return best


def propose_positive(totals: Mapping[str, int]) -> str:
    """A label that sounds like the condition; failing that, the rarer of the two commonest."""

    def merit(label: str) -> tuple[int, int, int]:
        key = label_key(label)
        denies = key in WELL or bool(re.match(r"(no|non|not)\b", key))
        is_common = label in sorted(totals, key=totals.__getitem__)[-2:]
        coded_one_and_two = set(map(label_key, totals)) == {"1", "2"}
        affirms = key in ILL and not coded_one_and_two
        return int(affirms) - int(denies), is_common, -totals[label]

    return max(totals, key=merit)


def propose_negatives(totals: Mapping[str, int], positive: str) -> tuple[str, ...]:
    others = [label for label in totals if label != positive]
    commonest = sorted(others, key=totals.__getitem__)[-1:]
    return tuple([label for label in others if label_key(label) in WELL] or commonest)


def propose_id(profiles: Profiles) -> str | None:
    """A column named like an ID; one with few values, such as a site's or a fold's, is not a case's."""
    named = [c for c in profiles.values() if c.is_named_like_an_id and c.is_whole]
    named = [c for c in named if not c.words & NOT_A_MODEL] or [c for c in named if len(set(c.cells)) == len(c.cells)]
    varied = [column for column in named if len(set(column.present)) > min(20, len(column.present) / 4 + 2)]
    return max(varied, key=lambda column: bool(column.words & {"patient", "subject"})).name if varied else None


def propose_count(profiles: Profiles, truth: str | None, surely: bool = False) -> str | None:
    """Only for a table that is already counted: no two rows agree in all their other columns.

    Measurements make rows differ by themselves. The sure sign is that the same values come with each outcome.
    """
    for column in profiles.values():
        others = [other for other in profiles.values() if other is not column]
        is_named = label_key(column.header) in COUNT and column.name != truth
        if not (is_named and column.is_numeric and column.is_whole and not column.is_numbering):
            continue
        if not 2 <= len(others) <= 10 or any(other.is_named_like_an_id for other in others):
            continue
        rows = list(zip(*(other.cells for other in others), strict=False))
        if len(set(rows)) < len(rows):
            continue
        rest = [other for other in others if other.name != truth]
        come_in_pairs = len(set(zip(*(other.cells for other in rest), strict=False))) <= 0.8 * len(rows)
        is_plain = label_key(column.header) in ("n", "count", "counts") and (
            len(rest) == 1 or all(other.words & MODEL or other.is_fraction or len(other.labels) == 2 for other in rest)
        )
        if come_in_pairs or (is_plain and not surely):
            return column.name
    return None


def propose_models(profiles: Profiles, truth: str, positive: str, taken: set[str | None]) -> tuple[ModelColumn, ...]:
    others = [column for name, column in profiles.items() if name != truth and name not in taken]
    scores = [
        column
        for column in others
        if column.is_numeric
        and (len(column.labels) not in (1, 2) or column.is_fraction)
        and (not column.words & NOT_A_MODEL or (column.is_fraction and len(column.words) > 1))
        and not (names_a_time(column.header) and not column.is_fraction)
        and not column.is_numbering
        and label_key(column.header) not in COUNT
    ]
    scores = for_the_positive(scores, profiles[truth], positive)
    likely = [column for column in scores if column.words & MODEL or column.is_fraction]
    chosen = _without_complements((likely or scores)[: 2 * limits.MODELS + 1], profiles[truth], positive)
    if chosen:
        return tuple(ModelColumn(column.name, lower_is_positive=is_cycle_number(column.header)) for column in chosen)
    labelled = [column for column in others if holds_labels(column, profiles[truth]) and not column.words & NOT_A_MODEL]
    labelled = [column for column in labelled if column.words & MODEL] or labelled
    return tuple(ModelColumn(column.name, predicts_labels=True) for column in labelled)


def holds_labels(column: Profile, truth: Profile) -> bool:
    """Whether the column uses the outcome's labels (but for one, such as "unclear"), or a pair like yes and no."""
    keys = set(column.labels)
    strangers = keys - set(truth.labels)
    if not keys or (column.is_numeric and len(keys) > 2):
        return False
    return keys <= POSITIVE_WORDS | NEGATIVE_WORDS or not strangers or (len(strangers) == 1 and len(keys) > 2)


def _without_complements(columns: list[Profile], truth: Profile, positive: str) -> list[Profile]:
    """Of two columns that add up to 1 or 100, keep the one for the positive class."""
    key = label_key(positive)
    is_positive = np.array([label_key(cell) == key for cell in truth.cells[:200]])

    def start(column: Profile) -> Array:
        return np.append(column.values[:4], [np.nan] * 4)[:4]

    def merit(column: Profile) -> tuple[bool, float]:
        ending = re.search(rf"(?<![\d.]){re.escape(key)}$", label_key(column.header))
        named = ending and not re.search(rf"(no|non|not|be|in|ab)[ _-]?{re.escape(key)}$", label_key(column.header))
        values = np.nan_to_num(column.values - np.nanmean(column.values))
        return bool(named), float(values[is_positive].sum()) if len(values) == len(is_positive) else 0.0

    kept: list[Profile] = []
    starts = np.empty((len(columns), 4))  # of those kept; they rule out nearly every pair at once
    for column in columns:
        sums = starts[: len(kept)] + start(column)
        for at in np.flatnonzero(~((np.abs(sums - 1) > 0.012) & (np.abs(sums - 100) > 1.2)).any(axis=1)):
            other = kept[at]
            total = column.values + other.values if len(column.values) == len(other.values) else np.array([])
            total = total[~np.isnan(total)]
            if len(total) > 1 and any((np.abs(total / whole - 1) <= 0.011).all() for whole in (1, 100)):
                kept[at] = max(other, column, key=merit)
                starts[at] = start(kept[at])
                break
        else:
            starts[len(kept)] = start(column)
            kept.append(column)
    return kept


def propose_grades(labels: list[str]) -> list[str]:
    """In the order of a scale that has them all; failing that, in natural order."""
    keys = {label: label_key(label) for label in labels}
    scale = next((scale for scale in (GRADES, QUALITIES) if set(keys.values()) <= set(scale)), None)
    return sorted(labels, key=(lambda label: scale.index(keys[label])) if scale else natural_order)


def possible_outcomes(profiles: Profiles) -> dict[Profile, float]:
    """The columns that are not named as models, each with what its name says for it."""
    unsuspected = [
        c for c in profiles.values() if not c.words & (MODEL | MODELLED) and not c.is_numbering and c.present
    ]
    return {c: _points(c.words, (MEASURED, 4), (NOT_A_MODEL, -4)) for c in unsuspected[:60]}
