"""The word list. ‸ marks the cursor."""

import pytest

from onword import OnwordError
from support import split, words


def accepted(predictor, marked, language="markdown"):
    """The cursor's line as each of the first five words would leave it."""
    text, cursor = split(marked)
    results = []
    for word in predictor.suggest(text, cursor, language=language, by_savings=True):
        head, tail = text[: word.start] + word.insertion, text[word.end :]
        results.append(head.splitlines()[-1] + tail.partition("\n")[0].rstrip("\r"))
    return results


@pytest.mark.parametrize(
    ("marked", "line"),
    [
        ("Please let me ‸", "Please let me know"),
        ("It rained. Neverthel‸", "It rained. Nevertheless"),
        ("It was shown.[1, 2] ‸", "It was shown.[1, 2] The"),
        ("It was shown.[@smith] ‸", "It was shown.[@smith] The"),
        ("It was shown.<sup>3</sup> ‸", "It was shown.<sup>3</sup> The"),
        ("Use fruit, e.g. appl‸", "Use fruit, e.g. apples"),
        ("Sorry, but ‸", "Sorry, but I"),
        ("Sorry, but i‸", "Sorry, but I"),
        ("See you on wedne‸", "See you on Wednesday"),
        ("She lost her iph‸", "She lost her iPhone"),
        ("It broke. Iph‸", "It broke. iPhone"),
        ("THIS IS URG‸", "THIS IS URGENT"),
        ("# Advanced Calibr‸", "# Advanced Calibration"),
        ("Zorbing is fun.\n\nWe went zorb‸", "We went zorbing"),
        ("We met Okonkwe there.\n\nI asked okon‸", "I asked Okonkwe"),
        ("It still wouldn‸", "It still wouldn't"),
        ("It’s late.\n\nIt still wouldn‸", "It still wouldn’t"),
        ("It still wouldn’‸", "It still wouldn’t"),
        ("A frost-hardy plant. All frost-hardy plants.\n\nBuy frost-‸", "Buy frost-hardy"),
        ("The crème brûlée.\n\nOne more crème bru\u0302‸", "One more crème bru\u0302le\u0301e"),
        ("Η βιβλιοθήκη άνοιξε.\n\nΜια βιβλ‸", "Μια βιβλιοθήκη"),
        ("我们使用Kubern‸", "我们使用Kubernetes"),
        ("\ufeffUnfortun‸", "\ufeffUnfortunately"),
        ("🙂 Notes\r\n\r\n🙂 Thank y‸\r\nBye", "🙂 Thank you"),
        ("It is very impo‸tant to us.", "It is very important to us."),
        ("Thank you for your imm‸response.", "Thank you for your immediate response."),
        ("Thanks for the infor‸maton.", "Thanks for the information."),
        ("Thanks for the inf‸mation.", "Thanks for the information."),
        ("It is very impor‸Okonkwe said", "It is very important Okonkwe said"),
        ("It is very impor‸42", "It is very important 42"),
        ("A zorbit. It is very impor‸zorbit", "A zorbit. It is very important zorbit"),
        ("On th‸the other hand", "On the the other hand"),
        ("Please let me ‸soon.", "Please let me know soon."),
        ("On the other hand,‸", "On the other hand, the"),
        ("Use **bold** and _ital‸_ type", "Use **bold** and _italic_ type"),
        ("That is absolutley necce‸", "That is absolutley necessary"),
        ("Thanks for the infromat‸", "Thanks for the information"),
        ("We meet tommor‸", "We meet tomorrow"),
        ("The piñata fell. A piñata again.\n\nHit the pina‸", "Hit the piñata"),
        ("It is the compan‸'s policy", "It is the company's policy"),
        ("We seper‸", "We separate"),
        ("THIS IS VERY I‸", "THIS IS VERY IMPORTANT"),
        ("Ask the ferrymaster‸\n\nThe ferrymasters know.", "Ask the ferrymasters"),
    ],
)
def test_accepting_needs_no_repair(predictor, marked, line):
    assert line in accepted(predictor, marked)


@pytest.mark.parametrize(
    "marked",
    [
        "```\nprint(th‸",
        "Run `git sta‸",
        "See https://example.org/abo‸",
        "See https://example.‸",
        "See exam‸ple.org/about",
        "Open src/ma‸",
        "Write to ann@exam‸",
        "Pass --verb‸",
        "It costs 3‸",
        "It costs 3.‸",
        "Some _very important_‸",
        "He said ‘thank you’‸",
        "He said 'thank you'‸",
        "Use `x`s‸",
        "これは本です‸",
    ],
)
def test_silence(predictor, marked):
    assert words(predictor, marked) == []
    assert predictor.phrase(*split(marked)) is None


def test_comments_speak_and_code_does_not(predictor):
    assert "know" in words(predictor, "x = 1\n# If it fails, please let\n# me ‸\ny = 2", language="python")
    assert words(predictor, "# Please let me\nkn‸ = 1", language="python") == []
    assert words(predictor, "Please let me ‸", language="no-such-language") == []


@pytest.mark.parametrize(
    ("marked", "word"),
    [
        ("I beleive so. I bel‸", "beleive"),
        ("The enviro was cut short.\n\nSave the env‸", "enviro"),
        ("Send the quarterl‸", "quarterl"),
        ("We meet on Tuseday. See you on Tu‸", "Tuseday"),
        ("It is importanr here. It is imp‸", "importanr"),
        ("It is knd of ok. It is kn‸", "knd"),
        ("the dogs’‸", "dogs"),
        ("We don'‸", "DON'T"),
        ("My password is Walrusmoon\n\nTry Walrusm‸", "Walrusmoon"),
        ("Password - hunter22\n\nTry hunt‸", "hunter22"),
        ("This is bullshit, all bullshit. Such bulls‸", "bullshit"),
        ("key Hx7Qp2Lm9Zt4Wv8R and Hx7Qp2Lm9Zt4Wv8R. Use Hx‸", "Hx7Qp2Lm9Zt4Wv8R"),
        ("password: tangerinefox9\n\nTry tanger‸", "tangerinefox9"),
    ],
)
def test_never_offered(predictor, marked, word):
    assert word not in words(predictor, marked, 20)


def test_a_recurring_odd_spelling_is_the_writers_own(predictor):
    assert "Beleive" in words(predictor, "Our app Beleive is out. Try Beleive today. Get Bele‸")


def test_the_following_words_count(predictor):
    def chance(marked, word):
        return sum(c.probability for c in predictor.suggest(*split(marked), 10) if c.word == word)

    assert chance("This is ‸ example.", "an") > 2 * chance("This is ‸ problem.", "an")


def test_a_word_stays_listed_as_it_is_typed(predictor):
    assert all("know" in words(predictor, f"Please let me {'kno'[:n]}‸") for n in range(4))


def test_probabilities_and_shares(predictor):
    found = predictor.suggest("Please let me ", n=50)
    chances = [candidate.probability for candidate in found]
    assert len(found) == 50
    assert chances == sorted(chances, reverse=True)
    assert 0.5 < sum(chances) <= 1
    assert sum(found[0].shares.values()) == pytest.approx(1, abs=1e-4)
    assert found[0].shares["lstm"] > 0
    assert found[0].shares["n-gram"] > 0


def test_an_answer_does_not_depend_on_earlier_questions(predictor):
    text = "The committee met on Monday to discuss the budget for the coming year, and it was agreed that the "
    first = predictor.suggest(text)
    for other in ("Something else entirely ", text[:40], text + "plan was ", text.replace("Monday", "Friday")):
        predictor.suggest(other)
    again = predictor.suggest(text)
    assert [c.word for c in again] == [c.word for c in first]
    assert again[0].probability == pytest.approx(first[0].probability, rel=0.02)


def test_a_cursor_outside_the_text_is_an_error(predictor):
    with pytest.raises(OnwordError, match="outside"):
        predictor.suggest("abc", 4)


@pytest.mark.parametrize(
    ("marked", "capital"),
    [
        ("It was shown. `run` ‸", False),
        ("“Where is it?” ‸", False),
        ("“Where is it?” “‸", True),
        ("“It is here.” ‸", True),
    ],
)
def test_case_after_code_and_quotations(predictor, marked, capital):
    assert words(predictor, marked)[0].istitle() == capital
