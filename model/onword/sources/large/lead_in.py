"""A passage of the place's other text, put in front of a short document to show the model its subject and manner."""

from collections.abc import Sequence

import numpy as np

from onword.documents.lexicon import Lexicon
from onword.models.vocabulary import Ids
from onword.sources.counts import Counts
from onword.text import tokens

LENGTH = 220  # tokens
MAX_SEARCHED = 300_000
EVERYDAY_WORDS = 500  # the commonest, which say nothing of a subject
SEPARATOR = "\n\n---\n\n"
_WRITTEN = {
    **dict.fromkeys(tokens.STARTS, SEPARATOR),
    tokens.PARAGRAPH: "\n\n",
    tokens.HEADING: "\n\n## ",
    tokens.ITEM: "\n- ",
    tokens.ABBREVIATION_DOT: ".",
    tokens.NUMBER: " 2",
    tokens.YEAR: " 2020",
    tokens.CODE: " `...`",
    "(": " (",
    "“": ' "',
    "”": '"',
    "—": " -",
}


def lead_in(tables: Sequence[Counts], written: Ids, lexicon: Lexicon) -> str:
    """The passage most like what is `written`, or else the newest. Made from tokens, it has no secrets."""
    stream = next((table.stream for table in reversed(tables) if len(table.stream)), written[:0])[:MAX_SEARCHED]
    if not len(stream):
        return ""
    shared = np.isin(stream, written[written > EVERYDAY_WORDS]) * np.log1p(stream)
    start = LENGTH * int(np.add.reduceat(shared, np.arange(0, len(stream), LENGTH)).argmax())
    passage = [lexicon.words[token] for token in stream[start : start + LENGTH].tolist()]
    ends = [n + 1 for n, token in enumerate(passage) if token in tokens.SENTENCE_ENDS or token in tokens.STARTS]
    if len(ends) > 1:
        passage = passage[ends[0] : ends[-1]]
    text = ""
    for n, token in enumerate(passage):
        if token[0].isalpha():
            opens = tokens.opens_sentence(passage[:n]) and token.islower()
            text += " " * (text[-1:] not in '\n -("' or passage[n - 1] in "—”") + (
                token.capitalize() if opens else token
            )
        elif not text.endswith(SEPARATOR):
            text += _WRITTEN.get(token, token if len(token) == 1 else "")
    return text.strip().removesuffix("---").strip() + SEPARATOR
