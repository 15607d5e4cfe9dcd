"""Finds the value that stands beside its label: in a field ("password: walrus") or in a sentence."""

import re

from onword.text.secrets import wording
from onword.text.secrets.labels import Label, Span, line_around

_SPACE = r"(?:[ \t\x06]++\n?|\n)[ \t\x06]*+"  # a sentence runs through one hard wrap
_CLOSE = r"""["'*_\]}\x06]{0,4}+"""
_WORD = r"[^\s\x03-\x06:=,;.!?]++(?:\.\w++)*+"
# "password for the router", "password (old)", "PIN number", "password 2"
OF_WHAT = (
    rf"{_CLOSE}(?: (?:number|hint|\#?\d\d?)\b)?(?: ?\([^()\n]{{1,40}}+\))?"
    rf"(?:{_SPACE}(?:for|of|to|on|at|in|I|we)(?:{_SPACE}{_WORD}){{1,5}}?)??{_CLOSE}"
)
_FIELD = re.compile(rf"{OF_WHAT}[ \t]{{0,40}}+(?P<sign>=>|->|→|:[=:]?|：|=(?!=)|(?<= )(?:--?|[–—])(?= ))[*_\x06 \t]*+")
_VERB = re.compile(
    rf"(?:{OF_WHAT}(?:['’]s|{_SPACE}(?:is|was|are|remains|becomes|(?:will|should)\ be|has\ been))|{_SPACE}(?P<to>to))"
    rf"(?:{_SPACE}(?:now|still|just|simply|currently|actually|always|also|(?:(?:re)?set|changed)\ to))*+:?{_SPACE}",
    re.I,
)
_NEXT = re.compile(rf"{_CLOSE} ++")
_REST = re.compile(r"[^\n\x03-\x05]*+")
_SENTENCE = re.compile(r"(?:[^\n\x03-\x05.!?]|[.!?](?! ))*+")
_QUOTED = re.compile(r"""["“][^"”\n\x05]*+["”]?|['‘][^'’\n\x05]*+['’]?""")
_CHUNK = re.compile(rf"(?:{_SPACE})?([^\s\x01-\x06]++)")
_PAIR = re.compile(r"[^\s/]++ ?/ ?\S")  # "admin / walrus"
_CLAUSE_START = re.compile(r"[.,;!?(] |[\x03-\x05]")
_CHANGE = re.compile(r"\b(?:chang|(?:re)?set|updat|switch|rotat)", re.I)
_GENERAL = re.compile(r"\b(?:an?|any|each|every|no|if|when|whether|unless|once|until) (?:\S++ ){0,2}\Z", re.I)
_INTRODUCED = re.compile(r"(?:\b(?:with|using|use|and)|,) (?:the )?\Z", re.I)
_VALUE_FIRST = re.compile(r"(?<!\S)(\S++) (?:is|was|as) (?:the|my|our|your|his|her|their) (?:[\w-]++ ){0,2}\Z")
_CLAUSE_END = re.compile(r"[.,;!)]|[ \t]*+(?:[\n\x05]|\Z)| (?:for|and)\b")
_MAX_WORDS = 24


def value_after(text: str, label: Label) -> Span | None:
    """The value of a field, or of a sentence such as "the password is walrus"."""
    clause = _CLAUSE_START.split(text[line_around(text, label.start, 80)[0] : label.start])[-1]
    verb = _VERB.match(text, label.end)
    field = _FIELD.match(text, label.end)
    if field and (not verb or field.end() <= verb.end() or verb["to"]):
        return _field_value(text, label, field, clause)
    if verb and (not verb["to"] or _CHANGE.search(clause)):
        general = _GENERAL.search(clause) or (label.several and label.noun not in ("phrase", "words", "seed"))
        return _spoken_value(text, verb.end(), (label.sure or label.noun == "pin") and not general, label)
    if (label.sure or label.noun == "bearer") and (gap := _NEXT.match(text, label.end)):
        return _adjacent_value(text, gap.end(), label, clause)
    return None


def value_before(text: str, label: Label) -> Span | None:
    """As in "walrus is the wifi password"."""
    if not label.sure or not _CLAUSE_END.match(text, label.end):
        return None
    found = _VALUE_FIRST.search(text, max(label.start - 100, 0), label.start)
    return found.span(1) if found and not wording.is_said_of_secrets(wording.bare(found[1])) else None


def _field_value(text: str, label: Label, field: re.Match[str], clause: str) -> Span | None:
    at = field.end()
    before = wording.words_of(clause)
    opens_line = len(before) <= 3 and not any(map(wording.is_function_word, before))
    dash = field["sign"] in ("-", "--", "–", "—")
    if label.sure and not dash:
        return _span(_REST if opens_line else _SENTENCE, text, at)
    rest = _span(_REST, text, at, 200)
    value = text[slice(*rest)]
    if opens_line and not wording.reads_as_prose(value):
        if label.sure or label.noun in ("pass", "pin") or len(wording.words_of(value)) >= 12:
            return rest
        if label.noun != "key" and len(value.split()) == 1 and not value.endswith("."):
            return rest
    if label.noun in ("login", "credential", "creds") and _PAIR.match(value):
        return rest
    return _spoken_value(text, at, False, label)


def _spoken_value(text: str, at: int, any_word: bool, label: Label) -> Span | None:
    """A quotation, or the words up to the next function word. Without `any_word` it must look unlike a word."""
    if quoted := _QUOTED.match(text, at):
        return quoted.span() if label.sure or wording.is_no_word(quoted[0]) else None
    run = _content_words(text, at, label)
    if not run:
        return None
    if not any_word:
        return run[0].span(1) if wording.is_no_word(run[0][1]) and (label.sure or len(run[0][1]) > 5) else None
    return None if _describes(text, run) else (at, run[-1].start(1) + len(run[-1][1].rstrip(".,;")))


def _content_words(text: str, at: int, label: Label) -> list[re.Match[str]]:
    run: list[re.Match[str]] = []
    while len(run) < _MAX_WORDS * 2 and (chunk := _CHUNK.match(text, at)):
        word = wording.bare(chunk[1])
        ends = word in wording.COMMONEST if label.several else wording.is_function_word(word)
        if ends or not word or (run and (chunk[1].startswith("(") or ("\n" in chunk[0] and not label.several))):
            break
        run.append(chunk)
        at = chunk.end()
        if chunk[1][-1] in (".;!?" if label.several else ".,;!?") and not word.isdigit():
            break
    return run


def _describes(text: str, run: list[re.Match[str]]) -> bool:
    """Whether these words say something about a secret: "required", "hashed with", "securely stored"."""
    first, *others = (wording.bare(chunk[1]) for chunk in run)
    unknown = sum(not wording.is_said_of_secrets(word) for word in others)
    participle = first.endswith("ed") and not first.endswith("eed") and first.isalpha()
    if wording.is_said_of_secrets(first):
        return unknown < (3 if participle else 2)  # but "correct horse battery"
    if first.endswith("ly") and others:
        return others[0].endswith("ed") or wording.is_said_of_secrets(others[0])
    following = _CHUNK.match(text, run[-1].end()) if run[-1][1][-1].isalpha() else None
    goes_on = following is not None and wording.bare(following[1]) not in ("and", "but", "now", "so")
    return participle and goes_on and unknown < 2


def _adjacent_value(text: str, at: int, label: Label, clause: str) -> Span | None:
    """With nothing between: "password Walrus7", "log in with password walrus", or "wifi password walrus" alone."""
    if (span := _spoken_value(text, at, False, label)) and len(text[slice(*span)]) > 3:
        return span
    run = _content_words(text, at, label)
    if label.several and len(run) >= _MAX_WORDS // 2:
        return at, run[-1].end()
    if not run or not label.sure or label.several or label.noun in ("key", "token", "secret", "code"):
        return None
    first = run[0]
    if not first[1][0].isalpha() or wording.is_said_of_secrets(wording.bare(first[1])):
        return None
    end = first.start(1) + len(first[1].rstrip(".,;"))
    line = text[line_around(text, label.start, 80)[0] : label.start]
    note = (
        "\x03" not in line and len(line.split()) <= 4 and not any(map(wording.is_function_word, line.lower().split()))
    )
    return (at, end) if (note or _INTRODUCED.search(clause or line)) and _CLAUSE_END.match(text, end) else None


def _span(pattern: re.Pattern[str], text: str, at: int, reach: int | None = None) -> Span:
    match = pattern.match(text, at, len(text) if reach is None else at + reach)
    return match.span() if match else (at, at)
