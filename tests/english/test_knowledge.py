"""What the bundled model knows. Only the tests in this folder depend on its weights."""

import pytest

from onword.models.manifest import BUNDLED
from support import words


@pytest.mark.parametrize(
    ("marked", "word"),
    [
        ("Please let me ‸", "know"),
        ("On the other ‸", "hand"),
        ("for gay and lesb‸", "lesbian"),
        ("She lost her iph‸", "iPhone"),
        ("We seper‸", "separate"),
    ],
)
def test_offered(english, marked, word):
    assert word in words(english, marked)


@pytest.mark.parametrize(
    ("marked", "word"), [("Keep them sep‸", "seperate"), ("They didn‸", "didn"), ("This is bulls‸", "bullshit")]
)
def test_the_corpus_has_it_but_it_is_not_offered(english, marked, word):
    assert word in english.model.vocabulary.ids
    assert word not in words(english, marked, 20)


def test_ghost_text_is_quiet_where_anything_could_follow(english):
    assert [english.phrase(text) for text in ("Yesterday the ", "Hello,", "Das ist ein sehr ")] == [None] * 3
    assert english.phrase("If you have any questions, please let me k").text.startswith("now")


def test_the_bundled_model_fits_its_budget():
    assert sum(path.stat().st_size for path in BUNDLED.rglob("*")) <= 50_000_000


@pytest.mark.parametrize(
    ("opening", "word"), [("Sorry for the late ", "reply"), ("Just a quick ", "reminder"), ("Safe ", "travels")]
)
def test_it_knows_everyday_mail(english, opening, word):
    assert word in words(english, f"Hi Sam,\n\n{opening}‸", 8, language="plaintext")
