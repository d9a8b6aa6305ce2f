"""What can be told of a coach's or an agent's sentences with no model, in any script."""

import re
from typing import Final

from arena.text import one_line

_QUESTION_MARKS: Final = (
    "?\N{FULLWIDTH QUESTION MARK}\N{SMALL QUESTION MARK}"
    "\N{PRESENTATION FORM FOR VERTICAL QUESTION MARK}\N{ARABIC QUESTION MARK}"
    "\N{REVERSED QUESTION MARK}\N{GREEK QUESTION MARK}\N{ETHIOPIC QUESTION MARK}"
    "\N{LIMBU QUESTION MARK}\N{VAI QUESTION MARK}\N{BAMUM QUESTION MARK}\N{CHAKMA QUESTION MARK}"
    "\N{COPTIC OLD NUBIAN DIRECT QUESTION MARK}\N{COPTIC OLD NUBIAN INDIRECT QUESTION MARK}"
    "\N{DOUBLE QUESTION MARK}\N{QUESTION EXCLAMATION MARK}\N{EXCLAMATION QUESTION MARK}"
    "\N{INTERROBANG}\N{BLACK QUESTION MARK ORNAMENT}\N{WHITE QUESTION MARK ORNAMENT}"
)
# These open a question, or stand inside it.
_INNER_MARKS: Final = (
    "\N{INVERTED QUESTION MARK}\N{ADLAM INITIAL QUESTION MARK}\N{ARMENIAN QUESTION MARK}"
)
_FULL_STOPS: Final = (
    ".!\N{ARABIC FULL STOP}\N{ARMENIAN FULL STOP}\N{DEVANAGARI DANDA}\N{ETHIOPIC FULL STOP}"
)
# Greek keyboards type a semicolon for the question mark.
_GREEK_QUESTION: Final = "[\u0386-\u03ce];"
_QUESTION: Final = re.compile(f"[{_QUESTION_MARKS}{_INNER_MARKS}]|[\u0386-\u03ce][^;]*;\\W*$")
_SENTENCE_END: Final = re.compile(
    # Not after a title such as Dr., which may be part of a player's name, nor a list's number.
    rf"(?<=[{_FULL_STOPS}{_QUESTION_MARKS}]\s)(?<!\b[DM][rs]\.\s)(?<!^\d\.\s)"
    rf"|(?<={_GREEK_QUESTION}\s)|(?<=[\n。！？])",  # noqa: RUF001
    re.MULTILINE,
)
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED_PAIR: Final = re.compile(
    "(?=([\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]{2}))"
)


def split(text: str) -> list[str]:
    """Its sentences with the spaces after them, so that they join up into the text again."""
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


def worded(text: str) -> list[str]:
    """Those of its sentences that hold a word, each on one line."""
    return [one_line(sentence) for sentence in split(text) if re.search(r"\w", sentence)]


def only_asks(text: str) -> bool:
    """Whether it is nothing but questions."""
    return all(map(_QUESTION.search, worded(text) or [text]))


def share_a_topic(one: str, other: str) -> bool:
    return bool(_topics(one) & _topics(other))


def _topics(text: str) -> set[str]:
    """Roughly, its names and the stems of its longer words."""
    words = re.findall(r"\w{2,}", text)
    stems = {word[:4].casefold() for word in words if word[3:] or word.istitle()}
    return stems | set(_UNSPACED_PAIR.findall(text))
