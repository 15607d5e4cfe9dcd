"""Ghost text and generation."""

import re

import pytest

from support import split

SENTENCE = "The night ferry leaves pier nine at dusk, weather permitting."
TWICE = f"{SENTENCE} Tickets are cheap.\n\n{SENTENCE} Bring a coat.\n\n"


def ghost(predictor, marked, **options):
    phrase = predictor.phrase(*split(marked), **options)
    return phrase and phrase.text


def test_it_finishes_the_word(predictor):
    assert ghost(predictor, "If you have any questions, please let me k‸").startswith("now")


def test_after_a_finished_word_it_brings_its_space(predictor):
    assert ghost(predictor, "If you have any questions, please let me‸").startswith(" know")


def test_a_sentence_used_before_is_one_key(predictor):
    assert ghost(predictor, TWICE + "The night ferry le‸").startswith("aves pier nine at dusk, weather")


def test_it_stays_while_typed_along(predictor):
    text = TWICE + "The night ferry le"
    whole = predictor.phrase(text).text
    assert [predictor.phrase(text + whole[:n]).text for n in range(1, len(whole))] == [
        whole[n:] for n in range(1, len(whole))
    ]
    assert ghost(predictor, text + "avi‸") != whole[3:]


def test_it_does_not_repeat_what_follows(predictor):
    assert ghost(predictor, TWICE + "The night ferry le‸ nine at dusk.") == "aves pier"


@pytest.mark.parametrize("closing", ["**", ")", "."])
def test_before_a_closing_mark_it_only_finishes_the_word(predictor, closing):
    assert ghost(predictor, TWICE + f"The night ferry le‸{closing}") == "aves"


def test_it_does_not_loop(predictor):
    assert ghost(predictor, "round and " * 30 + "ro‸") == "und and"


@pytest.mark.parametrize(
    "marked",
    [
        "Yesterday the ‸",
        "Please let me ‸\nknow.",
        "Das ist ein sehr ‸",
        "It is very impo‸tant",
        "Hyvää huomenta, tänään olemme menossa kauppaan ostamaan th‸",
    ],
)
def test_quiet(predictor, marked):
    assert ghost(predictor, marked) is None


def test_it_never_offers_a_single_key(predictor):
    assert ghost(predictor, "Save the environme‸ quickly").startswith("nt")
    assert ghost(predictor, "Save the environmen‸.") is None


def test_another_language_is_helped_by_the_writers_own_text(predictor):
    line = "Hyvää huomenta, tänään olemme menossa kauppaan."
    assert ghost(predictor, f"{line}\n\n{line}\n\nHyvää huomenta, tänään ol‸").startswith("emme")


def test_eagerness_moves_the_threshold(predictor):
    text = "Thank you for your letter. We are sorry to hear that the order did not arrive in time for the party."

    def shown(eagerness):
        return sum(bool(predictor.phrase(text[:n], eagerness=eagerness)) for n in range(len(text), 0, -1))

    assert 0 < shown("quiet") < shown("balanced") < shown("eager")


def test_it_extends_the_picked_word(predictor):
    assert ghost(predictor, TWICE + "The n‸", word="night").startswith("ight ferry")
    assert ghost(predictor, TWICE + "The n‸", word="nearest").startswith("earest")


@pytest.mark.parametrize("temperature", [0, 1])
def test_generated_text_is_well_formed(predictor, temperature):
    more = predictor.generate("The meeting", 60, temperature, seed=1)
    assert len(more.split()) == 60
    assert not re.search(r" [,.;:!?]|  |[!?] [a-z]+ |<", more)
    assert more == predictor.generate("The meeting", 60, temperature, seed=1)
