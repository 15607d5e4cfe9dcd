"""Recognises keys, tokens and passwords: by their look, by a label that governs them, and by their file's name."""

from onword.text.secrets.files import holds_secrets, suggests_secrets
from onword.text.secrets.finder import Carried, mask_labelled, mask_secrets
from onword.text.secrets.hiding import hide_secrets
from onword.text.secrets.looks import looks_secret
from onword.text.secrets.recovery import start_of_plain_lines

__all__ = [
    "Carried",
    "hide_secrets",
    "holds_secrets",
    "looks_secret",
    "mask_labelled",
    "mask_secrets",
    "start_of_plain_lines",
    "suggests_secrets",
]
