"""Writes a given number of words on from a text."""

from random import Random

from onword.mixing.prediction import Prediction
from onword.suggest.filters import Allows
from onword.suggest.ghost import spelled
from onword.text import tokens


def generate(prediction: Prediction, allows: Allows, words: int, temperature: float, random: Random) -> str:
    """Greedy at temperature 0. Against circles, the text does not vote on itself and no three tokens come twice."""
    text = ""
    history = prediction.context.before[-2:].tolist()
    used: set[tuple[int, ...]] = set()
    prediction = prediction.alone()
    while words > 0:
        previous = prediction.lexicon.words[history[-1]]
        for size in (64, 2048):
            options = [
                c
                for c in prediction.choices("", size)
                if c.id != history[-1] and spelled(c.text, previous) and allows(prediction, c, "")
            ]
            if fresh := [choice for choice in options if (*history[-2:], choice.id) not in used]:
                break
        if not (options := fresh or options):
            break
        choice = options[0]
        if temperature > 0:
            choice = random.choices(
                options, [(c.probability / choice.probability) ** (1 / temperature) for c in options]
            )[0]
        text += spelled(choice.text, previous) or ""
        words -= choice.text[0].isalpha() and previous != tokens.HYPHEN
        used.add((*history[-2:], choice.id))
        history.append(choice.id)
        prediction = prediction.after(choice, with_network=True)
    return text
