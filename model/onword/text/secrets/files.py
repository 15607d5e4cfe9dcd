"""Tells from a path alone whether a file holds secrets."""

import re
from pathlib import PurePath

_SECRET_FILE = re.compile(
    r"""
      \.env(?:rc)?(?:[._-].*)? | .*\.env | [._]netrc | \.(?:pgpass|npmrc|pypirc|htpasswd|git-credentials|authinfo|s3cfg)
    | \.my\.cnf | \.?vault[._-](?:token|pass).* | vault\.ya?ml | kubeconfig | g?shadow | id_(?:rsa|dsa|ecdsa|ed25519).*
    | .*\.(?:pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx?|gpg|pgp|asc|age|ovpn|tfvars|tfstate|secrets?)(?:\.(?:txt|bak))?
    | .*\.(?:sops|enc|dec|decrypted)(?:\.\w+)?
    | (?:.*[._ -])?(?:passwords|passwd|secrets?|credentials?|creds|(?:api|private)[_ -]?keys?
        | (?:recovery|backup)[_ -]codes)(?:\.[\w-]+)?\.(?:ya?ml|json|toml|ini|cfg|conf|csv|xml|properties|sh)
    | \.?(?:my[_ -]?)?(?:passwords?|passwd|passphrases?|secrets?|credentials|logins|seed[_ -]phrase|tokens?)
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

_PROSE_SUFFIX = re.compile(r"|\.(?:md|markdown|mdown|mkd|mdx|[qr]md|te?xt|org|re?st|adoc|asciidoc|tex|ltx|typ|eml)")
_NAME_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# These read a name as its words in lower case, with one space between them.
_SECRET_NAME = re.compile(
    r"""
      pass\ ?(?:w(?:or)?d|wort|phrase|code) | credential | secrets | secret$ | mnemonic$ | ^(?:my\ )?(?:tokens?|keys)$
    | \b(?:pwd?s?|creds|logins|pins|t?otp|[mt]?fa\ codes)\b | ^(?:my\ )?pin$
    | \b(?:recovery|backup|seed|secret|wallet|pin|door|alarm|access)\ ?(?:codes?|keys?|phrases?|words|seeds?)\b
    | \b(?:api|private|licen[cs]e|product|ssh|auth|access|wi\ ?fi)\ ?(?:keys?|tokens?)\b
    | \blogin\ (?:details|info)
    """,
    re.X,
)
_SECRET_FOLDER_NAME = re.compile(r"(?:[a-z]+ )?(?:passwords|passphrases|secrets|credentials|creds|logins)|password")


def holds_secrets(path: PurePath) -> bool:
    """Whether a file's name or folder says that it must not be read. The file itself is not touched."""
    name = path.name.lower().strip("#~")  # editors' backups
    return bool(_SECRET_FILE.fullmatch(name) or _SECRET_FOLDER.search(path.as_posix().lower()))


def suggests_secrets(path: PurePath) -> bool:
    """Whether a prose file is named as if it held secrets, or lies directly in such a folder.

    It may as well be a manual about them, so it is helped, but its words stay in it.
    """
    file = PurePath(path.name.strip("#~"))
    if not _PROSE_SUFFIX.fullmatch(file.suffix.lower()):
        return False
    return bool(_SECRET_NAME.search(_words(file.stem)) or _SECRET_FOLDER_NAME.fullmatch(_words(path.parent.name)))


def _words(name: str) -> str:
    return " ".join(_NAME_WORD.findall(name)).lower()
