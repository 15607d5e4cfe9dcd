"""Lines with the cursor directly before other text, where taking a word must destroy none of it."""

import random
import re

# What lies before the cursor, what lies after it, and the line once the first word of the list is taken.
KNOWN = [
    ("Thank you for your imm", "response.", "Thank you for your immediate response."),
    ("For more infor", "maton", "For more information"),
    ("It is **very imp", "**", "It is **very important**"),
]
OPENINGS = ["Please let me kn", "We need more infor", "😀 Café: it is very imp", "Thank you for your ", "I would l"]
WORDS = ["response", "tomorrow", "Zorblatt", "garden", "because", "window"]  # none ends a word that is offered
MARKS = ["", ".", ", and so on", "** (naïve)", " 😀 soon"]


def generated(count: int, seed: str) -> list[tuple[str, str]]:
    choose = random.Random(seed).choice
    return [(choose(OPENINGS), choose(WORDS) + choose(MARKS)) for _ in range(count)]


def with_word(before: str, word: str, after: str) -> str:
    """The line with the word at the cursor completed, and all else as it was."""
    return re.sub(r"\w*$", "", before) + word + after
