import pytest

from onword.text.offensive import is_offensive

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
