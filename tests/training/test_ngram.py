import math
from collections import Counter
from itertools import product

import numpy as np
import pytest

from onword.models.language import Language
from onword.models.vocabulary import Vocabulary
from onword.training.ngram import counting, smoothing
from onword.training.ngram.arpa import write_arpa
from onword.training.ngram.blending import blend


def build(tmp_path, stream, size, order, how="kneser-ney", max_bytes=math.inf, min_count=1, memory=1e9):
    stream = np.array(stream, np.int32)
    documents = np.array_split(stream, 3)
    options = {"min_count": min_count, "max_bytes": max_bytes, "memory": memory, "scratch": tmp_path}
    counted = counting.count(documents, np.bincount(stream, minlength=size), order, **options)
    return smoothing.estimate(counted, how, max_bytes)


def zipf_stream(length, size):
    """Words that lean on the word before, as in language."""
    draws = np.random.default_rng(0).zipf(1.4, length)
    return [0, *((draws[1:] + draws[:-1] % 3) % (size - 1) + 1).tolist()]


S, A, B, C = range(4)
TINY = [S, A, B, A, B, A, C]  # its first token also stands before it, so the bigrams are SS SA AB BA AB BA AC


def test_kneser_ney_by_hand(tmp_path):
    # Too few counts to estimate discounts, so they are 0.5, 1 and 1.5.
    # Different words before: S 1, A 2, B 1, C 1, so 5 in all, of which 2.5 is discounted and spread evenly.
    unigram = [0.5 / 5 + 0.125, 1 / 5 + 0.125, 0.5 / 5 + 0.125, 0.5 / 5 + 0.125]
    # After A: B twice and C once, so 3 in all, of which 1.5 is discounted.
    after_a = [0.5 * unigram[S], 0.5 * unigram[A], 1 / 3 + 0.5 * unigram[B], 0.5 / 3 + 0.5 * unigram[C]]
    model = build(tmp_path, TINY, 4, 2)
    assert [model.score([C], word) for word in range(4)] == pytest.approx(unigram, rel=1e-4)
    assert model.distribution([A]) == pytest.approx(after_a, rel=1e-4)


def test_discounts_by_hand():
    # Y = 10 / (10 + 2 * 5) = 0.5
    assert smoothing.discounts(np.array([10, 5, 2, 1])) == pytest.approx([0, 0.5, 1.4, 2])


def test_stupid_backoff_by_hand(tmp_path):
    model = build(tmp_path, TINY, 4, 3, "stupid-backoff")
    scores = np.array([0.4 * 0.4 * 1 / 7, 0.4 * 0.4 * 3 / 7, 1, 0.4 * 1 / 3])  # after S A
    assert [model.score([S, A], word) for word in range(4)] == pytest.approx(scores, rel=1e-4)
    assert model.distribution([S, A]) == pytest.approx(scores / scores.sum(), rel=1e-4)


def textbook(stream, size, order):
    """Chen and Goodman's formulas, with no thought for speed."""
    padded = stream[:1] * (order - 1) + stream
    counts = {order: Counter(tuple(padded[at : at + order]) for at in range(len(stream)))}
    for n in range(order - 1, 0, -1):
        counts[n] = Counter(gram[1:] for gram in counts[n + 1])
    discount = {n: smoothing.discounts(np.bincount(list(c.values()), minlength=5)[1:5]) for n, c in counts.items()}

    def distribution(context):
        lower = distribution(context[1:]) if context else np.full(size, 1 / size)
        seen = np.array([counts[len(context) + 1][(*context, word)] for word in range(size)])
        taken = discount[len(context) + 1][np.minimum(seen, 3)]
        return (seen - taken + taken.sum() * lower) / seen.sum() if seen.any() else lower

    return distribution


@pytest.mark.parametrize(("order", "size"), [(2, 60), (3, 60), (4, 60), (5, 60), (5, 40_000)])
@pytest.mark.parametrize("memory", [1e9, 2e6])
def test_it_equals_the_textbook_whatever_the_memory(tmp_path, monkeypatch, order, size, memory):
    monkeypatch.setattr(counting, "CHUNK", 1000)
    stream = [word * (size // 60) for word in zipf_stream(20_000, 60)]
    model, expected = build(tmp_path, stream, size, order, memory=memory), textbook(stream, size, order)
    for at in range(5, 20_000, 1999):
        context = tuple(stream[at - order + 1 : at])
        assert model.distribution(context) == pytest.approx(expected(context), rel=3e-3)


@pytest.mark.parametrize("pruning", [{}, {"min_count": 3}, {"max_bytes": 3000}, {"min_count": 10**6}])
def test_each_contexts_probabilities_sum_to_one(tmp_path, pruning):
    model = build(tmp_path, zipf_stream(20_000, 9), 9, 4, **pruning)
    for context in product(range(9), repeat=3):
        assert sum(model.score(context, word) for word in range(9)) == pytest.approx(1, abs=1e-3)


def test_a_blend_interpolates_and_sums_to_one(tmp_path):
    stream = zipf_stream(600, 9)
    own = build(tmp_path, stream[:200], 9, 3)
    base, base_ids = build(tmp_path, [word % 7 for word in stream], 7, 4), np.array([0, 3, 1, 2, 8, 5, 4], np.int32)
    both = blend(own, base, base_ids, 0.3)
    for context in product(range(9), repeat=3):
        assert sum(both.score(context, word) for word in range(9)) == pytest.approx(1, abs=1e-3)
    for gram in base.listed(3).grams:
        *context, word = base_ids[gram].tolist()
        expected = 0.3 * own.score(context, word) + 0.7 * base.score(gram[:-1].tolist(), gram[-1])
        assert both.score(context, word) == pytest.approx(expected, rel=1e-3)


def test_pruning_meets_the_size(tmp_path):
    model = build(tmp_path, zipf_stream(50_000, 300), 300, 4, max_bytes=20_000)
    assert 18_000 < sum(array.nbytes for level in model.levels for array in level) < 20_100


@pytest.mark.parametrize("how", ["kneser-ney", "stupid-backoff"])
@pytest.mark.parametrize("max_bytes", [math.inf, 20_000])
def test_kenlm_reads_our_arpa_and_gives_our_scores(tmp_path, how, max_bytes):
    kenlm = pytest.importorskip("kenlm", reason="needs `pip install kenlm`")
    stream = zipf_stream(20_000, 300)
    model = build(tmp_path, stream, 300, 4, how, max_bytes)
    vocabulary = Vocabulary([f"w{n}" for n in range(300)], np.ones(300, np.uint32), Language())
    write_arpa(vocabulary, model, tmp_path / "model.arpa")
    text = stream[:500] + stream[1000:500:-1]
    theirs = kenlm.Model(str(tmp_path / "model.arpa")).full_scores(" ".join(f"w{n}" for n in text), False, False)
    ours = [math.log10(model.score(text[:at], word)) for at, word in enumerate(text)]
    assert [score for score, _, _ in theirs] == pytest.approx(ours, abs=1e-4)
