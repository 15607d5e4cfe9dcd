import pytest

from onword.text import formats, tokens


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("It's well-known. So Ann says", "<paragraph> ^It's well - known . ^So Ann says"),
        ("don’t cafe\u0301", "<paragraph> don't café"),
        ("a hard\r\nwrap\r\n\r\nNext", "<paragraph> a hard wrap <paragraph> ^Next"),
        ("# Title\n\n- One\n- two", "<heading> ^Title <item> ^One <item> two"),
        ('he said, "Yes." Then', "<paragraph> he said , “ Yes . ” ^Then"),
        ("see Mr. Li, e.g. Here", "<paragraph> see Mr <dot> Li , e.g. Here"),
        ("in 1999, 3.5% of x86 foo_bar", "<paragraph> in <year> , <number> of x86 foo_bar"),
        ("at https://a.example/b, ~/x or a@b.example.", "<paragraph> at <link> , <link> or <link> ."),
        ("run `x` with --all in a.py - now", "<paragraph> run <code> with <code> in <code> — now"),
        ("我用Python写", "<paragraph> <unspaced> Python <unspaced>"),
        ("हिन्दी भाषा", "<paragraph> हिन्दी भाषा"),
        ("a " + "x" * 49, "<paragraph> a <code>"),
        ("a Zk4qW9rTb2Xn7Lc5", "<paragraph> a <code>"),
    ],
)
def test_tokens(text, expected):
    found = tokens.tokenize(formats.mask_text(text, formats.for_language("markdown")), frozenset({"Mr"}))
    assert " ".join(found).replace(tokens.OPENER, "^") == expected
