import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kalamos import Guess, KalamosError, Sentence, Sign, Word, formats
from kalamos.corpus.store.database import VERSION
from kalamos.corpus.store.texts import StaleRevisionError, Store, UnknownTextError, name_of
from kalamos.document import Document, Line
from kalamos.scripts.cuneiform.tokens import tokenise
from kalamos.scripts.greek.sentences import split_sentences

LETTER = "Ἀπίων τῷ πατρὶ χαίρειν.\nἔρρωσο.\nγράψον μοι.\nἔρρωσο.\n"


def parsed(text=LETTER, model="old"):
    document = formats.parse_one(text)
    split_sentences(document)
    for sentence in document.sentences:
        for number, word in enumerate(sentence.words):
            word.propose("lemma", f"{model}-{word.form}", Guess(model, 0.5))
            word.propose("head", number, Guess(model, 0.5))
    return document


@pytest.fixture
def notices():
    return []


@pytest.fixture
def store(tmp_path, notices):
    with Store(tmp_path / "corpus.db", create=True, notify=notices.append) as opened:
        yield opened


def put(store, document, name=None):
    name = name or name_of(document)
    with store.database.writing() as connection:
        store.put_in(connection, document, name)
    return store.get(name)


def corrected(store, sentence, word, field, value):
    stored = store.get("text")
    stored.document.sentences[sentence].words[word].confirm(field, value)
    return store.correct("text", stored.document, stored.revision)


def test_a_text_comes_back_as_it_was_put(store):
    put(store, parsed())
    assert store.get("text").document == parsed()
    assert [(text.name, text.size) for text in store.texts()] == [("text", 12)]
    assert [text.name for text in store.add(parsed(), parsed())] == ["text (2)", "text (3)"]
    store.remove("text")
    with pytest.raises(UnknownTextError):
        store.get("text")


def test_a_save_against_an_old_revision_is_refused(store):
    first = put(store, parsed())
    corrected(store, 0, 0, "lemma", "mine")
    with pytest.raises(StaleRevisionError):
        store.correct("text", first.document, first.revision)
    assert store.get("text").document.sentences[0].words[0].lemma == "mine"


def test_of_many_saves_at_one_revision_one_wins(store):
    revision = put(store, parsed()).revision

    def save(number):
        document = parsed()
        document.sentences[0].words[0].confirm("lemma", str(number))
        try:
            return store.correct("text", document, revision)
        except StaleRevisionError:
            return None

    with ThreadPoolExecutor(8) as pool:
        (winner,) = filter(None, pool.map(save, range(8)))
    assert store.get("text") == winner


def edit(document, kind, where):
    sentences = document.sentences
    at = where % len(sentences)
    sentence = sentences[at]
    if kind == "lemma":
        sentence.words[where % len(sentence.words)].confirm("lemma", f"mine{where}")
    elif kind == "ellipsis":
        sentence.words.append(Word("[0]", head=0))
    elif kind == "merge" and at:
        first = sentences[at - 1]
        for word in sentence.words:
            word.confirm("head", 0)
            word.token = None if word.token is None else word.token + len(first.tokens)
        sentences[at - 1 : at + 1] = [Sentence(first.tokens + sentence.tokens, first.words + sentence.words)]
    elif kind == "copy":
        sentences.insert(at, deepcopy(sentence))
    elif kind == "delete" and len(sentences) > 1:
        del sentences[at]


EDITS = st.tuples(st.sampled_from(["lemma", "ellipsis", "merge", "copy", "delete"]), st.integers(0, 11))


@settings(max_examples=30)
@given(st.lists(EDITS, max_size=5))
def test_undo_and_redo_walk_through_every_state(tmp_path_factory, edits):
    with Store(tmp_path_factory.mktemp("store") / "c.db", create=True) as store:
        stored = put(store, parsed())
        states = [parsed()]
        for kind, where in edits:
            edit(stored.document, kind, where)
            stored = store.correct("text", stored.document, stored.revision)
            if stored.document != states[-1]:
                states.append(deepcopy(stored.document))
        for state in reversed(states[:-1]):
            stored = store.undo("text", stored.revision)
            assert stored.document == state
        assert not stored.can_undo
        for state in states[1:]:
            stored = store.redo("text", stored.revision)
            assert stored.document == state
        assert not stored.can_redo


def test_a_new_edit_ends_redo(store):
    put(store, parsed())
    stored = store.undo("text", corrected(store, 0, 0, "lemma", "first").revision)
    assert stored.can_redo
    stored = corrected(store, 0, 1, "lemma", "second")
    with pytest.raises(KalamosError, match="nothing to redo"):
        store.redo("text", stored.revision)


def test_a_correction_follows_its_sentence_into_a_new_version(store, notices):
    put(store, parsed())
    corrected(store, 3, 0, "lemma", "ῥώννυμι")
    stored = put(store, parsed("ἔρρωσο.\nκαλῶς ποιήσεις.\n" + LETTER, "new"))
    lemmas = [sentence.words[0].lemma for sentence in stored.document.sentences]
    assert lemmas == ["new-ἔρρωσο", "new-καλῶς", "new-Ἀπίων", "new-ἔρρωσο", "new-γράψον", "ῥώννυμι"]
    assert stored.document.sentences[5].words[0].is_given("lemma")
    assert stored.document.sentences[5].words[1].lemma == "new-."
    assert notices == []
    assert store.undo("text", stored.revision).document.sentences[5].words[0].lemma == "old-ἔρρωσο"


def test_a_merge_of_sentences_survives_and_points_at_the_new_lines(store, notices):
    put(store, parsed())
    stored = corrected(store, 2, 0, "lemma", "γράφω")
    edit(stored.document, "merge", 2)
    store.correct("text", stored.document, stored.revision)
    merged = put(store, parsed("καλῶς.\n" + LETTER, "new")).document.sentences[2]
    assert [(token.text, token.line) for token in merged.tokens[::2]] == [
        ("ἔρρωσο", 2),
        ("γράψον", 3),
        (".", 3),
    ]
    assert merged.words[2].lemma == "γράφω"
    assert notices == []


def test_a_correction_that_no_longer_fits_is_named_kept_and_tried_again(store, notices):
    put(store, parsed())
    corrected(store, 2, 0, "lemma", "γράφω")
    put(store, parsed(LETTER.replace("γράψον", "πέμψον")))
    assert notices == ["text: a correction no longer fits, and is kept aside: lemma of 'γράψον' = 'γράφω'"]
    assert "detached" in [correction.state for correction in store.corrections("text")]
    assert put(store, parsed(model="new")).document.sentences[2].words[0].lemma == "γράφω"
    assert [correction.state for correction in store.corrections()] == ["done"]


def test_an_editors_new_value_is_not_overruled_silently(store, notices):
    put(store, parsed())
    corrected(store, 2, 0, "lemma", "γράφω")
    edition = parsed()
    edition.sentences[2].words[0].confirm("lemma", "γράπτω")
    assert put(store, edition).document.sentences[2].words[0].lemma == "γράφω"
    assert "differs from a correction" in notices[0]


def test_a_models_run_cannot_overwrite_a_correction_or_make_a_cycle_with_it(store):
    put(store, parsed())
    stored = corrected(store, 2, 2, "head", 1)
    rerun = parsed(model="new")
    for word, head in zip(rerun.sentences[2].words, (3, 3, 0), strict=True):
        word.propose("head", head, Guess("new", 0.9))
    with store.database.writing() as connection:
        document = store.update_in(connection, "text", rerun, stored.revision).document
    assert [word.head for word in document.sentences[2].words] == [0, 1, 1]
    assert document.sentences[0].words[0].lemma == "new-Ἀπίων"


def test_a_chosen_reading_survives_a_new_reading_of_the_glyphs(store):
    def read(model, *readings):
        signs = [Sign(glyph) for glyph in "𒀀𒈾𒈗"]
        for sign, reading in zip(signs, readings, strict=True):
            sign.propose("reading", reading, Guess(model, 0.6))
        return Document("tablet", lines=[Line("𒀀𒈾𒈗", signs=signs)])

    stored = put(store, read("old", "a", "na", "LUGAL"))
    stored.document.lines[0].signs[2].confirm("reading", "šar₃")
    store.correct("tablet", stored.document, stored.revision)
    signs = put(store, read("new", "A", "na", "LUGAL")).document.lines[0].signs
    assert [(sign.reading, sign.is_given("reading")) for sign in signs[::2]] == [("A", False), ("šar₃", True)]


def test_a_lemma_and_a_reading_survive_indexing_the_bare_edition_again(store, notices):
    def edition(first_line):
        return formats.parse_one(f"&P000001 = A\n{first_line}2. a-na LUGAL\n")

    document = edition("")
    tokenise(document)
    stored = put(store, document)
    stored.document.sentences[0].words[0].confirm("lemma", "ana")
    stored.document.lines[0].signs[2].confirm("reading", "šar₃")
    stored.document.lines[0].signs[2].role = "syllable"
    store.correct("P000001", stored.document, stored.revision)
    document = put(store, edition("1. um-ma\n")).document
    assert [sentence.words[0].lemma for sentence in document.sentences] == [None, "ana"]
    assert (document.lines[1].signs[2].reading, document.lines[1].signs[2].role) == ("šar₃", "syllable")
    assert notices == []


def foreign_database(path):
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("CREATE TABLE notes (text)")


def newer_corpus(path):
    Store(path, create=True).close()
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {VERSION + 1}")


@pytest.mark.parametrize("create", [False, True])
@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("my notes\n" * 99), "not a kalamos corpus"),
        (lambda path: path.write_text("x"), "not a kalamos corpus"),
        (foreign_database, "not a kalamos corpus"),
        (newer_corpus, "upgrade kalamos"),
    ],
)
def test_another_file_is_refused_and_left_untouched(tmp_path, make, cause, create):
    path = tmp_path / "file"
    make(path)
    before = path.read_bytes()
    with pytest.raises(KalamosError, match=cause):
        Store(path, create)
    assert path.read_bytes() == before
    assert list(tmp_path.iterdir()) == [path]


def test_opening_a_missing_corpus_makes_no_file(tmp_path):
    with pytest.raises(KalamosError, match="no such corpus"):
        Store(tmp_path / "missing.db")
    assert not list(tmp_path.iterdir())
