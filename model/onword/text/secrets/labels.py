"""Finds the labels that name a secret: "password", "PIN", "door code", "API key"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from onword.text.secrets.wording import word_set

Span = tuple[int, int]

# Nouns that name a secret only after one of these words.
_QUALIFIERS = {
    "key": word_set(
        "api access secret private license licence auth client wpa wep wifi wi-fi wlan network wireless security "
        "recovery product activation encryption master shared"
    ),
    "token": word_set("api access secret auth bearer refresh client"),
    "secret": word_set("api client app shared totp otp fa webhook"),
    "code": word_set(
        "door gate alarm entry entrance garage safe lock unlock padlock lockbox keypad building access security "
        "pin puk recovery backup secret wifi wi-fi"
    ),
    "phrase": word_set("seed recovery mnemonic secret backup wallet"),
    "words": word_set("seed recovery mnemonic secret backup wallet"),
    "seed": word_set("wallet recovery backup mnemonic bitcoin crypto totp"),
    "combination": word_set("safe lock padlock locker"),
    "pass": word_set("user username login wifi wi-fi admin root db"),
}
_NEVER_ALONE = word_set("code phrase words combination")
_COMMON_IN_PROSE = word_set("key token secret pass seed pin credential creds login bearer mnemonic")
_NOUN = re.compile(
    r"(?:p(?:ass(?:[ -]?(?:word|phrase|code)|wd|wort|w|)|wd?|/w|word|swd?|in(?:code)?|sk|uk|hrase)|key|token"
    r"|se(?:cret|ed)|c(?:ode|red(?:ential|s)|v[vc]|ombination)|words|login|bearer|mnemonic)(?P<plural>s)?(?![a-z])"
)
# A piece of every noun, by its rarer letters. It is found several times faster.
_HINT = re.compile(r"p(?:ass|[/s]?w|in(?!g)|sk|uk|hrase)|ke[yn]|c(?:ode|re[td]|v|ombinat)|seed|words|login|bearer|mnem")
_WORD_BEFORE = re.compile(r"(wi-fi|[a-z]++)\d?(?: ?[/&] ?|[ _\n-]?)\Z")


class Label(NamedTuple):
    start: int
    end: int
    noun: str
    sure: bool  # False for a word with other meanings, such as "key"
    several: bool  # whether it may stand over many values


def find_labels(text: str) -> Iterator[Label]:
    lower = text.replace("İ", "I").lower()  # the one letter whose lower case is longer
    if not (hint := _HINT.search(lower)):
        return
    for match in _NOUN.finditer(lower, max(hint.start() - 2, 0)):
        start, end = match.span()
        noun = match[0][:-1] if match["plural"] else match[0]
        before = text[start - 1 : start]
        qualifier = _WORD_BEFORE.search(lower, max(start - 16, 0), start) if noun in _QUALIFIERS else None
        if qualifier and qualifier[1] in _QUALIFIERS[noun]:
            start, sure = qualifier.start(), True
        elif noun in _NEVER_ALONE:
            continue
        elif before.isalpha() and not (before.islower() and text[start].isupper()) and not noun.startswith("passw"):
            continue  # "monkey", but not "dbKey" or "PGPASSWORD"
        else:
            sure = noun not in _COMMON_IN_PROSE or before == "_" or text.startswith("PIN", start)
        several = bool(match["plural"]) or noun in ("phrase", "words", "seed", "mnemonic", "creds")
        yield Label(start, end, noun, sure, several)


def line_around(text: str, at: int, reach: int = 200) -> Span:
    """The line that holds an offset, as far as `reach` each way, so that many labels on one line cost little."""
    low, high = max(at - reach, 0), min(at + reach, len(text))
    end = text.find("\n", at, high)
    return max(text.rfind("\n", low, at) + 1, low), high if end < 0 else end
