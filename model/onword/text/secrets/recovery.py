"""Finds recovery phrases that have no label: twelve or more plain words that make no sentence."""

import re
import string

from onword.text.secrets import wording
from onword.text.secrets.labels import Span

_LENGTHS = (12, 15, 18, 21, 24)
_SPARE_WORDS = 4  # of a sentence, which may run into the phrase

_WORD = rf"(?!(?:{'|'.join(sorted(wording.COMMONEST))})\b)[a-z]{{3,8}}+(?![\w'’-])"
_BETWEEN = r"[ \t\x06]*+\n?[ \t\x04\x06]*+(?:\d\d?[.):]? ++)?"
_RUN = re.compile(rf"(?<![\w'’-]){_WORD}(?:{_BETWEEN}{_WORD}){{11,}}+")
_PLAIN_LINE = re.compile(rf"(?:[\s\d.):\x04\x06]|{_WORD})*+[a-z]{{0,2}}")
# Most text is dismissed by its shape, in which a small letter is "a" and numbering is left out.
_SHAPE = bytes.maketrans(f"{string.ascii_lowercase}\n\t\x04\x06".encode(), b"a" * 26 + b" " * 4)
_NUMBERING = b"0123456789.):"
_PLAIN_WORDS = re.compile(b" aaa" + b"a{0,5}+ ++aaa" * 10)


def recovery_phrases(text: str, original: str) -> list[Span]:
    """`original` is the text before masking, which shows whether a list is numbered."""
    if len(text) < 47:
        return []
    # "the" and "and" are as long as a phrase's words, and would let much prose through.
    shape = text.encode("ascii", "replace").replace(b" the ", b" THE ").translate(_SHAPE, _NUMBERING)
    if not _PLAIN_WORDS.search(shape):
        return []
    return [run.span() for run in _RUN.finditer(text) if _is_phrase(run[0], original[run.start() : run.end()])]


def _is_phrase(run: str, original: str) -> bool:
    words = re.findall("[a-z]+", run)
    if len(set(words)) * 4 < len(words) * 3 or sum(map(wording.is_function_word, words)) * 6 > len(words):
        return False
    lines = run.count("\n") + 1
    if lines == len(words):  # most such columns are lists of things
        return len(words) in _LENGTHS and ("\x04" not in run or any(map(str.isdigit, original)))
    return len(words) <= (_LENGTHS[-1] + _SPARE_WORDS) * lines


def start_of_plain_lines(text: str) -> int:
    """Where the last lines begin, if they hold nothing but words that could open a phrase."""
    start = len(text)
    for line in reversed(text.splitlines(keepends=True)):
        if not _PLAIN_LINE.fullmatch(line):
            break
        start -= len(line)
    return start
