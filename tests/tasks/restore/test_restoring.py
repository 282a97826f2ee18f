"""The shipped restorers and a user's own, on what an editor types."""

import csv
import io
import json
import re

import pytest

import kalamos
from kalamos import KalamosError
from kalamos.document import Gap
from kalamos.formats.restorations import listed_breaks
from kalamos.scripts.greek.script import GREEK

GREETING = "Ἀπολλώνιος τῷ ἀδελφῷ πλεῖστα χ[.....]ν. πρὸ μὲν πάντων εὔχο[ca.5] ὑγιαίνειν"
RESTORED = "Ἀπολλώνιος τῷ ἀδελφῷ πλεῖστα χ[.....]‡[αίρει]ν. πρὸ μὲν πάντων εὔχο[ca.5]‡[μαί σε] ὑγιαίνειν"
OWN_SIGNS = "1. {m}zu-zu-ga-ri DUMU {m}pi-pi-ru-uk-ku\n2. ina URU ṭu-ṭu-me-ni"
OWN_LETTERS = "Ζαβδοκαρψὴς υἱὸς Ψιγγοβραξίου ἀπὸ Ξουφθανδρέων"


def first_break(text, **options):
    return next(listed_breaks(kalamos.restore(text, **options)))


@pytest.mark.parametrize(
    ("broken", "restored"),
    [
        (GREETING, RESTORED),
        ("a-na LUGAL be-[x x] ARAD-ka", "a-na LUGAL be-[‡li₂-‡ia] ARAD-ka"),
        (
            "mu {d}amar-{d}[x] lugal-e ur-bi₂-[x]{ki} mu-hul",
            "mu {d}amar-{d}[‡suen] lugal-e ur-bi₂-[‡lum]{ki} mu-hul",
        ),
    ],
)
def test_a_formula_is_restored_in_whole_words_with_no_language_stated(broken, restored):
    assert str(kalamos.restore(broken)) == restored


def test_an_open_break_is_as_long_as_its_parallels():
    listed = first_break("{d}AG u {d}AMAR.UTU a-na [...] lik-ru-bu", top=5)
    assert {"LUGAL EN-ia", "LUGAL be-li₂-ia"} <= {own.value for own in listed.candidates}
    assert all(
        " " not in own.value for own in first_break("a-na [...] lik-ru-bu", longest_break=1).candidates
    )


@pytest.mark.parametrize(
    ("typed", "sizes"), [("[...]", {3}), ("[.......]", {7}), ("[ca.8]", {6, 7, 8, 9, 10})]
)
def test_every_completion_has_the_stated_size(typed, sizes):
    candidates = first_break(f"ὁμολογῶ ἀπ{typed} παρὰ σοῦ", top=20).candidates
    assert len(candidates) > 5 and {sum(map(str.isalpha, own.value)) for own in candidates} <= sizes
    shares = [own.probability for own in candidates]
    assert shares == sorted(shares, reverse=True) and sum(shares) < 1.001


@pytest.mark.parametrize("text", ["ξανθὸς [.........] ῥύγχος", "ṭu-ṭu [x x x x] zu-uk"])
def test_where_nothing_is_likely_the_break_stays_and_candidates_are_listed(cli, text):
    _, printed, message = cli("restore", "--text", text)
    assert printed == text + "\n" and "--top" in message
    assert cli("restore", "--text", text, "--top", 3)[1].splitlines()[1].count("%") == 3


@pytest.mark.parametrize("text", [GREETING, "a-na LUGAL be-[x x] ARAD-ka"])
def test_parallels_are_named_in_every_format_that_people_read(cli, text):
    parallel = first_break(text).candidates[0].evidence[0]
    shown = {
        to: cli("restore", "--text", text, "--to", to, "--top", 2)[1]
        for to in ("text", "tsv", "json", "html")
    }
    assert f"{parallel.source}\t{parallel.passage}" in shown["text"]
    cells = [row["parallels"] for row in csv.DictReader(io.StringIO(shown["tsv"]), delimiter="\t")]
    assert any(cell.startswith(f"{parallel.source}: {parallel.passage}") for cell in cells)
    assert json.dumps(parallel.passage, ensure_ascii=False) in shown["json"]
    assert f"<cite>{parallel.source}</cite>" in shown["html"]


def test_a_rejected_proposal_stays_rejected():
    signs, letters = kalamos.restore("a-na LUGAL be-[x]-ia"), kalamos.cuneify("a-na LUGAL be-[x]-ia")
    (gap,) = [sign for sign in signs.lines[0].signs if isinstance(sign, Gap)]
    gap.confirm("proposal", [])
    assert str(kalamos.restore(signs)) == "a-na LUGAL be-[x]-ia"
    letters = kalamos.formats.parse_one(GREETING)
    next(unit.gap for unit in GREEK.units(letters) if unit.gap).confirm("proposal", [])
    assert str(kalamos.restore(letters)) == RESTORED.replace("‡[αίρει]", "")


def test_a_greek_restoration_can_be_parsed():
    (*_, sentence) = kalamos.parse(kalamos.restore(GREETING)).sentences
    assert "εὔχομαι" in [word.lemma for word in sentence.words]


def test_a_text_is_its_own_parallel():
    best = first_break(f"{OWN_SIGNS}\n3. {{m}}zu-zu-ga-ri DUMU {{m}}pi-pi-[x x]-ku").candidates[0]
    assert (best.value, best.evidence[0].source) == ("ru-uk", "this text 1")


@pytest.mark.parametrize(
    ("own", "language", "broken", "lost"),
    [
        (OWN_SIGNS, "akk", "{m}zu-zu-ga-ri DUMU {m}pi-pi-[x x]-ku ina URU", "ru-uk"),
        (OWN_LETTERS, "grc", "Ζαβδοκαρψὴς υἱὸς Ψιγ[......]ίου ἀπὸ Ξουφθανδρέων", "γοβραξ"),
    ],
)
def test_a_users_texts_are_cited_from_a_corpus_and_from_a_model(tmp_path, own, language, broken, lost):
    (tmp_path / "mine.txt").write_text(own, "utf-8")
    with kalamos.open_corpus(tmp_path / "corpus", create=True) as corpus:
        corpus.index(tmp_path / "mine.txt", lang=language)
    model = kalamos.train("restore", tmp_path / "mine.txt", tmp_path / "model", lang=language)
    assert first_break(broken, lang=language).candidates[0].value != lost
    for options in ({"corpus": tmp_path / "corpus"}, {"model": model.folder}):
        best = first_break(broken, lang=language, **options).candidates[0]
        assert (best.value, best.evidence[0].source) == (lost, "mine 1")


def test_no_restorer_runs_on_a_language_that_it_does_not_know():
    with pytest.raises(KalamosError, match="no model for 'hit'"):
        kalamos.restore("nu-za [x] e-eš-ta", lang="hit")
    with pytest.raises(KalamosError, match="is for greek texts"):
        kalamos.restore("a-na LUGAL be-[x]-ia", "restore-grc")


def test_a_fragment_is_identified_with_no_corpus(cli):
    (hit, *_) = kalamos.parallels("{d}AG u {d}AMAR.UTU a-na [...] lik-ru-bu", 3)
    assert hit.similarity > 0.9 and hit.reference
    status, printed, _ = cli("search", "--parallels", "Κόμων Μουσαίου τοῦ Ἡρακλείτου\nΠεκύσι Ὥρου χαίρειν")
    assert status == 0 and "bgu.1.100" in printed


def test_a_long_fragment_finds_the_texts_that_share_one_line():
    (hit, *_) = kalamos.parallels(
        "Ζαβδοκαρψὴς Ψιγγοβραξίου Ξουφθανδρέων\n" * 12 + "πρὸ μὲν πάντων εὔχομαί σε ὑγιαίνειν", 3
    )
    assert "εὔχομαί σε" in hit.match and hit.similarity < 0.2


@pytest.mark.parametrize("text", ["ὁμολογῶ ἀπ[......] παρὰ σοῦ", "a-na LUGAL [x x] lik-ru-bu"])
def test_asking_for_more_candidates_overturns_none(text):
    few, many = (first_break(text, top=top).candidates for top in (5, 20))
    assert many[:5] == few and len({own.value for own in many}) == len(many) > 10


def test_a_lone_break_that_is_left_has_its_candidates_named(cli, tmp_path):
    message = cli("restore", "--text", "{d}AG u {d}AMAR.UTU a-na [...]", "-o", tmp_path / "out.txt")[2]
    assert "LUGAL EN-ia lik-ru-bu (" in message and "cannot hold" not in message


def test_a_table_of_lacunae_is_scored(tmp_path):
    rows = [
        "before\tletters\tlost\tafter",
        "τωι αδελφωι πλειστα χαι\t4\tρειν \tκαι δια--- παντοσ",
        "και \t3\tξψζ\t του",
    ]
    (tmp_path / "gaps.tsv").write_text("\n".join(rows), "utf-8")
    (scores,) = kalamos.evaluate("restore", tmp_path / "gaps.tsv")
    assert (scores["top1"], scores["top20"], scores["breaks"], scores["cer"]) == (
        50,
        50,
        2,
        round(300 / 7, 2),
    )


def test_a_proposal_inside_a_word_is_written_as_no_abbreviation():
    restored = kalamos.restore("τῷ ἀδελφῷ πλεῖστα χ[.....]ν (ἔτους)")
    assert " χ<:[αίρει(?)]=kalamos" in kalamos.render([restored], "leiden")
    assert kalamos.render([restored], "epidoc").count("<expan>") == 1


@pytest.mark.parametrize("text", ["a-na LUGAL be-<<x>>-ia", "a-na LUGAL be-<x>-ia"])
def test_nothing_is_proposed_for_a_sign_that_the_editor_excised_or_found_omitted(text):
    assert str(kalamos.restore(text)) == text


def test_a_table_of_completions_is_not_taken_for_a_text(cli, tmp_path):
    cli("restore", "--text", GREETING, "-o", str(tmp_path / "breaks.tsv"))
    with pytest.raises(KalamosError, match="cannot be read back"):
        list(kalamos.read(tmp_path / "breaks.tsv"))


def test_a_proposal_does_not_help_to_find_its_own_parallels():
    broken, restored = (
        [(hit.text, hit.similarity) for hit in kalamos.parallels(f"τῷ κυρίῳ Σαρ[- - -]{own} ἐκομισάμην", 3)]
        for own in ("", "‡[άπιδι καὶ]")
    )
    assert broken and restored == broken


@pytest.mark.parametrize(
    "text",
    [
        "a-na A-šur URU.ti-ti LUGAL be-[x]-ia",
        "3. Aš-šur-PAP a-na LUGAL be-[x x] ARAD-ka m.Ba-ni-i",
        "a-na LUGAL EN-ia ARAD-ka ᵐBa-ni-i lu-u DI-mu a-[x] LUGAL EN-ia KUR.Aš-šur",
    ],
)
def test_a_line_with_a_proposal_keeps_its_editors_spelling(text):
    restored = str(kalamos.restore(text, lang="akk"))
    assert "‡" in restored and re.sub(r"\[.*\]", "", restored) == re.sub(r"\[.*\]", "", text)


@pytest.mark.parametrize(
    ("text", "proposed"),
    [
        ("ΤΩΙ ΑΔΕΛΦΩΙ ΠΛΕΙΣΤΑ Χ[.....]Ν", "ΑΙΡΕΙ"),
        ("τῷ ἀδελφῷ πλεῖστα ΧΑΙ[..]ΙΝ", "ΡΕ"),
        ("Ἀπολλώνιοϲ τῷ ἀδελφῷ πλ[....]α χαίρειν", "εῖϲτ"),
    ],
)
def test_a_proposal_is_in_the_letters_of_its_text(text, proposed):
    assert f"‡[{proposed}]" in str(kalamos.restore(text))


@pytest.mark.parametrize("size", ["[9-2]", "[ca.9-2]", "[ca.0]"])
def test_an_impossible_size_is_named_and_costs_only_its_break(cli, size):
    status, printed, message = cli("restore", "--text", f"{GREETING} καὶ τὸ προσκύ{size} σου")
    assert status and size in message and printed == f"{RESTORED} καὶ τὸ προσκύ{size} σου\n"


def test_a_range_may_start_at_nothing():
    assert "‡[ρε]" in str(kalamos.restore("τῷ ἀδελφῷ πλεῖστα χαί[0-3]ιν"))


@pytest.mark.parametrize(
    ("text", "language"),
    [("1(diš) udu [x]", "sux"), ("mu [x] lugal", "sux"), ("iti [x]-kin-ku₅", "sux"), ("a-na [x]", "akk")],
)
def test_a_few_signs_go_to_the_restorer_of_their_likelier_language(text, language):
    assert first_break(text).model == f"restore-{language}"


@pytest.mark.parametrize("remark", ["(rest broken)", "$ 20 lines missing", "rev.\n(Anfang abgebrochen)"])
def test_a_formula_does_not_run_on_across_lost_lines(remark):
    text = "4. {{d}}AG u {{d}}AMAR.UTU a-na LUGAL be-li₂-ia\n{}\n5. [x x x]\n6. ina UGU ANŠE.KUR.RA-MEŠ"
    assert first_break(text.format("(ruling)")).is_proposed
    assert not first_break(text.format(remark)).is_proposed


def test_a_break_that_touches_a_sign_keeps_its_size():
    assert str(kalamos.restore("a-na LUGAL be[x x] ARAD-ka")).count("‡") == 2


def test_a_break_of_about_sixty_letters_gets_no_candidates():
    assert not list(listed_breaks(kalamos.restore("ὁμολογῶ [ -ca.60- ] παρὰ σοῦ")))


def test_a_late_babylonian_text_may_say_so():
    assert first_break("ina IGI {m}{d}AG-[x x] DUMU", period="Late Babylonian").candidates
