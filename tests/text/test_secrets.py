import base64
import random
import string
from pathlib import PurePosixPath, PureWindowsPath

import pytest

from onword.text import formats
from onword.text.secrets import holds_secrets, looks_secret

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
        *["Passwords.txt", "passwords.md", "secrets.prod.yaml", "/home/a/.password-store/bank.txt", "notes.md.gpg"],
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
