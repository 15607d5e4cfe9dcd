"""Recognises keys, tokens and passwords by their look."""

import re

_KNOWN_TOKEN = re.compile(
    r"""(?<![A-Za-z0-9])(?:
        (?:gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|[sprw]k_(?:live|test)_|whsec_|sk-|npm_|hf_|pypi-|shpat_|dop_v1_)
            (?=[\w-]{0,80}[A-Z0-9])[\w-]{12}
      | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{20} | ya29\.[\w-]{10} | eyJ[\w-]{12} | AGE-SECRET-KEY-1
      | \$(?:2[aby]|argon2id?|[56y])\$[\w$]{3}
    )""",
    re.X | re.A,
)
_RUN = re.compile(r"[A-Za-z0-9]{8,}")
_HEX = re.compile(r"(?:0x)?[0-9a-f]{12,}|(?:0x)?[0-9A-F]{12,}")
_UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-")
_BASE64 = re.compile(r"[A-Za-z0-9+/]{20,}+={0,2}")
_PART = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_VOWEL = re.compile(r"[aeiouyAEIOUY]")
_CONSONANTS = re.compile(r"[b-df-hj-np-tv-xz]{6}", re.I)
_SHORT_WORDS = frozenset("a an as at be by db do go id if in io is it js me my no of ok on or os to ui up v x".split())  # noqa: SIM905
_INNER_SYMBOL = re.compile(r"[A-Za-z0-9][!@#$%^&*?]++[A-Za-z0-9]")
_LEET_DIGIT = re.compile(r"[A-Za-z][013457]{1,2}[a-z]")
# Letters that hardly meet in any language's words, though they may where a compound is joined.
_ODD_PAIR = re.compile(
    r"q(?=[^aeiul])|[bdfghjkmptvwxz](?=[qx])|x(?=[bdgjkmnrvwz])|[fpmcwb](?=v)|v(?=[bfgmpw])|[fhj](?=z)|[cwz](?=f)"
    r"|j(?=[fhw])|[cfgp](?=w)|[fgkh](?=c[^h])|c(?=[bgp])|[wh](?=j)"
)
_CONSONANT_SOUND = re.compile(r"t?sch|[cpstg]h|[scrdt]z|ck|ng|pf|st|([a-z])\1")
_PUNCTUATION = "\"'“”‘’()[]{}<>*_~,.;:?"


def looks_secret(chunk: str) -> bool:
    """Whether a run without spaces, punctuation included, holds something like a key or a password."""
    if len(chunk) < 8:
        return False
    core = chunk.strip(_PUNCTUATION)
    if len(core) < 8:
        return False
    if core.isalpha() and core[1:].islower():
        if _is_unpronounceable(core.lower()):
            return True
        if len(core) < 16:
            return False
    return bool(
        _KNOWN_TOKEN.search(core)
        or _UUID.search(core)
        or _is_password(core)
        or any(map(_is_random, _RUN.findall(core)))
        or any(_is_random(re.sub("[+/=]", "", run)) for run in _BASE64.findall(core) if "+" in run or "=" in run)
    )


def _is_unpronounceable(letters: str) -> bool:
    """Few vowels prove nothing (Angstschweiss, bezwzgledny, zmrzlina), so odd pairs of letters must show too."""
    odd = len(_ODD_PAIR.findall(letters))
    if not odd or not letters.isascii():
        return False
    longest = max(map(len, _VOWEL.split(_CONSONANT_SOUND.sub("c", letters))))
    return odd >= 3 or (odd == 2 and longest >= 4) or longest >= 9


def _is_random(run: str) -> bool:
    """Names are made of words and a number or two. Random strings fall apart into many scraps."""
    if run.isdigit():
        return False
    if _HEX.fullmatch(run):
        return True
    parts = _PART.findall(run)
    numbers = sum(map(str.isdigit, parts))
    scraps = [part for part in parts if not part.isdigit() and not _is_wordlike(part)]
    if len(parts) == 1:
        return len(run) >= 16 and len(_VOWEL.findall(run)) * 4 < len(run) and bool(scraps)
    if len(run) < 12:
        return len(parts) >= 5 and len(scraps) >= 3
    if numbers >= 3 and scraps and len(parts) * 5 > len(run):
        return True
    return len(scraps) >= 3 and len(scraps) + numbers >= 4 and (len(scraps) + numbers) * 2 > len(parts)


def _is_wordlike(part: str) -> bool:
    if len(part) < 3:
        return part.lower() in _SHORT_WORDS and not part.isupper()
    return bool(_VOWEL.search(part)) and not _CONSONANTS.search(part) and not (part.isupper() and len(part) == 3)


def _is_password(core: str) -> bool:
    """Letters mixed with digits and symbols, as in P@ssw0rd."""
    if not core.isascii() or len(core) > 64:
        return False
    leet = len(_LEET_DIGIT.findall(core))
    if _INNER_SYMBOL.search(core):
        return bool(leet) or (re.search(r"\d", core) is not None and core not in (core.lower(), core.upper()))
    return core[-1] in "!@#$%&" and (leet >= 2 or re.fullmatch(r"[A-Za-z0-9]{5,}[a-z]\d{2,}\W+", core) is not None)
