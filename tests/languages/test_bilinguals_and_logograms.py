"""Cuneiform that mixes languages: bilinguals, and the logograms of Hittite."""

import pytest

import kalamos
from kalamos.scripts.cuneiform import signlist
from kalamos.scripts.cuneiform.parse import parse_signs

SUMERIAN, AKKADIAN = (
    "udug hul edin-na lu₂ ti-la ba-an-gaz",
    "u₂-tuk-ku lem-nu ša₂ ina ṣe-ri a-me-lu bal-ṭu i-nar-ru",
)
BILINGUAL = f"1. %sux {SUMERIAN}\n2. %akk {AKKADIAN}\n"


def lemmas_in(path):
    (document,) = kalamos.read(path)
    return {word.form: word.lemma for sentence in document.sentences for word in sentence.words}


@pytest.mark.parametrize("order", [("akk", "sux"), ("sux", "akk")])
def test_a_bilingual_that_was_read_from_glyphs_is_tagged_in_two_runs(cli, tmp_path, order):
    glyphs = str(kalamos.cuneify(f"{SUMERIAN}\n{AKKADIAN}\n" * 2, lang="akk")).replace(" ", "")
    paths = [tmp_path / f"{number}.atf" for number in range(3)]
    cli("transliterate", "--text", glyphs, "-o", paths[0])
    for language, source, output in zip(order, paths, paths[1:], strict=False):
        cli("tag", source, "--lang", language, "-o", output)
    lemmas = lemmas_in(paths[2])
    assert (lemmas["lu₂"], lemmas["lem-nu"]) == ("lu", "lemnu")


def test_a_bilingual_that_marks_every_line_needs_no_language(cli):
    status, printed, _ = cli("tag", "--text", BILINGUAL)
    assert status == 0 and "lemnu" in printed


def test_a_hittite_logogram_has_its_own_meaning_or_none():
    singer, bread, woman = kalamos.tag("ᴸᵁ́NAR NINDA-an ᴹᵁᴺᵁˢŠU.GI", lang="hit").sentences[0].words
    assert (singer.gloss, bread.gloss) == ("musician", "bread") and woman.lemma != "ŠU"


def test_numbers_that_may_count_hittite_lines_get_a_notice(cli):
    text = "1 LUGAL-uš pár-ši-ia\n2 nu-kán pa-iz-zi\n3 ma-a-an LUGAL-uš"
    assert "read as numerals" in cli("tag", "--lang", "hit", "--text", text)[2]


@pytest.mark.parametrize("typed", ["A-<šú>", "A-[x]"])
def test_a_logogram_of_one_letter_stays_one_before_a_bracket(typed):
    assert parse_signs(typed)[0].reading == "A"


@pytest.mark.parametrize(("typed", "plain"), [("LAK-777", "LAK777"), ("gurx(SZE.KIN)", "gurx(|SZE.KIN|)")])
def test_a_signs_name_is_read_as_print_has_it(typed, plain):
    glyphs = [[sign.glyph for sign in parse_signs(own, "sux")] for own in (typed, plain)]
    assert glyphs[0] == glyphs[1] and all(glyphs[0])


@pytest.mark.parametrize(("number", "value"), [("ABZ 579", "a"), ("MZL 869", "šu₂"), ("ABZ 545", "šu₂")])
def test_a_common_sign_has_its_number(cli, number, value):
    assert cli("sign", number)[1].split()[0] == signlist.glyphs_of(value)
