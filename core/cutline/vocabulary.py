"""The two vocabularies: that of a diagnostic test, and that of a prediction model, in which all texts are written.

Near a study, `study.words("… {name} …", name=…)` gives a text. Far from one, `phrase(…)` makes it in both vocabularies,
and `study.words.of(…)` picks when it is shown. An f-string keeps only the model's, so fill phrases in by name.
"""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache

# The longest match is taken. "Positive" alone is the test's result, so the outcome is "affected".
_OF_A_TEST = {
    "model": "test",
    "models": "tests",
    "threshold": "cut-off",
    "thresholds": "cut-offs",
    ", new cases": ", new data",  # a metric's name has no room for more
    "case": "participant",
    "cases": "participants",
    "positive case": "affected participant",
    "a positive case": "an affected participant",
    "positive cases": "affected participants",
    "negative case": "unaffected participant",
    "a negative case": "an unaffected participant",
    "negative cases": "unaffected participants",
    "positive and negative cases": "affected and unaffected participants",
    "cases that are positive": "participants who are affected",
    "the cases there are of another kind": "the condition is milder there",
    "than a negative one": "than an unaffected one",
    "odds of being positive": "odds of being affected",
    "positives are among the flagged cases": "the condition is among positive results",
    "every negative is flagged": "every unaffected participant tests positive",
    "cases are positive": "participants are affected",
    "flag": "positive result",
    "flag a case when": "the result is positive when",
    "flag when": "positive when",
    "do not flag a case when": "the result is negative when",
    "does not flag": "is negative for",
    "flags": "is positive for",
    "flags a case when": "is positive when",
    "flags when": "is positive when",
    "wrongly flags": "is wrongly positive for",
    "of flags": "of positive results",
    "many flags": "many positive results",
    "the flags": "the positive results",
    "no flag": "a negative result",
    "the absence of a flag": "a negative result",
    "flagged": "positive",
    "not flagged": "negative",
    "unflagged": "negative",
    "is flagged": "tests positive",
    "are flagged": "test positive",
    "that are flagged": "who test positive",
    "that are not flagged": "who test negative",
    "was not flagged": "tested negative",
    "flagged cases": "positive results",
    "flagged cases that are positive": "positive results that are right",
    "cases not flagged that are negative": "negative results that are right",
    "shaded is flagged": "shaded is positive",
    "flagged a case": "was positive",
    "share flagged": "share testing positive",
    "share of the cases flagged": "share testing positive",
    "flagging everyone": "calling everyone positive",
    "flagging every case": "calling everyone positive",
    "flagging no one": "calling no one positive",
    "flag everyone or no one": "call everyone or no one positive",
    # The two strategies of a decision curve.
    "flag all": "treat all",
    "flag none": "treat none",
    "flagging all": "treating all",
    "flagging none": "treating none",
    # A statistical test must not be taken for the diagnostic one.
    "intervals and tests": "intervals and p-values",
    "no test": "no p-value",
    "interval or test": "interval or p-value",
    "corrected test": "corrected t test",
    "nothing is tested": "there are no p-values",
    "nothing to test": "nothing to compare",
    "plot and test": "plot and compare",
    "test data": "data",
}
_KEPT = "case-control", "logistic model", "logistic models", "risk model", "fitted model", "fitted models"
_OF_A_TEST |= {term: term for term in _KEPT}
_TERMS = "|".join(sorted(_OF_A_TEST, key=len, reverse=True))
_TERM = re.compile(rf"(?i)((?<![\w{{-])|(?=,))({_TERMS})(?![\w}}=])")  # not in {name}, --option or MODEL=X


class Phrase(str):
    """It reads as in a model's vocabulary, and carries the same in a test's."""

    for_a_test: str

    def __str__(self) -> str:
        return self


class Vocabulary(StrEnum):
    TEST = "test"
    MODEL = "model"

    def __call__(self, own_text: str, /, **filled: object) -> str:
        """`own_text` is Cutline's alone, or a phrase. The user's text goes in by `{name}`, and stays as it is."""
        if isinstance(own_text, Phrase):
            text = self.of(own_text)
        else:
            text = _for_a_test(own_text) if self is Vocabulary.TEST else own_text
        if not filled:
            return text
        return text.format(**{k: self.of(v) if isinstance(str(v), Phrase) else v for k, v in filled.items()})

    def of(self, text: object) -> str:
        """A phrase, or a reason that holds one, in this vocabulary. Any other text stays as it is."""
        if not isinstance(text := str(text), Phrase):
            return text
        return text.for_a_test if self is Vocabulary.TEST else str.__str__(text)

    def either(self, *, test: str, model: str) -> str:
        """Where the two differ by more than their terms."""
        return test if self is Vocabulary.TEST else model


def either(*, test: str, model: str) -> str:
    """A phrase whose two wordings are given."""
    if test == model:
        return model
    both = Phrase(model)
    both.for_a_test = test
    return both


def phrase(own_text: str, /, **filled: object) -> str:
    """Takes what a vocabulary takes, before it is known which."""
    return either(test=Vocabulary.TEST(own_text, **filled), model=Vocabulary.MODEL(own_text, **filled))


def joined(between: str, texts: Iterable[str]) -> str:
    """Like `str.join`, which would drop a phrase's other wording."""
    texts = list(texts)
    return either(
        test=between.join(map(Vocabulary.TEST.of, texts)), model=between.join(map(Vocabulary.MODEL.of, texts))
    )


@lru_cache(4096)
def _for_a_test(text: str) -> str:
    def term(found: re.Match[str]) -> str:
        word = _OF_A_TEST[found[0].lower()]
        return word.capitalize() if found[0][0].isupper() else word

    return _TERM.sub(term, text)
