"""Recognises keys, tokens and passwords: by their look, by a label before them, and by the file that holds them."""

import re
from pathlib import PurePath

from onword.text.masks import CODE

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
_PUNCTUATION = "\"'“”‘’()[]{}<>*_~,.;:?"


def looks_secret(chunk: str) -> bool:
    """Whether a run without spaces, punctuation included, holds something like a key or a password."""
    if len(chunk) < 8:
        return False
    core = chunk.strip(_PUNCTUATION)
    if len(core) < 8 or (len(core) < 16 and core.isalpha() and core[1:].islower()):
        return False
    return bool(
        _KNOWN_TOKEN.search(core)
        or _UUID.search(core)
        or _is_password(core)
        or any(map(_is_random, _RUN.findall(core)))
        or any(_is_random(re.sub("[+/=]", "", run)) for run in _BASE64.findall(core) if "+" in run or "=" in run)
    )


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


# Several times faster than the full pattern, and seldom found.
_LABEL_HINT = re.compile(
    r"(?:p(?:ass(?:word|wd|code|)|hrase|wd|in)|ke[yn]|cre(?:t|dentials?)|bearer)"
    r"(?:[\"'*_\x06 \t]{0,11}+(?:[:=\x05–—-]|is|was|to)|(?<=bearer) )"
)
_EQUALS = r"""["'*_\x06]{0,3}+[ \t]{0,8}+(?:=>|:=|[:=])[*_\x06]{0,3}+[ \t]*+"""
_VALUE = r"""(?:"[^"\n\x05]*+"?|'[^'\n\x05]*+'?|[^\s\x01-\x06]++)"""
_NOT_A_WORD = r"""(?=["']|[^\s\x01-\x06]{0,64}?(?:[\d@#$%^&]|(?-i:[a-z][A-Z]))|[a-z]++![a-z])"""
_LABELLED = re.compile(
    rf"""(?=[abcklmprstw])(?-i:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?:
        (?:pass[ -]?phrase|(?:seed|recovery|mnemonic)\ phrase){_EQUALS}([^\n\x01-\x06]++)
      | (?:pass(?:word|wd|code)|pwd
          | (?:api|access|secret|private|licen[cs]e|auth|bearer|refresh|client|wpa)[ _-]?(?:key|token|secret)
          | (?<=_)(?:key|token|secret|pass)
        ){_EQUALS}({_VALUE})
      | (?:key|token|secret|pass|pin|credentials?){_EQUALS}{_NOT_A_WORD}({_VALUE})
      | (?:(?:pass(?:word|code|phrase)|pin|api\ key)(?:\ (?:is|was|to|[–—-]):?\ |\ *+\x05\ *+)|bearer\ )
        {_NOT_A_WORD}({_VALUE})
      | pass(?:word|code|phrase)\ (?:is|was|[–—-]):?\ (?=(?-i:[A-Z][a-z]))({_VALUE})
    )""",
    re.I | re.X,
)


def mask_labelled(text: str) -> str:
    """Masks the values in "password: hunter2" and the like. A plain word stays after a label common in prose."""
    return _LABELLED.sub(_mask_value, text) if _LABEL_HINT.search(text.lower()) else text


def _mask_value(match: re.Match[str]) -> str:
    length = len(match[match.lastindex or 0])
    return match[0][:-length] + CODE * length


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


_SECRET_FILE = re.compile(
    r"""
      \.env(?:rc)?(?:[._-].*)? | .*\.env | [._]netrc | \.(?:pgpass|npmrc|pypirc|htpasswd|git-credentials|authinfo|s3cfg)
    | \.my\.cnf | \.?vault[._-](?:token|pass).* | vault\.ya?ml | kubeconfig | g?shadow | id_(?:rsa|dsa|ecdsa|ed25519).*
    | .*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx?|gpg|pgp|asc|age|ovpn|tfvars|tfstate|secrets?)(?:\.(?:txt|bak))?
    | .*\.(?:sops|enc|dec|decrypted)(?:\.\w+)?
    | (?:.*[._ -])?(?:passwords|passwd|secrets?|credentials?|creds|(?:api|private)[_ -]?keys?
        | (?:recovery|backup)[_ -]codes)(?:\.[\w-]+)?\.(?:txt|ya?ml|json|toml|ini|cfg|conf|csv|xml|properties|sh)
    | \.?(?:my[_ -]?)?(?:passwords?|passwd|passphrases?|secrets?|credentials|logins|seed[_ -]phrase|tokens?)(?:\.txt)?
    | (?:my[_ -]?)?(?:passwords|logins)\.(?:md|org)
    """,
    re.X,
)
_SECRET_FOLDER = re.compile(
    r"""
      (?:^|/)(?:\.ssh|\.gnupg|\.aws|\.azure|\.kube|\.?password-store|\.passage|\.?gopass/stores|\.secrets)/
    | /(?:keyrings|sops/age)/
    | ^/(?:dev/shm|(?:var/)?run/secrets|etc/ssl/private)/
    | /\.ansible/tmp/ | /ansible-local-[^/]*/
    # The folders in which tools put a decrypted copy for the editor. Those of sops are named by digits alone.
    | /(?:tmp|temp|t|run/user/\d+)/(?:(?:pass|passage|gpg|agenix)\.[^/]*/|(?:gopass|sops)[-.\d]|\d{6,10}/[^/]*$)
    """,
    re.X,
)


def holds_secrets(path: PurePath) -> bool:
    """Whether a file's name or folder says that it must not be read. The file itself is not touched."""
    name = path.name.lower().strip("#~")  # editors' backups
    return bool(_SECRET_FILE.fullmatch(name) or _SECRET_FOLDER.search(path.as_posix().lower()))


suggests_secrets = holds_secrets


def hide(text: str, masked: str) -> str:
    return mask_labelled(text)
