"""A writer says what its format cannot hold."""

from pathlib import PurePath

import pytest

from kalamos import formats
from kalamos.document import Candidate, Guess
from kalamos.errors import KalamosError
from kalamos.formats.plain import read_plain_lines
from kalamos.formats.table import output_format
from kalamos.options import Options

RANKED = Guess("m", 0.6, (Candidate("a", 0.6), Candidate("b", 0.3)))


def plain(text):
    (document,) = formats.parse(text)
    read_plain_lines(document, Options())
    return document


def read():
    document = plain("a-na LUGAL")
    document.lines[0].signs[0].propose("reading", "a", RANKED)
    return document


def parsed():
    document = plain("5 ναί")
    document.sentences[0].words[0].propose("lemma", "ναί", Guess("m", 1.0))
    document.sentences[0].words[0].propose("head", 0, Guess("m", 1.0))
    return document


def respelt():
    document = plain("νέ")
    document.sentences[0].tokens[0].propose("normal", "ναί", RANKED)
    return document


@pytest.mark.parametrize(
    ("make", "format", "lost"),
    [
        (read, "tei", ["alternatives"]),
        (read, "atf", ["alternatives"]),
        (read, "conllu", ["alternative readings"]),
        (read, "text", []),
        (parsed, "tei", ["syntax", "lemmas and tags outside cuneiform"]),
        (parsed, "text", ["a model's lemmas, tags and trees"]),
        (parsed, "agdt", []),
        (respelt, "tei", ["alternatives"]),
        (
            respelt,
            "pairs",
            ["which spellings are a model's (so do not train on it)", "alternative spellings"],
        ),
        (respelt, "json", []),
    ],
)
def test_each_loss_is_told_once(make, format, lost):
    told = []
    formats.render([make(), make()], format, Options(notify=told.append))
    assert told == [f"{format} cannot hold {what}; json can" for what in lost]


def test_showing_a_document_tells_nothing(caplog):
    assert (str(parsed()), caplog.messages) == ("5 ναί", [])


def test_agdt_has_the_words_that_a_model_read_and_says_so():
    document = read()
    words = formats.parse(formats.render([document], "agdt", Options(notify=len)))[0].sentences[0].words
    assert [(word.form, word.extra) for word in words] == [
        ("a-na", {"machine_reading": "m"}),
        ("LUGAL", None),
    ]
    assert not document.sentences


def test_tei_keeps_the_labels_of_prose():
    assert '<p><lb n="1"/>ναί\n<lb n="2"/>οὔ</p>' in formats.render([plain("1 ναί\n2 οὔ")], "tei")


def test_pairs_is_never_silently_empty():
    with pytest.raises(KalamosError, match="this text has none"):
        formats.render([read()], "pairs")


@pytest.mark.parametrize("name", ["out.csv", "out.docx"])
def test_a_suffix_that_kalamos_does_not_write_is_refused(name):
    with pytest.raises(KalamosError, match=r"\.xlsx or \.tsv"):
        output_format("transliterate", "text", None, PurePath(name))
