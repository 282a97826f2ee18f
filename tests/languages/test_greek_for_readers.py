"""What a reader of Greek is shown of a model's analysis."""

import pytest

import kalamos
from kalamos.languages import find_language
from kalamos.scripts.greek.scan import scan

INVENTED = "ὁ δοῦλος γλωσσοκομπάζει καὶ λύει τὸν ἵππον."


def words_of(document):
    return [word for sentence in document.sentences for word in sentence.words]


def test_the_impersonal_verb_has_its_own_gloss():
    dictionary = find_language("grc").open_dictionary()
    assert "must" in dictionary.meanings("δέω", "ἔδει", "v3siia---")[0].gloss
    assert "must" not in dictionary.meanings("δέω", "δέομεν", "v1ppia---")[0].gloss


@pytest.mark.parametrize("format", ["html", "latex"])
def test_a_made_up_lemma_has_a_star_in_an_edition(format):
    written = kalamos.render(
        [kalamos.tag(INVENTED)], format, **{"interlinear": True} if format == "latex" else {}
    )
    assert "dictionary has" in written and "*" in written


def test_a_star_does_not_become_part_of_the_lemma(tmp_path):
    document = kalamos.tag(INVENTED)
    kalamos.write([document], tmp_path / "edition.docx", interlinear=True)
    (again,) = kalamos.read(tmp_path / "edition.docx")
    lemmas = [[(w.lemma, w.is_unattested) for w in words_of(own)[:-1]] for own in (document, again)]
    assert lemmas[0] == lemmas[1] and sum(is_made_up for _, is_made_up in lemmas[0]) == 1


def test_a_glossary_and_a_table_mark_a_made_up_lemma(cli):
    assert cli("glossary", "--text", INVENTED)[1].count("\n*") == 1
    assert cli("tag", "--text", INVENTED, "--to", "tsv")[1].count("\tyes\n") == 1


def test_words_that_treebanks_split_count_as_common(cli):
    assert "οὔτε" not in cli("glossary", "--text", "οὔτε ἵππος οὐδὲ ὄνος.", "--skip-commonest", 200)[1]


def test_a_broken_word_is_no_punctuation_and_an_abbreviation_has_no_lemma():
    words = words_of(kalamos.parse("ἀπέχω [ -ca.?- ]μενος καὶ [....]ντα τὸν [...]ου Σαραπ( ) καὶ"))
    assert not any(word.tag == "u--------" for word in words if word.form.endswith(("μενος", "ντα", "ου")))
    assert next(word for word in words if word.form.startswith("Σαραπ")).lemma is None


def test_illegible_letters_do_not_swallow_a_word_that_has_ended():
    assert [token.text for token in scan(["δραχμὰς ἑκατὸν  ̣ ̣ ̣ καὶ"])][1] == "ἑκατὸν"


def test_a_search_finds_a_verb_under_either_voice():
    key = find_language("grc").lemma_key
    assert key("πορεύομαι") == key("πορεύω") != key("πορίζω")


def test_features_follow_a_tag_that_was_corrected_in_a_ud_file(tmp_path):
    written = kalamos.render([kalamos.parse("ἐγὼ βλέπω τὸ φῶς.", scheme="ud")], "conllu")
    (tmp_path / "own.conllu").write_text(written.replace("\tv1spia---\t", "\tv1spsa---\t"), "utf-8")
    verb = words_of(next(iter(kalamos.read(tmp_path / "own.conllu"))))[1]
    assert "Mood=Sub" in verb.features and verb.is_given("features")


@pytest.mark.parametrize("relation", ["OBJ", "OJB"])
def test_a_mistyped_relation_is_named_when_it_is_converted(cli, tmp_path, relation):
    written = kalamos.render([kalamos.parse("ἐγὼ βλέπω τὸ φῶς.")], "conllu")
    (tmp_path / "own.conllu").write_text(written.replace("\tOBJ\t", f"\t{relation}\t"), "utf-8")
    message = cli("convert", tmp_path / "own.conllu", "--scheme", "ud")[2]
    assert (f"no relation {relation}" in message) == (relation == "OJB")
