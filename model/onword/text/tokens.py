"""The one tokeniser, for training, learning and prediction. It reads masked text.

A token is a word, a punctuation mark or a placeholder. A capitalised word that opens a sentence
is prefixed with `OPENER`, since its capital says nothing: the vocabulary picks its usual form.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import regex

from onword.text import masks
from onword.text.secrets import looks_secret

# What kind of text follows; the first token of every document.
DOCUMENT, COMMIT, COMMENT = STARTS = ("<document>", "<commit>", "<comment>")
PARAGRAPH, HEADING, ITEM = BREAKS = ("<paragraph>", "<heading>", "<item>")
NUMBER, YEAR, CODE, LINK, UNSPACED = OPAQUE = ("<number>", "<year>", "<code>", "<link>", "<unspaced>")
ABBREVIATION_DOT = "<dot>"
PLACEHOLDERS = (*STARTS, *BREAKS, *OPAQUE, ABBREVIATION_DOT)

OPENER = "\x07"
HYPHEN, DASH = "-", "—"
SENTENCE_ENDS = frozenset(".!?")
MAX_WORD = 48
MAX_CHUNK = 256  # a longer run without spaces is data, not prose

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u3000-\u303f\u30fc\uff00-\uff65"
_LETTER = rf"[\p{{L}}--[{_UNSPACED}ʼ]]"
_INNER = rf"[[\p{{L}}\p{{M}}\p{{Nd}}\u200c\u200d\xad]--[{_UNSPACED}ʼ]]"
WORD = regex.compile(rf"{_LETTER}{_INNER}*+(?:(?:['’ʼ](?={_LETTER})|_++){_INNER}++)*+", regex.V1)
UNSPACED_RUN = regex.compile(rf"[{_UNSPACED}]+")
_ADDRESS = r"""[^\s\x01-\x06"“”<>]*(?<![.,;:!?)\]'’*])"""
_PIECE = regex.compile(
    rf"""
      (?P<link>\x02+ | (?:[a-zA-Z][\w+.-]{{1,15}}://|www\.|mailto:){_ADDRESS} | [\w.+-]++@\w{_ADDRESS}
        | (?<![\w)\x01])(?:~|\.\.?|[A-Z]:)?[/\\][\w.]{_ADDRESS} | [\w.-]++(?:\\|/[\w-]++(?:/|\.\w)){_ADDRESS})
    | (?P<initials>(?:{_LETTER}\.){{2,}}+(?!\w))
    | (?P<number>[$€£#v]?\d++(?:[.,:/]\d++)*+(?:(?!{_LETTER}{{5}}){_INNER})*+%?)
    | (?P<code>\x01+ | (?:\.(?<![\w.)"”]\.)|[@$%\#]|(?<![^(\["'“‘])--?)[a-zA-Z][\w.=-]*(?<![.-])
        | \w++(?:(?:\.|::|->|=)\w++)++(?:\(\))? | \w++\(\) | \$(?!\w))
    | (?P<word>{WORD.pattern})
    | (?P<unspaced>[{_UNSPACED}]+)
    | (?P<ellipsis>\.{{2,}}|…)
    | (?P<dash>[-‐‑–—―]+)
    | (?P<quote>["“”„«»]|``|'')
    | (?P<apostrophe>['‘’])
    | (?P<mark>[,.;:!?()&/+=%<>¿¡।،؟])
    """,
    regex.V1 | regex.X,
)
APOSTROPHE = re.compile(r"['’](?<=\w.)(?=\w)")
_BLANK_LINE = re.compile(r"(?:\r\n?+|\n)[ \t\x06]*+[\r\n]")
_BLOCK_MARK = re.compile(r"([\x03-\x05])\1*")
# A citation set close after a sentence's end, as in "shown.[1]", "shown.\cite{a}" or "shown.<sup>1</sup>".
_END_NOTE = re.compile(r"""([.!?]["”]?)(?:\x06*+(?:\[\d[\d, –-]*+\]|\x01++)|\x06++\d++\x06)++(?![^\s\x03-\x06])""")
_SAME_SPELLING = str.maketrans({"’": "'", "ʼ": "'", "\xad": None})
_BREAK_OF = {masks.BREAK: PARAGRAPH, masks.HEADING: HEADING, masks.ITEM: ITEM}
_SEEN_THROUGH = frozenset("“”‘’()¿¡")  # a sentence's start or end reaches across these
_NAMED = {"link": LINK, "code": CODE, "unspaced": UNSPACED, "ellipsis": "…"}


def is_word(token: str) -> bool:
    return token[0].isalpha() and token[-1] != "."


def normal_form(word: str) -> str:
    """One spelling for both kinds of apostrophe and both Unicode forms of an accent."""
    return word if word.isascii() else unicodedata.normalize("NFC", word.translate(_SAME_SPELLING))


def tokenize(masked: str, abbreviations: frozenset[str] = frozenset()) -> list[str]:
    """The tokens of masked text that begins a paragraph. A break is a token only if something follows it."""
    tokens: list[str] = []
    pending: str | None = PARAGRAPH
    opening = True
    masked = _END_NOTE.sub(r"\1", masked)
    spaced = _BLOCK_MARK.sub(r" \1 ", _BLANK_LINE.sub(masks.BREAK, masked)).replace(masks.GAP, " ")
    for chunk in spaced.split():
        if chunk in _BREAK_OF:
            pending, opening = _BREAK_OF[chunk], True
            continue
        if len(chunk) <= MAX_CHUNK:
            pieces, opening = _chunk_tokens(chunk, opening, abbreviations)
        else:
            pieces, opening = _long_chunk_tokens(chunk, abbreviations), False
        if pending and pieces:
            tokens.append(pending)
            pending = None
        tokens += pieces
    return tokens


def _long_chunk_tokens(chunk: str, abbreviations: frozenset[str]) -> tuple[str, ...]:
    """Chinese and Japanese have long runs without spaces, with Latin words inside."""
    tokens: list[str] = []
    for part in UNSPACED_RUN.split(chunk):
        tokens += _chunk_tokens(part, False, abbreviations)[0] if len(part) <= MAX_CHUNK else (CODE,)
        tokens.append(UNSPACED)
    return tuple(tokens[:-1])


@lru_cache(maxsize=1 << 15)
def _chunk_tokens(chunk: str, opening: bool, abbreviations: frozenset[str]) -> tuple[tuple[str, ...], bool]:
    """The tokens of a run without spaces, and whether a sentence opens after it."""
    tokens: list[str] = []
    for token in _pieces(chunk, abbreviations):
        if opening and token[0].isupper() and token[1:] == token[1:].lower() and is_word(token):
            tokens.append(OPENER + token)
        else:
            tokens.append(token)
        if token not in _SEEN_THROUGH:
            opening = token in SENTENCE_ENDS
    return tuple(tokens), opening


def _pieces(chunk: str, abbreviations: frozenset[str]) -> list[str]:
    if chunk.isascii() and chunk.isalpha() and len(chunk) < 16:
        return [CODE if chunk[1:].islower() and looks_secret(chunk) else chunk]
    pieces: list[str] = []
    for match in _PIECE.finditer(chunk):
        kind, text = match.lastgroup, match[0]
        if kind == "word":
            text = normal_form(text) if len(text) <= MAX_WORD else CODE
        elif kind in _NAMED:
            text = _NAMED[kind]
        elif kind == "number":
            text = YEAR if len(text) == 4 and text.isdigit() and "1500" <= text < "2100" else NUMBER
        elif kind == "dash":
            text = HYPHEN if text in "-‐‑" and pieces else DASH
        elif kind in ("quote", "apostrophe"):
            opens = (not pieces or pieces[-1] in "(“‘—") and match.end() < len(chunk) and text not in "”’"
            text = ("“”" if kind == "quote" else "‘’")[not opens]
        elif text == "." and pieces and (pieces[-1] in abbreviations or _is_initial(pieces[-1])):
            text = ABBREVIATION_DOT
        pieces.append(text)
    return [CODE] if LINK not in pieces and looks_secret(chunk) else pieces


def word_at(chunk: str, at: int) -> tuple[int, int] | None:
    """The span of the word that holds the probe at this offset of a run without spaces; None in a path and so on."""
    match = next((match for match in _PIECE.finditer(chunk) if match.end() > at), None)
    if (
        match is None
        or match.lastgroup != "word"
        or len(match[0]) > MAX_WORD
        or looks_secret(chunk[:at] + chunk[at + 1 :])
    ):
        return None
    return None if "/" in chunk[: match.start()] else match.span()


def opens_sentence(before: Sequence[str]) -> bool:
    """Whether a word after these tokens is the first of a sentence."""
    last = next((token for token in reversed(before) if token not in _SEEN_THROUGH), PARAGRAPH)
    return last in SENTENCE_ENDS or last in BREAKS


def may_run_on(before: Sequence[str]) -> bool:
    """After a quoted or bracketed question or cry, the sentence more often goes on: “Why?” she asked."""
    return len(before) > 1 and before[-2] in ("?", "!") and before[-1] in ("”", "’", ")")


def _is_initial(word: str) -> bool:
    return len(word) == 1 and word.isupper() and word != "I"
