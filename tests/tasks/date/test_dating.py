"""`date`: training on a user's table, the guesses, and how they are shown."""

import json
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import kalamos
from kalamos import KalamosError, formats
from kalamos.languages.dates import years_of
from kalamos.languages.years import name_of_years
from kalamos.options import ReadOptions
from kalamos.tasks.date.tables import as_steps, from_steps
from kalamos.tasks.date.terms import prepare, terms_of

KINDS = [
    ("βασιλευοντος πτολεμαιου ζηνωνι", -256, "Philadelphia"),
    ("τραιανου καισαρος του κυριου", 110, "Karanis"),
    ("υπατειας φλαουιου ινδικτιονος", 540, "<b>Aphrodito</b>"),
]
FILLER = ("και", "χαιρειν", "δραχμας", "ερρωσο", "παρα", "σου", "απεχω", "πυρου")
ROMAN = "Τραιανοῦ Καίσαρος τοῦ κυρίου ἀπέχω"


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    chance, rows = random.Random(0), ["id\ttext\tearliest\tlatest\tplace"]
    for number in range(45):
        words, year, place = KINDS[number % 3]
        text = f"{words} {' '.join(chance.sample(FILLER, 4))} δ---ς"
        rows.append(f"p.{number}\t{text}\t{year - number % 4}\t{year + number % 5}\t{place}")
    path = tmp_path_factory.mktemp("dates") / "dated.tsv"
    path.write_text("\n".join(rows), "utf-8")
    return path


@pytest.fixture(scope="module")
def model(table):
    return kalamos.train("date", table, table.parent / "mine", table, lang="grc", settings={"width": 16})


def test_a_text_gets_its_years_its_place_and_the_evidence(model):
    document = kalamos.date(ROMAN, model)
    earliest, latest = years_of(document.meta["date_range"])
    assert 90 < earliest <= years_of(document.meta["date"])[0] <= latest < 130
    assert document.meta["place"] == "Karanis" and not document.is_given("place")
    evidence = document.guess("date").evidence
    assert evidence[0].passage in ROMAN.split()[:4] and not evidence[0].source
    assert [int(item.source[2:]) % 3 for item in evidence if item.source] == [1] * 5


def test_a_given_date_stays_and_is_scored_unseen(model, table):
    document = formats.parse_one(ROMAN)
    document.meta["date"] = "AD 300"
    assert kalamos.date(document, model).meta == {"date": "AD 300", "place": "Karanis"}
    [scores] = kalamos.evaluate("date", document, model)
    assert 170 < scores["years_off"] < 210 and scores["in_range"] == 0 and "place" not in scores
    assert kalamos.date(document, model, overwrite=True).meta["date"] != "AD 300"
    [scores] = kalamos.evaluate("date", table, model)
    assert (scores["texts"], scores["place"]) == (45, 100) and scores["years_off"] < 5


def test_a_text_with_no_known_word_is_not_dated(model):
    with pytest.raises(KalamosError, match="knows none"):
        kalamos.date("ξξξξ ψψψψ", model)


def test_the_command_reports_draws_and_tabulates(cli, model, tmp_path):
    arguments = ("date", "--text", KINDS[2][0], "--model", model.folder)
    status, out, _ = cli(*arguments, "--chart", tmp_path / "date.svg")
    assert status == 0 and "about AD 5" in out and "closest texts" in out
    assert ElementTree.parse(tmp_path / "date.svg").findall(".//{*}rect")
    assert "\tplace\t<b>Aphrodito</b>\t" in cli(*arguments, "--to", "tsv")[1]
    page = cli(*arguments, "--to", "html")[1]
    assert "<svg" in page and "&lt;b&gt;Aphrodito" in page and "<b>Aphrodito" not in page
    assert (
        json.loads(cli(*arguments, "--to", "json")[1])["documents"][0]["guesses"]["date"]["model"] == "mine"
    )


def test_a_corpus_counts_guessed_dates_unless_only_what_is_confirmed(cli, model, tmp_path):
    dated, corpus = tmp_path / "dated.json", tmp_path / "corpus.db"
    cli("date", "--text", ROMAN, "--model", model.folder, "-o", dated)
    cli("index", dated, "--corpus", corpus)
    search = ("search", "κυρίου", "--corpus", corpus, "--by", "century")
    assert "2nd c. AD" in cli(*search)[1]
    assert "2nd c. AD" not in cli(*search, "--confirmed")[1]


@pytest.mark.parametrize(
    ("row", "cause"), [("α\t3rd c.\t300", "no year"), ("α\t250\t200", "after the latest")]
)
def test_a_faulty_row_is_named(row, cause):
    with pytest.raises(KalamosError, match=f":3: .*{cause}"):
        formats.parse(f"text\tearliest\tlatest\nβ\t-250\t-200\n{row}\n")


@given(st.lists(st.integers(-3400, 2000).filter(bool), min_size=2, max_size=2).map(sorted))
def test_years_read_back_as_they_are_written(years):
    assert list(years_of(name_of_years(*years))) == years


@pytest.mark.parametrize(
    ("text", "language", "period"),
    [
        (
            "a-na LUGAL be-li₂-ia\nARAD-ka {m}{d}PA-PAP-AŠ\nlu-u DI-mu a-na LUGAL be-li₂-ia",
            "akk",
            "Neo-Assyrian",
        ),
        ("1(diš) udu niga\nki ab-ba-sa₆-ga-ta\nna-lu₅ i₃-dab₅\nmu en {d}nanna ba-hun", "sux", "Ur III"),
    ],
)
def test_the_shipped_model_tells_a_tablets_language_and_period(text, language, period):
    for given_as in (text, str(kalamos.cuneify(text)).replace(" ", "")):
        document = kalamos.date(given_as)
        assert (document.language, document.meta["period"]) == (language, period)
        assert document.guess("language") and document.guess("period")


def test_the_shipped_model_dates_a_papyrus_by_its_emperor():
    document = kalamos.date("ἔτους ἕκτου Αὐτοκράτορος Καίσαρος Νέρουα Τραιανοῦ Σεβαστοῦ Γερμανικοῦ Δακικοῦ")
    assert 98 <= years_of(document.meta["date"])[0] <= 117


@pytest.mark.parametrize("proposal", ["‡[ιανοῦ]", "‡[ιανοῦ Καίσαρος]"])
def test_a_restorers_proposal_is_no_evidence_of_a_date(model, proposal):
    broken, restored = (kalamos.date(f"Τρα[ca.9]{own} ἀπέχω πυροῦ", model) for own in ("", proposal))
    assert restored.meta == broken.meta and restored.guess("date") == broken.guess("date")


def test_a_table_of_dates_is_not_taken_for_a_text(model):
    with pytest.raises(KalamosError, match="cannot be read back"):
        formats.parse(kalamos.render(kalamos.date(ROMAN, model), "tsv"))


def test_training_on_few_texts_reports_few_epochs(table, tmp_path, capsys):
    kalamos.train("date", table, tmp_path / "few", lang="grc", settings={"width": 4, "epochs": 100})
    assert capsys.readouterr().err.count("training: epoch ") == 20


def test_a_tablet_in_conllu_is_dated_as_its_lines_are(tmp_path):
    text = "1(diš) udu niga\nki ab-ba-sa₆-ga-ta\nmu en {d}nanna ba-hun"
    kalamos.write(kalamos.tag(text, lang="sux"), tmp_path / "tablet.conllu")
    (document,) = kalamos.read(tmp_path / "tablet.conllu")
    assert kalamos.date(document).guess("period") == kalamos.date(text).guess("period")
    assert document.meta["period"] == "Ur III"


LETTER = "a-na LUGAL be-li₂-ia\nARAD-ka {m}{d}PA-PAP-AŠ\nlu-u DI-mu a-na LUGAL be-li₂-ia"


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize(
    ("date", "periods"),
    [
        ("1650 BC", {"Old Babylonian"}),
        ("13th c. BC", {"Middle Assyrian", "Middle Babylonian"}),
        ("3200 BC", set()),  # the model has learnt no period so early
    ],
)
def test_a_guessed_period_agrees_with_a_given_date(date, periods, overwrite):
    document = kalamos.date(LETTER)
    assert document.meta["period"] == "Neo-Assyrian"
    document.meta["date"] = date
    guess = kalamos.date(document, overwrite=overwrite).guess("period")
    assert {one.value for one in (guess.candidates if guess else ())} == periods
    assert document.meta["date"] == date and ("period" in document.meta) == bool(periods)


def test_a_guessed_date_agrees_with_a_given_period(model):
    document = formats.parse_one(ROMAN)
    document.meta["period"] = "Ptolemaic"
    assert years_of(kalamos.date(document, model).meta["date_range"])[1] < 0


def test_a_guessed_range_goes_when_a_date_is_given(model):
    document = kalamos.date(ROMAN, model)
    document.meta["date"] = "AD 300"
    assert "date_range" not in kalamos.date(document, model).meta


def test_an_iota_on_the_line_is_evidence_and_accents_are_none():
    def terms(text):
        document = formats.parse_one(text)
        prepare(document, ReadOptions())
        return terms_of(document).hashes.tolist()

    assert (
        terms("παρ’ Ὥρῳ τοῖς ἀδελφ[οῖ]ς̣") == terms("παρ ωρω τοισ αδελφοισ") != terms("παρ ωρωι τοισ αδελφοισ")
    )


def test_a_long_text_is_learnt_in_pieces_and_named_once(table, tmp_path):
    long = f"long\t{'αρταβαι κριθης ωρου ' * 300}\t200\t200\tKaranis"
    (tmp_path / "more.tsv").write_text(f"{table.read_text('utf-8')}\n{long}", "utf-8")
    model = kalamos.train("date", tmp_path / "more.tsv", tmp_path / "m", lang="grc", settings={"epochs": 1})
    assert model.json("catalogue.json.gz", list[str]).count("long") == 5
    evidence = kalamos.date("ἀρτάβαι κριθῆς", model).guess("date").evidence
    assert [item.source for item in evidence if item.source] == ["long"]


@given(st.lists(st.integers(0, 255)), st.sampled_from([np.uint8, np.uint16, np.uint32]))
def test_numbers_come_back_from_their_steps(numbers, kind):
    assert from_steps(as_steps(np.array(numbers, kind))).tolist() == numbers


def test_punctuation_is_no_telling_word(model):
    evidence = kalamos.date("Τραιανοῦ. Καίσαρος, τοῦ κυρίου", model).guess("date").evidence
    assert {item.passage for item in evidence if not item.source} == set(ROMAN.split()[:4])


@pytest.mark.parametrize("is_familiar", [True, False])
def test_only_a_text_unlike_the_dated_ones_gets_a_notice(model, is_familiar):
    other = "" if is_familiar else "κατέβην χθὲς εἰς Πειραιᾶ μετὰ Γλαύκωνος"
    notices = []
    kalamos.date(f"{KINDS[1][0]} {other} " * 6, model=model, lang="grc", notify=notices.append)
    assert ["unlike the dated texts" in notice for notice in notices] == [True] * (not is_familiar)


def test_the_shipped_model_refuses_literature_and_dates_a_letter():
    prose = (
        "κατέβην χθὲς εἰς Πειραιᾶ μετὰ Γλαύκωνος τοῦ Ἀρίστωνος προσευξόμενός τε τῇ θεῷ καὶ ἅμα τὴν ἑορτὴν "
        "βουλόμενος θεάσασθαι τίνα τρόπον ποιήσουσιν ἅτε νῦν πρῶτον ἄγοντες. καλὴ μὲν οὖν μοι καὶ ἡ τῶν "
        "ἐπιχωρίων πομπὴ ἔδοξεν εἶναι, οὐ μέντοι ἧττον ἐφαίνετο πρέπειν ἣν οἱ Θρᾷκες ἔπεμπον."
    )
    with pytest.raises(KalamosError, match="reads like literature"):
        kalamos.date(prose)
    assert kalamos.date("Ἀπίων τῷ πατρὶ πλεῖστα χαίρειν. πρὸ μὲν πάντων εὔχομαί σε ὑγιαίνειν").guess("date")


def test_a_report_is_not_taken_for_a_text(cli, model, tmp_path):
    cli("date", "--text", ROMAN, "--model", model.folder, "-o", tmp_path / "report.txt")
    with pytest.raises(KalamosError, match="a report of `date`"):
        list(kalamos.read(tmp_path / "report.txt"))
