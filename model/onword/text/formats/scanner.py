"""The scanner that every format shares: it runs a table of rules over one block, and can stop and resume anywhere.

It reads text whose lines end in LF. A rule for the start of a line begins with that LF, and the scanner puts
the end of the previous block in front of the text so that such rules see the first line too.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from onword.text.masks import BREAK, GAP, HEADING

MAX_REGIONS = 8  # regions nested deeper are masked whole
MAX_BRACKETS = 64  # brackets nested deeper are not counted
MAX_INDENT = 200

TOP = "\x00\n\n"  # stands before the first block, for rules that apply only there

# An alternative of a region's closing pattern may end in one of these. Without one it closes a level.
SKIP = "(?P<skip>)"  # an escape: the region goes on
NEST = "(?P<nest>)"  # an opening bracket: one more level to close
STOP = "(?P<stop>)"  # ends the region at any level, and is no part of it

_BLANK_LINE = re.compile(r"\n[ \t\x06]*\n")
_closer = lru_cache(maxsize=512)(re.compile)


@dataclass(frozen=True, eq=False)
class Rule:
    """Masks what `pattern` matches with `fill` ("" leaves it), and may open a region that runs on after it.

    Begin the pattern with a literal character: `re` then skips plain prose several times faster.
    """

    pattern: str
    fill: str
    # The pattern that closes the region, or a function of the Scan and the groups that returns it ("" for no region).
    until: str | Callable[..., str] = ""
    inner: Grammar | None = None  # reads the region's inside, which is otherwise masked with `fill`
    close: str | None = None  # the mask for the closing mark, if not `fill`
    keep: int = 0  # how many of the match's last characters stay as they are


class Region(NamedTuple):
    rule: Rule
    closer: str
    level: int
    inner: State


class State(NamedTuple):
    lead: str  # stands for the text before: the top, a blank line, a line's end or the middle of a line
    indent: int = 0  # the column at which the text of the current list item starts
    region: Region | None = None


@dataclass(slots=True)
class Scan:
    """What a rule's `until` function may look at. It may also set `indent`."""

    text: str
    indent: int
    end: int = 0

    def line(self) -> str:
        """The current line, as far as the end of the match."""
        return self.text[self.text.rfind("\n", 0, self.end) + 1 : self.end]


class Grammar:
    """Rules, of which the earliest match and then the first listed wins.

    `fill` masks the text between matches. `margin` matches the quote or comment markers that open a line:
    they become GAP before the rules run.
    """

    def __init__(self, rules: Iterable[Rule], fill: str = "", margin: str = "") -> None:
        self.rules, self.fill, self.margin = list(rules), fill, margin
        # Inside a region the first line has lost its marker to the rule that opened the region.
        self.opening = State("\n" + GAP if margin else " ")

    @cached_property
    def _compiled(self) -> tuple[re.Pattern[str], dict[int | None, tuple[Rule, slice]]]:
        """One pattern for all rules. An empty group ends each rule, to tell which one matched."""
        table: dict[int | None, tuple[Rule, slice]] = {}
        first = 0
        for rule in self.rules:
            last = first + _group_count(rule.pattern)
            table[last + 1] = rule, slice(first, last)
            first = last + 1
        return re.compile("|".join(f"{rule.pattern}()" for rule in self.rules), re.M), table

    @cached_property
    def _margin(self) -> re.Pattern[str]:
        return re.compile(rf"\n(?:{self.margin})")

    def mask(self, block: str, state: State, depth: int = 0) -> tuple[str, State]:
        lead, indent, region = state
        text = lead + block
        if self.margin:
            text = self._margin.sub(lambda match: overwrite(match[0], GAP), text)
        pattern, table = self._compiled
        scan = Scan(text, indent)
        pieces: list[str] = []
        headings: list[int] = []
        done = 0
        if region:
            inside, region = _mask_region(text, len(lead), 0, region, depth)
            if inside:
                pieces, done = [lead, inside], len(lead) + len(inside)
        while not region and (match := pattern.search(text, done)):
            rule, groups = table[match.lastindex]
            start, end = match.span()
            pieces.append(self._between(text[done:start]) if self.fill else text[done:start])
            if rule.keep:
                pieces += overwrite(text[start : end - rule.keep], rule.fill), text[end - rule.keep : end]
            else:
                pieces.append(overwrite(match[0], rule.fill))
            done = scan.end = end
            closer = rule.until if isinstance(rule.until, str) else rule.until(scan, *match.groups()[groups])
            if closer:
                opened = Region(rule, closer, 1, rule.inner.opening if rule.inner else self.opening)
                inside, region = _mask_region(text, end, end, opened, depth)
                pieces.append(inside)
                done += len(inside)
            elif rule.fill == HEADING:
                headings.append(end)
        pieces.append(self._between(text[done:]))
        masked = _end_headings("".join(pieces), headings)
        return masked[len(lead) :], State(_lead_after(text), min(scan.indent, MAX_INDENT), region)

    def _between(self, text: str) -> str:
        return text if not self.fill or text.isspace() else overwrite(text, self.fill)


def overwrite(text: str, fill: str) -> str:
    """`text` masked with `fill`, but for its line ends."""
    if not fill:
        return text
    if "\n" not in text:
        return fill * len(text)
    return "\n".join([fill * len(line) for line in text.split("\n")])


def _group_count(pattern: str) -> int:
    """Counts the capturing groups without the cost of compiling the pattern."""
    return re.findall(r"\\.|\[\^?(?:\\.|[^]\\])+\]|\(\?(?!P<)|(\()", pattern).count("(")


def _mask_region(text: str, start: int, search_from: int, region: Region, depth: int) -> tuple[str, Region | None]:
    """The masked text from `start` to the region's end, and the region if the text ends first."""
    rule, closer, level, inner = region
    inside_end = end = len(text)
    for match in _closer(closer, re.M).finditer(text, search_from):
        if match.lastgroup == "nest":
            level = min(level + 1, MAX_BRACKETS)
        elif match.lastgroup == "stop":
            level, inside_end, end = 0, match.start(), match.start()
        elif match.lastgroup != "skip" and not (level := level - 1):
            inside_end, end = match.span()
        if not level:
            break
    inside = text[start:inside_end]
    if rule.inner and depth < MAX_REGIONS:
        inside, inner = rule.inner.mask(inside, inner, depth + 1)
    else:
        inside = overwrite(inside, rule.fill or GAP)
    if level:
        return inside, Region(rule, closer, level, inner)
    return inside + overwrite(text[max(start, inside_end) : end], rule.close or rule.fill), None


def _end_headings(masked: str, headings: list[int]) -> str:
    """Turns the line end of each heading into a break, unless a blank line follows."""
    pieces: list[str] = []
    done = 0
    for start in headings:
        if start >= done and (end := masked.find("\n", start)) >= 0:
            pieces += masked[done:end], "\n" if _BLANK_LINE.match(masked, end) else BREAK
            done = end + 1
    return "".join([*pieces, masked[done:]]) if pieces else masked


def _lead_after(text: str) -> str:
    if not text.endswith("\n"):
        return " "
    return "\n\n" if text[:-1].rstrip(" \t\x06").endswith("\n") else "\n"
