"""Hides the secrets of a text whose code and markup are to be read too."""

import re

from onword.text.masks import BREAK, CODE, LINK
from onword.text.secrets.finder import Carried, mask_labelled
from onword.text.secrets.labels import find_labels
from onword.text.secrets.looks import looks_secret

_CHUNK = re.compile(r"\S{8,}")
_LOGIN = re.compile(r"(?<=://)[^\s/@]++(?=@)")


def hide_secrets(text: str, masked: str, carried: Carried | None) -> str:
    """`text` with CODE in their place. `masked` is what the prose finder made of it, given `carried`."""
    hidden = mask_labelled(text.replace("\r", " ")).replace(BREAK, CODE)
    # Near a label, a value may be set as code, in which the finder does not look.
    wary = any(label.sure for label in find_labels(text)) or (carried and carried._replace(tail="") != Carried())
    suspect = (CODE, LINK, BREAK) if wary or (carried and next(find_labels(carried.tail), None)) else ()
    if suspect or CODE in hidden:
        pairs = zip(text, hidden, masked, strict=True)
        text = "".join(CODE if own == CODE or (mask in suspect and c.isalnum()) else c for c, own, mask in pairs)
    if "@" in text:
        text = _LOGIN.sub(lambda login: CODE * len(login[0]), text)
    return _CHUNK.sub(lambda chunk: CODE * len(chunk[0]) if looks_secret(chunk[0]) else chunk[0], text)
