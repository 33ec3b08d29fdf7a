"""What a reader should know besides the numbers."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from cutline.vocabulary import Vocabulary, either


@dataclass(frozen=True)
class Note:
    text: str
    warns: bool = False  # the results may be wrong
    flip: str | None = None  # the model whose direction the note offers to reverse
    goal: str | None = None  # the key of a rule for choosing a threshold, which the note offers
    is_bias: bool = False  # it says which way the results are off, and so comes before them
    about_metric: str | None = None  # the key of one that a report must show, for the note to belong in it
    is_private: bool = False  # it names single rows, IDs or values, and so stays out of a report
    in_general: str = ""  # for a private note, the same without them

    @property
    def for_print(self) -> str:
        return self.in_general if self.is_private else self.text

    def reworded(self, change: Callable[[str], str]) -> "Note":
        def changed(text: str) -> str:
            return either(test=change(Vocabulary.TEST.of(text)), model=change(Vocabulary.MODEL.of(text)))

        return replace(self, text=changed(self.text), in_general=changed(self.in_general))

    def in_words(self, words: Vocabulary) -> "Note":
        return replace(self, text=words.of(self.text), in_general=words.of(self.in_general))

    def after(self, lead: str) -> "Note":
        return self.reworded(lambda text: text and f"{lead} {text}")


def warnings_first(notes: list[Note]) -> list[Note]:
    return sorted(notes, key=lambda note: not note.warns)
