import pytest

import kalamos
from kalamos.document import Document, Sentence, Token, Word
from kalamos.languages import find_language
from kalamos.languages.greek import attested, dictionary
from kalamos.languages.greek.spelling import greek_key
from kalamos.languages.meanings import meaning, morphology, with_glosses


def word_in(text, form):
    return next(w for sentence in kalamos.tag(text).sentences for w in sentence.words if w.form == form)


def treebank(form, lemma, tag):
    return Document("t", "grc", sentences=[Sentence([Token(form)], [Word(form, 0, lemma, tag=tag)])])


@pytest.mark.parametrize(
    ("text", "form", "lemma"),
    [
        ("ἤγγικεν ἡ βασιλεία τοῦ θεοῦ.", "ἤγγικεν", "ἐγγίζω"),
        ("τὸ βάπτισμα Ἰωάννου.", "Ἰωάννου", "Ἰωάννης"),
        ("σὺ εἶ ὁ Χριστός.", "Χριστός", "Χριστός"),
        ("καὶ εἶπεν· Λάβετε, τοῦτό ἐστιν τὸ σῶμά μου.", "Λάβετε", "λαμβάνω"),
    ],
)
def test_an_attested_lemma_wins(text, form, lemma):
    word = word_in(text, form)
    assert (word.lemma, word.guess("lemma").unattested) == (lemma, False)


def test_a_made_up_lemma_is_marked_and_has_no_gloss():
    word = word_in("ὁ ἀνὴρ βλαμπυρίζει τὸν οἶνον.", "βλαμπυρίζει")
    assert word.guess("lemma").unattested
    assert word.gloss is None


def test_only_a_treebanks_lemma_is_disputed():
    key = greek_key("Ἰωάννου")
    assert attested.disputes(key, "n", "Ἰώαννης", True)
    assert not attested.disputes(key, "n", "Ἰωαννᾶς", True)
    assert not attested.disputes(greek_key("λόγου"), "n", "λόγος", False)


def test_rows_spell_their_lemmas():
    assert "φέρω" in {use.lemma for use in dictionary.uses(greek_key("ἤνεγκε"))}
    assert {"βίος", "βιός"} <= set(dictionary.spelt("βιος"))
    assert dictionary.uses("ξξξ") == []


@pytest.mark.parametrize(
    ("text", "form", "meaning"),
    [
        ("ἔδησαν αὐτόν.", "ἔδησαν", "bind"),
        ("δεῖται χρημάτων.", "δεῖται", "lack"),
        ("οἶδα ὅτι ἦλθεν.", "ὅτι", "that"),
    ],
)
def test_homonyms_have_their_own_glosses(text, form, meaning):
    word = word_in(text, form)
    assert meaning in word.gloss
    assert word.guess("gloss").probability <= word.guess("lemma").probability


@pytest.mark.parametrize(("lemma", "meaning"), [("δέω1", "bind"), ("δέω2", "need"), ("γίνομαι", "become")])
def test_a_treebanks_lemma_is_looked_up_in_a_copy(lemma, meaning):
    document = treebank("δεῖν", lemma, "v--pna---")
    word = with_glosses(document).sentences[0].words[0]
    assert meaning in word.gloss and word.guess("gloss")
    assert document.sentences[0].words[0].gloss is None


def test_a_gloss_follows_a_corrected_lemma_and_a_persons_stays():
    document = kalamos.tag("ὁ λόγος γράφει")
    _, noun, verb = document.sentences[0].words
    noun.lemma, verb.gloss = "ἵππος", "scribbles"
    for written in (kalamos.render(document, "conllu"), kalamos.render(kalamos.tag(document), "conllu")):
        assert "horse" in written and "Gloss=scribbles" in written


def test_readers_get_glosses_and_morphology_but_treebanks_stay_as_they_are():
    document = treebank("ἔγραψε", "γράφω", "v3saia---")
    described = morphology(document, document.sentences[0].words[0])
    assert described == "verb, 3rd person singular aorist indicative active"
    for format in ("html", "tsv"):
        written = kalamos.render(document, format)
        assert described in written and "write" in written
    assert "Gloss" not in kalamos.render(document, "conllu")


def test_the_commonest_words():
    assert find_language("grc").commonest(2) == ["ὁ", "καί"]
    assert find_language("akk").commonest(2) is None


def test_a_glossary_leaves_out_the_commonest_words(cli):
    text = "ὁ γεωργὸς γίνεται κάμηλος."
    assert "γίγνομαι" in cli("glossary", "--text", text)[1]
    status, printed, _ = cli("glossary", "--text", text, "--skip-commonest", 100)
    assert (status, "camel" in printed, "γίγνομαι" in printed) == (0, True, False)


def test_a_glossary_marks_the_gloss_of_a_persons_lemma_but_not_its_citation():
    [entry] = kalamos.glossary(treebank("γίνεται", "γίνομαι", "v3spie---"))
    assert (entry.gloss, entry.machine) == ("become, be born‡", 0)
    assert kalamos.glossary(treebank("γίνεται", "γίνομαι", "v3spie---"), skip_commonest=100) == []


def test_a_treebanks_lemma_is_shown_with_a_gloss_unless_a_person_took_it_away():
    document, word = Document(language="grc"), Word("λόγον", 0, "λόγος")
    assert "word" in meaning(document, word)
    word.withhold("gloss")
    assert meaning(document, word) is None


def gloss_of(lemma, tag, form=None):
    return meaning(Document(language="grc"), Word(form or lemma, 0, lemma, tag=tag.ljust(9, "-")))


@pytest.mark.parametrize(
    ("lemma", "tag", "expected"),
    [
        ("καλῶς", "d", "well"),
        ("ὀξύς", "a", "sharp"),
        ("κύριος", "n", "lord"),
        ("κύριος", "a", "valid"),
        ("κύριος1", "n", "having power"),
        ("γινώσκω", "v", "to know"),
        ("ἐπειδή", "c", "since"),
        ("Παῦνι", "n", "month"),
        ("διανοέω", "v", "intend"),
        ("σιτόλογος", "n", "collector"),
    ],
)
def test_a_common_word_has_its_usual_sense(lemma, tag, expected):
    assert expected in gloss_of(lemma, tag)


def test_a_word_does_not_take_the_gloss_of_another_with_its_letters():
    assert "collector" not in (gloss_of("σιτόλογος", "v") or "")
    assert gloss_of("μάκαι", "n") is None  # Μάκαι are a people


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("κθ", "(the number 29)"),
        ("ρ[ι]ϛ", "(the number 116)"),
        ("γ\u02b9", "(a number)"),
        ("αφ", "(a number)"),
    ],
)
def test_a_numeral_has_its_value_unless_that_is_in_doubt(form, expected):
    assert gloss_of("κθ\u02b9", "m", form) == expected


@pytest.mark.parametrize(
    ("query", "lemma"), [("λόγος", "λόγος"), ("λογος", "λόγος"), ("ἤγγικεν", "ἐγγίζω"), ("Ἤνεγκε", "φέρω")]
)
def test_a_word_is_looked_up(query, lemma):
    found = kalamos.lemma(query)[0]
    assert (found.lemma, found.language, bool(found.senses)) == (lemma, "grc", True)


def test_the_command_gives_homonyms_and_offers_no_other_language(cli):
    status, printed, _ = cli("lemma", "δέω")
    assert (status, "bind" in printed, "lack" in printed) == (0, True, True)
    status, _, said = cli("lemma", "βλαμπυρίζω")
    assert (status, said.strip()) == (1, "no lemma 'βλαμπυρίζω'")


def test_a_glossary_has_a_lemma_once_whatever_its_part_of_speech():
    uses = [treebank("καὶ", "καί", f"{kind}--------") for kind in "dcc"]
    assert [(entry.pos, entry.count) for entry in kalamos.glossary(uses)] == [("CCONJ, ADV", 3)]
