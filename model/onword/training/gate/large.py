"""Fits the gate that is used beside a larger model, by typing real texts into a predictor that has one."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from random import Random

from onword.editing.predictor import Predictor
from onword.text import formats, tokens
from onword.training.gate.examples import Example, examples_of

NO_WORKSPACE, TEXT_AFTER, LOOKING_AHEAD = 0.25, 0.1, 0.3


def sitting(
    predictor: Predictor, texts: Iterable[str], others: list[str], language: str, random: Random
) -> Iterator[Example]:
    """Type the texts one after another, with the `others` open beside them as the writer's other text."""
    desk, format = predictor.desk, formats.for_language(language)
    assert format
    beside = desk.open("\n\n".join(others), language, Path("other")) if random.random() > NO_WORKSPACE else None
    for text in texts:
        document = desk.open("", language, Path("typed"))
        assert document
        has_after, done, last = random.random() < TEXT_AFTER, 0, None
        desk.edit(document, 0, 0, "\n\n" + random.choice(others)[:1500] if has_after and others else "")
        for word in tokens.WORD.finditer(formats.mask_text(text, format)):
            if last and random.random() < LOOKING_AHEAD:  # as ghost text does, before any space is typed
                (prediction, typed), rest = (
                    last,
                    predictor.lexicon.vocabulary.tokenize("x" + text[done + len(last[1]) : word.end()]),
                )
                for choice in (
                    choice for choice in prediction.choices(typed) if choice.text == typed and len(rest) > 2
                ):
                    yield from examples_of(
                        prediction.after(choice, True), rest[2].lstrip(tokens.OPENER), random, letters=False
                    )
            desk.edit(document, done, done, text[done : word.start()])
            done, last = word.start(), None
            if (here := predictor.at(document, done)) and here.prediction.context.large:
                last = here.prediction, tokens.normal_form(word[0])
                yield from examples_of(*last, random)
        desk.close(document)
    if beside:
        desk.close(beside)
