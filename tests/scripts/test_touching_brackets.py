"""Brackets that stand where they could be taken for something else."""

import pytest

import kalamos
from kalamos.document import Gap
from kalamos.scripts.cuneiform.parse import parse_signs
from kalamos.scripts.greek.forms import plain_form
from kalamos.scripts.greek.scan import scan


@pytest.mark.parametrize("typed", ["LUGAL[x]", "LUGAL[x x]", "ša[X]", "muh⸢x⸣", "[LUGAL]x", "TIN.TIR[xx]"])
def test_an_x_beyond_a_bracket_is_a_lost_sign(typed):
    signs = parse_signs(typed)
    assert sum(isinstance(sign, Gap) for sign in signs) == typed.lower().count("x")
    assert not any("ₓ" in sign.reading for sign in signs if not isinstance(sign, Gap))


@pytest.mark.parametrize("typed", ["alx(AN)", "[al]x(AN)"])
def test_an_x_before_a_signs_name_is_an_index(typed):
    (sign,) = parse_signs(typed)
    assert sign.reading.startswith("alₓ")


@pytest.mark.parametrize("typed", ["ἀπό[δ[ος]]", "[[ἀπ]όδος]", "ἀπόδ[ος]]", "[[ἀπ]όδος"])
def test_a_restoration_inside_another_deletes_nothing(typed):
    assert plain_form(typed) == "ἀπόδος"
    assert not any(token.deleted for token in scan([f"Ἄλιτι {typed} καὶ [[τῷ]] ἀδελφῷ"])[:3])


@pytest.mark.parametrize("typed", ["[[ἀπόδος]]", "[[[ἀπ]όδος]]", "[[ἀπόδ[ος]]]"])
def test_double_brackets_still_delete(typed):
    assert plain_form(typed) == ""


@pytest.mark.parametrize("format", ["leiden", "epidoc"])
def test_a_regular_spelling_survives_a_line_end(format, cli):
    _, written, message = cli("convert", "--to", format, "--text", "1 καὶ ὀψώ-\n2 νιν (l. ὀψώνιον) ἔπεμψα")
    assert "ὀψώνιον" in written and "normalised" not in message
    assert "ὀψώνιον" in [token.text for token in kalamos.parse(written).sentences[0].tokens]
