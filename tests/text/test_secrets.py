import base64
import random
import re
import string
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from onword.text import formats, tokens
from onword.text.blocks import MAX_BLOCK
from onword.text.cursor import read_cursor
from onword.text.secrets import holds_secrets, looks_secret, mask_labelled, suggests_secrets

# Invented, and joined here so that scanners for leaked keys pass over this file.
TOKENS = ["ghp_" + "abcdefghij0123456789", "AKIA" + "ABCDEFGHIJKLMNOP", "eyJ" + "hbGciOiJub25lIn0.e30."]


@pytest.mark.parametrize(
    "chunk",
    [*TOKENS, "(Zk4qW9rTb2Xn7Lc5),", "9f3c0a71be44d208", "P@ssw0rd", "c0rr3ctH0rse!", "Tr0mb0ne&7", "xK9#mQ2$vL"],
)
def test_secrets(chunk: str) -> None:
    assert looks_secret(chunk)


@pytest.mark.parametrize(
    "chunk",
    [
        *["QuillStore", "getElementById", "x86_64", "IPv6", "base64Encode", "SHA256", "word2vec", "XMLHttpRequest"],
        *[
            "internationalisation",
            "utf8ToUtf16",
            "Ed25519PrivateKey",
            "sk-learn-compatible",
            "**Wonderful!**",
            "AT&T's",
        ],
        *[
            "PyUnicode_AsUTF8AndSize",
            "2024-01-15",
            "read/write/execute/delete",
            "Python3.11",
            "Smith2019a",
            "i18nSupport",
        ],
    ],
)
def test_names(chunk: str) -> None:
    assert not looks_secret(chunk)


def test_nearly_all_random_keys_are_caught() -> None:
    draw = random.Random(0)
    keys = ["".join(draw.choices(string.ascii_letters + string.digits, k=20)) for _ in range(200)]
    keys += [base64.b64encode(draw.randbytes(24)).decode() for _ in range(200)]
    keys += [draw.randbytes(16).hex() for _ in range(200)]
    assert sum(map(looks_secret, keys)) > 0.98 * len(keys)


def mask(text: str, language: str) -> str:
    format = formats.for_language(language)
    assert format
    return formats.mask_text(text, format)


@pytest.mark.parametrize(("language", "prefix"), [("markdown", ""), ("text", ""), ("latex", ""), ("python", "# ")])
@pytest.mark.parametrize(
    "line",
    [
        "Wifi password: walrus",
        "**Password:** walrus",
        "API key = walrus",
        "DB_PASSWORD='a walrus'",
        "DEPLOY_TOKEN=walrus",
        "dbPassword: walrus",
        "passphrase: one fat walrus",
        "The password is walrus7",
        "token: walrus42",
    ],
)
def test_labelled_values_are_masked(language: str, prefix: str, line: str) -> None:
    masked = mask(f"{prefix}{line}\n{prefix}prose", language)
    assert "walrus" not in masked
    assert masked.endswith("prose")


@pytest.mark.parametrize(
    "text",
    ["the password is required", "Here is the secret: nobody knows", "monkey: 7up", "Your password:\nnever share"],
)
def test_prose_about_secrets_stays(text: str) -> None:
    assert mask(text, "markdown") == text


@pytest.mark.parametrize("end", ["-----END PGP MESSAGE-----\n", ""])
def test_key_blocks_are_masked_across_blank_lines(end: str) -> None:
    masked = mask(f"-----BEGIN PGP MESSAGE-----\nVersion: walrus\n\nwalrus\nwalrus==\n{end}Some prose", "text")
    assert "walrus" not in masked
    assert masked.endswith("Some prose")


@pytest.mark.parametrize(
    "path",
    [
        *[".env", "app/.env.local", "prod.env", "a/server.key", "/home/a/.netrc", "/home/a/.ssh/config", ".ssh/config"],
        *["credentials", "passwords.csv", "secrets.prod.yaml", "/home/a/.password-store/bank.txt", "notes.md.gpg"],
        *[
            "/dev/shm/pass.Ab3/x-bank.txt",
            "/tmp/pass.Ab3/x-bank.txt",
            "/tmp/gopass-edit123/secret",
            "/tmp/2847561/a.md",
        ],
        *[
            "/home/a/.ansible/tmp/ansible-local-1a/tmpb.yml",
            "/var/folders/a/b/T/pass.Ab3/x.txt",
            "a.sops.yaml",
            ".env~",
        ],
    ],
)
def test_secret_files(path: str) -> None:
    assert holds_secrets(PurePosixPath(path))


def test_windows_paths() -> None:
    assert holds_secrets(PureWindowsPath(r"C:\Users\a\.ssh\notes.txt"))


@pytest.mark.parametrize(
    "path",
    [
        "docs/secrets-management.md",
        "docs/secrets.md",
        "Passwords.txt",
        "/tmp/notes.md",
        "/tmp/tmpab12/a.txt",
        "secrets.py",
        ".environment.md",
    ],
)
def test_ordinary_files(path: str) -> None:
    assert not holds_secrets(PurePosixPath(path))


def test_an_unclosed_quote_in_a_heading_stops_at_its_end() -> None:
    assert mask('# password: "walrus\r\nprose', "markdown").endswith("\r\x05prose")


@pytest.mark.parametrize(
    "path",
    [
        *["passwords.md", "passwords.txt", "passwords-2026.txt", "password list.txt", "work-passwords.md"],
        *["secrets.md", "credentials.md", "recovery-codes.md", "WifiPasswords.txt", "mypasswords.org", "API_KEYS.rst"],
        *["passwords/bank.md", "Work Secrets/a.txt", "seed phrase.txt", "2fa-backup-codes.txt", "#logins.org#"],
    ],
)
def test_private_files(path: str) -> None:
    assert suggests_secrets(PurePosixPath(path))
    assert not holds_secrets(PurePosixPath(path))


@pytest.mark.parametrize(
    "path",
    ["secretary.md", "the-secret-garden.md", "passport.txt", "keyboard.md", "secrets.py", "secrets/docs/a.md", "a.md"],
)
def test_files_that_are_not_private(path: str) -> None:
    assert not suggests_secrets(PurePosixPath(path))


@pytest.mark.parametrize("letters", ["kxqvbtrwpzlm", "zqjxwvkfhd", "mfqpzuxkwtgb", "Wvbxqkrtzp"])
def test_random_letters_are_no_word(letters: str) -> None:
    assert tokens.tokenize(f"use {letters}")[-1] == tokens.CODE


def test_words_with_few_vowels_are_words() -> None:
    words = """Angstschweiss geschichtsschreibung Herbstpflanzung Kopfverletzung Impfzwang Rechtsschutz bezwzgledny
        szczebrzeszyn chrzaszcz zmrzlina scvrnkls ctvrthrst opvoedkundig vastkustskt cwmystwyth strengths postgresql"""
    assert [word for word in words.split() if looks_secret(word)] == []


def words(text: str) -> list[str]:
    return re.findall(r"[A-Za-z]+", text)


def check(marked: str, language: str = "markdown") -> None:
    """Exactly the words between « and » are masked, of those that are prose to the grammar."""
    text = marked.replace("«", "").replace("»", "")
    masked = mask(text, language)
    assert len(masked) == len(text)
    assert words(masked) == words(re.sub("«[^»]*»", " ", marked))


SEED = "zebra ozone velvet tackle giraffe pudding mango walrus oyster kitten lunar sphere"
NUMBERED = "".join(f"{n}. {word}\n" for n, word in enumerate(SEED.split(), 1))


@pytest.mark.parametrize("language", ["markdown", "text"])
@pytest.mark.parametrize(
    "marked",
    [
        # On the label's line
        "password: «correct wombat battery staple»\nmore prose",
        "password: «the cat is on the mat»",
        "pw: «walrus»",
        "- **Password**: «walrus»\n- Room: hall",
        "user/pass: «admin/walrus»",
        "Login: «admin / walrus»",
        "Password for the router: «walrus»",
        "Password (old) - «walrus»",
        "Pass: «fat walrus»",
        "Secret: «walrus»",
        "PIN: «walrus»",
        "wifi password «walrus»",
        "Here is the new password: «fat walrus». Keep it safe.",
        # In a sentence
        "The wifi password is «snorklewhistle» and it works upstairs.",
        "I changed my password to «walrus» on Monday.",
        "The password for the router in the hall is «walrus».",
        "The password is now «correct wombat battery staple», so write it down.",
        'The password has been changed to "«the walrus»" for now.',
        "Our password is\n«walrus» for now.",
        "My PIN is «walrus».",
        "The door code is «walrus», as before.",
        "Log in with password «walrus» and wait.",
        "«walrus» is the wifi password.",
        # Below
        "Password:\n«Marzipanther»\n\nHall box",
        "Password:\n\n«Marzipanther»\n\nThe box is in the hall.",
        "Wifi password:\n«walrus in boots»",
        "## Password\n«walrus»\n## Rooms\nhall",
        "## Password\n\n\n«walrus (changed in May)»\n\nhall",
        "Password\n========\n\n«walrus»",
        "The password for the shed is:\n\n> «walrus»",
        "## Passwords\n\n«- bank: walrus\n\n- Bank of Wales: wombat»\n\nThese are all that I have.",
        # Tables
        "| Site | Password | Notes |\n|---|---|---|\n| bank | «walrus» | old |\n| mail | «a walrus» | new |\n\nhall",
        "Site | **Wifi PW** (old)\n---|---\nbank | «walrus»",
        "| User | bob |\n| Password | «walrus» |\n| Room | hall |",
        "site\tpasswd\tnotes\nbank\t«walrus»\told\nprose",
        "site,user,pass,notes\nbank,bob,«walrus»,old\n\nWell, that is all, I think, for now.",
        "Site      Password\nbank      «walrus»\nmy mail   «wombat»",
        # Recovery phrases
        f"Recovery phrase:\n\n«{SEED}»\n\nIt is in the safe.",
        f"Seed words:\n\n«{NUMBERED.replace(chr(10), chr(10) * 2)}»It is in the safe.",
        f"My seed phrase is «about {SEED}».",
        f"Wallet\n\n«{SEED}»\n",
        f"Wallet\n\n«{NUMBERED}»\n",
        f"Write down the «{SEED} about unfold they» in ink.",
    ],
)
def test_a_label_governs_its_value(marked: str, language: str) -> None:
    check(marked, language)
    check(marked.replace("\n", "\r\n"), language)


@pytest.mark.parametrize(
    ("language", "marked"),
    [
        ("markdown", "| Site | «`password`» |\n|---|---|\n| bank | «walrus» |"),
        ("markdown", "Password:\n\n«```\nwalrus\n```»\n\nHall box"),
        ("org", "| Site | Password |\n|------+----------|\n| bank | «walrus» |"),
        ("org", "* Password\n«walrus»\n* Rooms"),
        ("rst", "+------+----------+\n| Site | Password |\n+======+==========+\n| bank | «walrus»   |\n+------+---+"),
        ("rst", "====  ========\nSite  Password\n====  ========\nbank  «walrus»\n====  ========\n\nhall"),
        ("rst", "«:Password: walrus»\n\nhall"),
        ("asciidoc", "|===\n|Site |Password\n\n|bank\n|«walrus»\n\n|mail |«wombat»\n|===\n\nhall"),
        ("asciidoc", "|===\n|Site\n|Password\n|Room\n\n|bank\n|«walrus»\n|hall\n|===\n"),
        ("latex", "Site & Password \\\\\nbank & «walrus» \\\\\n"),
        ("python", "# Password:\n# «walrus\nx = 1»\n# hall"),
    ],
)
def test_labels_in_each_format(language: str, marked: str) -> None:
    check(marked, language)


def test_a_column_is_masked_through_many_blocks() -> None:
    check("| Site | Password |\n|---|---|\n" + "".join(f"| bank {n} | «walrus» |\n" for n in range(900)) + "\nhall")


@pytest.mark.parametrize("secret", ["the password is «walrus» and", "so. api key: «fat walrus». So"])
def test_a_label_reaches_over_the_cut_of_a_long_line(secret: str) -> None:
    format = formats.for_language("text")
    assert format
    text = secret.replace("«", "").replace("»", "")
    for cut in (space.end() for space in re.finditer(" ", text)):
        first, state = format.mask("so " * 1300 + text[:cut], None)
        assert "walrus" not in first + format.mask(text[cut:], state)[0]


def test_a_value_may_be_longer_than_a_block() -> None:
    check("password: «" + "walrus " * MAX_BLOCK + "»\nhall")


@pytest.mark.parametrize(
    "text",
    [
        "Your password is stored as a hash.",
        "The password is securely transmitted, and the password is never logged.",
        "A password is gibberish to most people.",
        "Change the password to something longer.",
        "Use your password to decrypt files.",
        "## Passwords\n\nChoose a long one, and keep it to yourself.\n\nMore prose",
        "## Password reset\n\nClick here",
        "The key is patience.",
        "Enter your name, password, and address,\nthen wait, smile, leave.",
        "| Key | Value |\n|---|---|\n| colour | red |",
        "".join(f"- {word}\n" for word in SEED.split()),
        "they said that many people never really think about what makes them happy every day",
    ],
)
def test_prose_keeps_every_word(text: str) -> None:
    check(text)


@pytest.mark.parametrize(
    ("typed", "helped"),
    [
        *[("The password is wal", False), ("Password:\nwal", False), ("pw: fat ", False), ("a,pw\nb,wal", False)],
        *[("The password is requ", True), ("The password is walrus and it wor", True), ("Reset the pass", True)],
        *[("# Passwords\nChoose a lo", True), ("Use a password man", True)],
    ],
)
def test_silence_while_a_value_is_typed(typed: str, helped: bool) -> None:
    format = formats.for_language("markdown")
    assert format
    assert (read_cursor(typed, len(typed), format, None) is not None) == helped


def test_a_diff_is_masked_too() -> None:
    assert words(mask_labelled("+password = walrus\n+name = wombat\n")) == ["password", "name", "wombat"]
