"""Recognises strings that look like keys, tokens or passwords."""

import re

_RUN = re.compile(r"[A-Za-z0-9]{10,}")
_SWITCH = re.compile(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9])|[0-9](?=[A-Za-z])")


def looks_secret(chunk: str) -> bool:
    return any(len(_SWITCH.findall(run)) * 4 > len(run) for run in _RUN.findall(chunk))
