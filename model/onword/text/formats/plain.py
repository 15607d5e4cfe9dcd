"""Plain text, mail and commit messages."""

import re

from onword.text.formats import common
from onword.text.formats.common import FILE_END, LINE_END, PARAGRAPH_END, any_of
from onword.text.formats.scanner import SKIP, TOP, Grammar, Rule
from onword.text.masks import BREAK, CODE, HEADING

_QUOTES = r"(?:[ \t]*+> ?)++"
_HEADER = any_of(
    r"From To Cc Bcc Date Sent Sender Reply-To In-Reply-To References Message-ID Received Return-Path Delivered-To "
    r"MIME-Version User-Agent Attach Fcc (?:Content|X|List|DKIM|ARC|Authentication)-[\w-]++"
)
_FOLDED_LINES = r"(?:\n[ \t]++\S.*+)*+"

_RULES = [
    common.BACKTICK_FENCE,
    common.HASH_HEADING,
    common.RULED_LINE,
    common.LIST_ITEM,
    Rule(r"``[^`'\n]++``", CODE),
    Rule(r"``++", ""),  # ``an old-style quotation''
    Rule(r"`[^`\n]++(?<!\s)`", CODE),
    Rule(r"`(?<![^\W_]`)(?=\S)", CODE, rf"'\w{SKIP}|[`']|{PARAGRAPH_END}"),
]
_DIFF = Rule(r"\ndiff --(?:git|cc) ", BREAK, FILE_END)

TEXT = Grammar([*common.FRONT_MATTER, common.INDENTED_PROSE, *_RULES], margin=_QUOTES)
MAIL = Grammar(
    [
        Rule(rf"{TOP}From \S++ .*\d\d:\d\d.*+", BREAK),
        Rule(rf"\n\x06*+(?i:{_HEADER}):.*+{_FOLDED_LINES}", BREAK),
        Rule(r"\n\x06*+Subject:(?: *+(?i:re|fwd?):)*+", HEADING),
        _DIFF,
        common.INDENTED_PROSE,
        *_RULES,
    ],
    margin=_QUOTES,
)
COMMIT = Grammar(
    [
        Rule(r"\n(?:[#;] -++ >8 -|JJ: ignore-rest)", BREAK, FILE_END),
        _DIFF,
        Rule(r"\n(?:#|JJ:)", BREAK, LINE_END),
        common.INDENTED_CODE,
        *_RULES,
    ],
    margin=common.QUOTES,
)

_BY_OTHERS = rf"""(?mx)
      ^[ \t]*+(?:-{{2,}}+\ ?(?i:original\ message|forwarded\ (?:message|by))|Begin\ forwarded\ message:)(?s:.*)
    | (?<=\n)\*?From:.*+\n\*?(?:Sent|Date):.*+\n\*?(?:To|Subject):(?s:.*) (?# a reply above the unquoted original)
    | ^(?:On\ .{{1,200}}+\n)?.{{0,200}}\b(?:wrote|writes):[ \t]*+(?=\n\s*+>)
    | ^[ \t]*+[A-Z]{{0,3}}>.*+
    | ^(?i:{_HEADER}|Subject|[\w-]+-by):.*+{_FOLDED_LINES}
"""


def without_quoted_mail(text: str) -> str:
    """Overwrites quoted and forwarded mail, and headers, with spaces."""
    # A space for the CR of each CRLF keeps the offsets.
    lines = text.replace("\r\n", " \n").replace("\r", "\n")
    start = 1 if text.startswith("\ufeff") else 0
    headers = re.match(rf"(?:(?i:{_HEADER}|Subject):.*+{_FOLDED_LINES}\n)*+", lines[start:])
    body = start + (headers.end() if headers else 0)
    spans = [(0, body), *((body + m.start(), body + m.end()) for m in re.finditer(_BY_OTHERS, lines[body:]))]
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        pieces += text[done:start], re.sub(r"[^\r\n]", " ", text[start:end])
        done = end
    return "".join([*pieces, text[done:]])
