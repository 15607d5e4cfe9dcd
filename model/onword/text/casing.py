"""Spells a word so that it needs no repair: the case, apostrophe and accents that the writer is using."""

import unicodedata


def cased(word: str, prefix: str, opening: bool, shouting: bool = False) -> str:
    """The word in the case that the typed letters, or else the sentence, ask for."""
    if shouting and prefix == prefix.upper():
        return word.upper()
    if len(prefix) > 1 and prefix.isupper() and sum(map(str.isalpha, prefix)) > 1:
        return word if word.startswith(prefix) else word.upper()
    capital = prefix[0].isupper() if prefix else opening and word.replace("'", "").isalpha()
    return word[0].upper() + word[1:] if capital and word.islower() else word


def keeps_intent(word: str, prefix: str) -> bool:
    """A word may add a capital or an accent that was not typed, but may not take one away."""
    inner = all(
        typed == letter or (typed.isascii() and not typed.isupper())
        for typed, letter in zip(prefix[1:], word[1:], strict=False)
    )
    return inner and (prefix[0].isascii() or prefix[0].lower() == word[0].lower())


def styled(text: str, typed: str, curly: bool) -> str:
    """Text with the writer's kind of apostrophe, in the Unicode form of what was typed."""
    apostrophe = next((mark for mark in "'’ʼ" if mark in typed), "’" if curly else "'")
    text = text.replace("'", apostrophe)
    return text if unicodedata.is_normalized("NFC", typed) else unicodedata.normalize("NFD", text)
