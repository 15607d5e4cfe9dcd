"""Finds PEM and PGP blocks."""

import re

# Lines of base64 or headers, perhaps quoted or in a comment. Any other line ends a block that has lost its END.
_MARGIN = r"[ \t>#*/]*+"
_KEY_LINES = (
    rf"(?:{_MARGIN}(?:[A-Za-z-]++: .*+|[A-Za-z0-9+/=]*+)[ \t]*+(?:\n|\Z))*+(?P<end>{_MARGIN}-----END [A-Z0-9 ]*+-*+)?"
)
_KEY_REST = re.compile(_KEY_LINES)
_KEY_BLOCK = re.compile(rf"-----BEGIN (?!PGP SIGNED)[A-Z0-9 ]++-----[ \t]*+\n{_KEY_LINES}")


def key_blocks(text: str, inside: bool) -> tuple[list[tuple[int, int]], bool]:
    """The spans of PEM and PGP blocks in text with LF line ends, and whether the last goes on past its end."""
    if not inside and "-----BEGIN " not in text:
        return [], False
    found = [rest] if inside and (rest := _KEY_REST.match(text)) else []
    found += _KEY_BLOCK.finditer(text, found[0].end() if found else 0)
    return [match.span() for match in found], bool(found) and found[-1].end() == len(text) and not found[-1]["end"]
