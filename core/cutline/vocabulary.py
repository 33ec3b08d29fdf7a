"""The two vocabularies: that of a diagnostic test, and that of a prediction model, in which all texts are written."""

import re
from enum import StrEnum
from functools import cache

_OF_A_TEST = {
    "model": "test",
    "models": "tests",
    "threshold": "cut-off",
    "thresholds": "cut-offs",
    "flagged": "positive",
    "not flagged": "negative",
    "unflagged": "negative",
    "case": "participant",
    "cases": "participants",
}
_TERM = re.compile(rf"(?<![\w{{-])({'|'.join(sorted(_OF_A_TEST, key=len, reverse=True))})(?![\w}}])", re.IGNORECASE)


class Vocabulary(StrEnum):
    TEST = "test"
    MODEL = "model"

    def __call__(self, own_text: str, /, **filled: object) -> str:
        """`own_text` is Cutline's alone. The user's text and numbers go in by `{name}`, and stay as they are."""
        text = _for_a_test(own_text) if self is Vocabulary.TEST else own_text
        return text.format(**filled) if filled else text

    def either(self, *, test: str, model: str) -> str:
        """Where the two differ by more than their terms."""
        return test if self is Vocabulary.TEST else model


@cache
def _for_a_test(text: str) -> str:
    def term(found: re.Match[str]) -> str:
        word = _OF_A_TEST[found[0].lower()]
        return word.capitalize() if found[0][0].isupper() else word

    return _TERM.sub(term, text)
