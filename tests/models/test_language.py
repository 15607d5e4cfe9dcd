import pytest

from onword.errors import OnwordError
from onword.models.language import Language
from onword.models.model import english

is_offensive = english().is_offensive

BLOCKED = (
    "fuck FUCKING motherfucker's Shitty bullshitting assholes dumbass half-assed bitch’s niggers faggot Japs crappy"
)
SPARED = """
    gay lesbian Jew Muslim black trans queer homosexual Pakistani Japan Scunthorpe assess assesses cocktail Dickens
    Niger Nigeria shiitake Yamashita snigger niggling cocked spicy spices retardant title raccoon scrappy class pass
    pushItem swanky Pissarro Wankel he's Montenegro cumin assassin Lesbos
"""


@pytest.mark.parametrize("word", BLOCKED.split())
def test_blocked(word: str) -> None:
    assert is_offensive(word)


@pytest.mark.parametrize("word", SPARED.split())
def test_spared(word: str) -> None:
    assert not is_offensive(word)


def test_a_language_without_lists_blocks_nothing():
    assert [word for word in ("dick", "slut", "x", "don't") if Language().is_offensive(word)] == []


@pytest.mark.parametrize("word", ["kill", "KILLED", "Killing", "stabbed", "strangling", "self-kill", "kill's"])
def test_a_listed_word_is_known_in_its_forms(word):
    assert "Kill" in english().harm.kinds(word)


@pytest.mark.parametrize("word", ["skill", "stable", "rapid", "Essex", "sextant", "analysis", "grape", "therapist"])
def test_a_look_alike_is_on_no_list(word):
    assert not english().harm.kinds(word) & {"Kill", "Sensitive"}


def test_a_pattern_that_names_no_list_is_refused(tmp_path):
    (tmp_path / "language.toml").write_text('[harm]\nphrases = "Verb myself"')
    with pytest.raises(OnwordError, match="no list Verb"):
        Language.load(tmp_path / "language.toml")
