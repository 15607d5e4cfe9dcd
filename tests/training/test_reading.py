"""Input as people really save it gives the same texts, or a message that names the cause."""

import gzip
import lzma

import pytest

from onword import OnwordError
from onword.training.data.reading import input_files, read_texts
from onword.training.network.vectors import read_vectors

CLEAN = 'id,text,topic\n1,"Rain, then sun; cold.",weather\n2,"Two\nlines, ""quoted""",sport\n'
EXPECTED = [("Rain, then sun; cold.", "weather"), ('Two\nlines, "quoted"', "sport")]


def read(path, content, column="text", label=None):
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(text.text, text.kind) for text in read_texts(input_files([path], column), column, label)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", CLEAN),
        ("A.CSV", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("a.csv", CLEAN.replace("\n", "\r")),
        ("a.csv", 'ID; Text ;Topic\n1;"Rain, then sun; cold.";weather\n;;\n\n2;"Two\nlines, ""quoted""";sport'),
        ("a.csv", "Articles with text,,\nexported today,,\n\n" + CLEAN),
        ("a.csv", "sep=,\n" + CLEAN + "id,text,topic\n"),
        ("a.csv", CLEAN.replace(',"Rain', ', "Rain').replace(',"Two', ', "Two').replace("id,text,", "id, text, ")),
        ("a.tsv", 'id\ttext\ttopic\n1\tRain, then sun; cold.\tweather\n2\t"Two\nlines, ""quoted"""\tsport\n'),
        ("a.csv.gz", gzip.compress(CLEAN.encode(), mtime=0)),
        (
            "a.jsonl.xz",
            lzma.compress(
                b'{"Text": "Rain, then sun; cold.", "topic": "weather"}\n\n'
                + rb'{"text": "Two\nlines, \"quoted\"", "topic": "sport"}'
            ),
        ),
    ],
)
def test_variants_give_the_same_texts(tmp_path, name, content):
    assert read(tmp_path / name, content, label="topic") == EXPECTED


def test_a_very_long_cell(tmp_path):
    assert read(tmp_path / "a.csv", f"text,id\n{'word ' * 100_000}end,1\n")[0][0].endswith("word end")


def test_indents_and_typewriter_quotes_in_a_cell_are_prose(tmp_path):
    content = "text\n\"One.\n\n\tHe said ``no'' twice.\"\n"
    assert read(tmp_path / "a.csv", content) == [('One.\n\nHe said "no" twice.', "")]


def test_a_lone_column_may_hold_bare_commas(tmp_path):
    assert read(tmp_path / "a.csv", "text\nRain, then sun\n") == [("Rain, then sun", "")]


def test_a_tab_separated_file_may_leave_quotes_as_they_are(tmp_path):
    content = 'id\ttext\n1\t"Yes," she said.\n2\tNo.\n'
    assert read(tmp_path / "a.tsv", content) == [('"Yes," she said.', ""), ("No.", "")]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", "id,body\n1,Rain\n", "no column 'text'.*body"),
        ("a.csv", "text,text\nRain,Sun\n", "2 columns"),
        ("a.csv", "id,text\n1,Rain, then sun\n", "line 2.*3 cells"),
        ("a.csv", 'id,text\n1,"Rain\n2,Sun\n', "line 3"),
        ("a.csv", "id,text\n1,café\n".encode("cp1252"), "not UTF-8"),
        ("a.txt", "Rain".encode("utf-16"), "not UTF-8"),
        ("a.txt", "Rain".encode("utf-16-le"), "not UTF-8"),
        ("a.txt.gz", gzip.compress(b"Rain" * 99, mtime=0)[:-9], "cannot be read"),
        ("a.jsonl", '{"text": "Rain"}\n{oops\n', "line 2: not JSON"),
        ("a.jsonl", '{"body": "Rain"}\n', "no field 'text'"),
        ("a.docx", b"PK", "no format"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(tmp_path, name, content, cause):
    with pytest.raises(OnwordError, match=f"{name}.*{cause}"):
        read(tmp_path / name, content)


def test_a_folder_gives_its_prose(tmp_path):
    for name in ("b.md", "a/c.tex.gz", "d.py", "e.png", "f.jsonl", ".git/g.md", "node_modules/h.md"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert [path.name for path in input_files([tmp_path], None)] == ["c.tex.gz", "b.md", "f.jsonl"]


@pytest.mark.parametrize("header", ["", "3 2\n", "\ufeff"])
def test_glove_and_word2vec_files(tmp_path, header):
    (tmp_path / "v.txt").write_text(f"{header}the 1 2\r\nthe cat 9 9\nparis 3 4 \n\n", encoding="utf-8")
    ids, vectors = read_vectors(tmp_path / "v.txt", ["a", "the", "Paris"])
    assert (ids.tolist(), vectors.tolist()) == ([1, 2], [[1, 2], [3, 4]])


def test_a_short_vector_is_an_error(tmp_path):
    (tmp_path / "v.txt").write_text("the 1 2\nparis 3\n")
    with pytest.raises(OnwordError, match="line 2"):
        read_vectors(tmp_path / "v.txt", ["the", "paris"])
