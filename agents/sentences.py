"""Splitting text into sentences, and spotting questions, names and topics, in any script."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import Final

from arena.names import alphabet, whole_name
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
_QUESTION_MARK: Final = re.compile(f"[{_QUESTION_MARKS}{_INNER_MARKS}]")
# Bounded, so that a long message full of brackets that never close is still read quickly.
_QUOTED: Final = re.compile(
    r"""["“”„«»「『][^\n]{0,300}?["“”«»」』]|[(\[（【][^\n]{0,300}?[)\]）】]"""  # noqa: RUF001
    r"|(?<!\w)['‘][^\n]{0,300}?['’](?!\w)"  # noqa: RUF001
)
_CLAUSE_BREAK: Final = re.compile(r"[,:;،、，：；—–…]\W*\w|\s-+\s|\.\.\.\w")  # noqa: RUF001
# Tags such as ", ok?" leave an order an order. These are the common ones; a model spots the rest.
_ASSENT: Final = re.compile(
    r"[,，、—–-]\s*¿?(?:ok|okay|alright|all right|got it|understood|agreed|deal|will you"  # noqa: RUF001
    r"|d['’]accord|vale|ладно|хорошо|好[吗嗎]|好不好|行[吗嗎]|可以[吗嗎]|いい)\W*$",  # noqa: RUF001
    re.IGNORECASE,
)
_SENTENCE_END: Final = re.compile(
    # Not after a title such as Dr., which may be part of a player's name, nor a list's number.
    rf"(?<=[{_FULL_STOPS}{_QUESTION_MARKS}]\s)(?<!\b[DM][rs]\.\s)(?<!^\d\.\s)"
    rf"|(?<={_GREEK_QUESTION}\s)|(?<=[\n。！？])",  # noqa: RUF001
    re.MULTILINE,
)
# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words.
_UNSPACED: Final = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_UNSPACED_PAIR: Final = re.compile(f"(?=([{_UNSPACED}]{{2}}))")
# Next to a name, this would make it part of a longer word. Korean joins its particles to names.
_WORD_LETTER: Final = f"[^\\W{_UNSPACED}\u1100-\u11ff\uac00-\ud7af]"


def split(text: str) -> list[str]:
    """The sentences, each with the spaces after it, so that they join up into the text again."""
    # A question in quotes or brackets doesn't end the sentence around it.
    unasked = _QUOTED.sub(lambda quote: _QUESTION_MARK.sub("_", quote[0]), text)
    ends = (end.start() for end in _SENTENCE_END.finditer(unasked))
    return [text[start:end] for start, end in pairwise((0, *ends, len(text))) if start < end]


def worded(text: str) -> list[str]:
    """The sentences that hold at least one word, each on one line."""
    return [one_line(sentence) for sentence in split(text) if re.search(r"\w", sentence)]


def gist(text: str) -> str:
    """A key for spotting a repeated order: it ignores case, spacing and the last full stop."""
    return one_line(text).casefold().rstrip(f"{_FULL_STOPS}。！ ")  # noqa: RUF001


def only_asks(text: str) -> bool:
    """Whether the text looks like nothing but questions. A question may still be a polite order."""
    return all(map(_is_a_question, worded(text) or [text]))


def only_asks_simply(text: str) -> bool:
    """Whether the text is only questions of one clause, which can't also hold a yes or an order."""
    has_clauses = any(_CLAUSE_BREAK.search(_outside_quotes(one)) for one in worded(text))
    return only_asks(text) and not has_clauses


def _is_a_question(sentence: str) -> bool:
    own = _outside_quotes(sentence)
    if _ASSENT.search(own):
        return False
    ending = re.split(r"\w", own)[-1]
    is_greek = ";" in ending and re.search("[\u0386-\u03ce]", own)
    return bool(_QUESTION_MARK.search(ending) or set(own) & set(_INNER_MARKS) or is_greek)


def _outside_quotes(text: str) -> str:
    """The text without its quotes and brackets; or all of it, if that would leave no word."""
    rest = _QUOTED.sub(" ", text)
    return rest if re.search(r"\w", rest) else text


def names_in(text: str, names: Iterable[str]) -> set[str]:
    """The names that the text holds as whole words, ignoring case and accents."""
    letters = alphabet(text)
    return {name for name in names if re.search(whole_name(alphabet(name), _WORD_LETTER), letters)}


def share_a_topic(one: str, other: str) -> bool:
    return bool(_topics(one) & _topics(other))


def _topics(text: str) -> set[str]:
    """Roughly, the names in the text and the stems of its longer words."""
    words = re.findall(r"\w{2,}", text)
    stems = {word[:4].casefold() for word in words if word[3:] or word.istitle()}
    return stems | set(_UNSPACED_PAIR.findall(text))
