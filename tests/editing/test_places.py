"""Words stay where they were written."""

import pytest

from onword import Predictor
from onword.memory.store import Store
from support import git, is_offered, onword, repository, times, type_and_save, type_in

TEXT = "We asked Aldwyth about it. Then we asked Aldwyth again. "


@pytest.fixture
def writer(model):
    return Predictor(model, "cpu", memory=True)


@pytest.fixture
def spots(writer, tmp_path):
    """Two spots in each of several places, as a path and a language."""
    outer, notes, loose = repository(tmp_path / "outer"), tmp_path / "notes", tmp_path / "loose"
    nested = repository(notes / "nested")
    writer.desk.set_workspace([outer, notes])
    pairs = [[(top / "a.md", "markdown"), (top / "deep/b.md", "markdown")] for top in (outer, notes, nested)]
    pairs += [[(top / "a.md", "markdown"), (top / "b.md", "markdown")] for top in (loose, loose / "below")]
    return [*pairs, [(outer / "draft", "mail"), (loose / "reply", "mail")], [(None, "markdown"), (None, "plaintext")]]


@pytest.mark.parametrize("how", ["open", "typed and saved"])
@pytest.mark.parametrize("place", range(7))
def test_words_are_offered_in_their_own_place_alone(writer, spots, place, how):
    path, language = spots[place][0]
    if how == "open":
        writer.desk.open(TEXT, language, path)
    else:
        type_and_save(writer, path, TEXT, language)
    assert [n for n, (_, other) in enumerate(spots) if is_offered(writer, "Aldwyth", *other)] == [place]


@pytest.mark.parametrize("place", range(3))
def test_a_workspace_file_is_read_for_its_own_place_alone(writer, spots, place):
    spots[place][0][0].write_text(TEXT)
    writer.desk.saved(None)
    assert [n for n, (_, other) in enumerate(spots) if is_offered(writer, "Aldwyth", *other)] == [place]


def test_what_is_typed_in_three_places_is_a_habit(writer, tmp_path):
    offered = []
    for name in "abc":
        type_and_save(writer, tmp_path / name / "a.md", TEXT)
        offered.append(is_offered(writer, "Aldwyth", tmp_path / "elsewhere/a.md"))
    assert offered == [False, False, True]
    writer.desk.set_memory(False)
    assert not is_offered(writer, "Aldwyth", tmp_path / "a/b.md")


def test_what_is_given_to_learn_is_offered_everywhere(writer, tmp_path, model):
    (tmp_path / "old.md").write_text("We met Aldwyth once.")
    onword("learn", tmp_path / "old.md", "--model", model)
    assert is_offered(writer, "Aldwyth", tmp_path / "elsewhere/a.md")


@pytest.mark.parametrize("name", ["private/hr.md", "passwords.md", "docs/secrets.md"])
def test_a_private_file_is_helped_and_gives_nothing_away(writer, tmp_path, home, name):
    root = repository(tmp_path / "work", gitignore="private/\n")
    (root / "public.md").write_text("We asked Brannoch.")
    writer.desk.set_workspace([root])
    document = writer.desk.open(TEXT + "\n\nNothing much happened that day.\n\n" * 2500, path=root / name)
    for typed, word in (("Corwenna left. Ask Aldw", "Aldwyth"), ("yth and Brann", "Brannoch")):
        type_in(writer, document, typed)
        assert word in [candidate.word for candidate in writer.suggest(document)]
    (root / name).parent.mkdir(exist_ok=True)
    (root / name).write_text(document.buffer.text)
    writer.desk.saved(document)
    assert not any(is_offered(writer, word, root / "new.md") for word in ("Aldwyth", "Corwenna"))
    writer.desk.close(document)
    assert not is_offered(writer, "Aldwyth", root / "new.md")
    assert times(Store(home, print)) == {}
    assert "Nothing was learned" in onword("learn", root / name, check=False)


def test_a_file_that_is_ignored_after_it_was_opened_is_not_stored(writer, tmp_path, home):
    root = repository(tmp_path / "work")
    document = writer.desk.open("", path=root / "a.md")
    type_in(writer, document, TEXT)
    (root / ".gitignore").write_text("a.md\n")
    writer.desk.saved(document)
    assert times(Store(home, print)) == {}
    assert not is_offered(writer, "Aldwyth", root / "b.md")


def test_a_repository_of_dotfiles_in_the_home_folder_is_disregarded(writer, tmp_path, monkeypatch):
    user = repository(tmp_path / "user", gitignore="*\n")
    monkeypatch.setenv("HOME", str(user))
    type_and_save(writer, user / "diary/a.md", TEXT)
    assert [is_offered(writer, "Aldwyth", user / folder / "b.md") for folder in ("diary", "work")] == [True, False]


def test_each_repositorys_log_stays_in_it(writer, tmp_path):
    first, second = repository(tmp_path / "first"), repository(tmp_path / "second")
    git(first, "commit", "--allow-empty", "-m", TEXT)
    writer.desk.set_workspace([first, second])
    messages = [root / ".git/COMMIT_EDITMSG" for root in (first, second)]
    assert [is_offered(writer, "Aldwyth", path, "gitcommit") for path in messages] == [True, False]


def test_a_file_found_to_be_private_stays_so_when_it_is_closed(writer, tmp_path):
    root = repository(tmp_path / "work")
    (root / "a.md").write_text(TEXT)
    writer.desk.set_workspace([root])
    assert is_offered(writer, "Aldwyth", root / "b.md")
    (root / ".gitignore").write_text("a.md\n")
    writer.desk.close(writer.desk.open(TEXT, path=root / "a.md"))
    assert not is_offered(writer, "Aldwyth", root / "b.md")


def test_a_word_offered_in_one_document_is_a_paste_in_another(writer, tmp_path, home):
    assert writer.suggest(writer.desk.open(TEXT + "Aldw", path=tmp_path / "passwords.md"))[0].word == "Aldwyth"
    document = writer.desk.open("", path=tmp_path / "work/a.md")
    writer.desk.edit(document, 0, 0, "Aldwyth ")
    writer.desk.saved(document)
    assert times(Store(home, print)) == {}
