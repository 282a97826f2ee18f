import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from kalamos.scripts.cuneiform import signlist
from kalamos.scripts.cuneiform.sign_index import compile_sign_index
from kalamos.scripts.cuneiform.signlist import canonical, glyphs_of, look_up, name_of, values_of


@pytest.mark.parametrize(
    ("reading", "glyphs"),
    [
        ("ša₂", "𒃻"),
        ("LUGAL", "𒈗"),
        ("lugal", "𒈗"),
        ("d", "𒀭"),
        ("m", "𒁹"),
        ("MEŠ", "𒈨𒌍"),
        ("IBILA", "𒌉𒍑"),
        ("murgu", "𒋞"),
        ("|KA×MI|", "𒅸"),
        ("|EZEN×GU₄|", "𒍷"),
        ("|EN.NUN|", "𒂗𒉣"),
        ("|ŠU+LAGAB|", "𒋗𒆸"),
        ("alₓ(AN)", "𒀭"),
        ("NERGALₓ(|U.GUR|)", "𒌋𒄥"),
        ("LU₂~v", "𒇽"),
        ("TA@v", "𒋬"),
        ("BA@v", "𒁀"),
        ("LU₂@s", "𒈕"),
        ("15", "𒌋𒐊"),
        ("02", "𒈫"),
        ("850", "𒐞𒐘𒌋"),
        ("1/2", "𒈦"),
        ("2(u)", "𒌋𒌋"),
        ("3(BAN₂)", "𒑑"),
    ],
)
def test_a_reading_gives_its_glyphs(reading, glyphs):
    assert glyphs_of(reading) == glyphs


@pytest.mark.parametrize(
    "reading", ["tuu", "x", "X", "n", "n(ban₂)", "", "alₓ", "0", "|A.TUU|", "|KA×TUU|", "LA₂@r"]
)
def test_what_names_no_sign_has_no_glyphs(reading):
    assert glyphs_of(reading) is None
    assert not signlist.is_listed(reading)


def test_a_listed_sign_may_lack_an_encoding():
    assert signlist.is_listed("muru₁₃")
    assert glyphs_of("muru₁₃") is None


@given(st.text("aAnx|.+×()~@v₂ₓ0123/", max_size=14))
def test_any_reading_gives_canonical_glyphs_or_nothing(reading):
    glyphs = glyphs_of(reading)
    assume(glyphs is not None)
    assert glyphs and canonical(glyphs) == glyphs


def test_two_encodings_are_one_sign():
    assert canonical("1. 𒈗𒎌 [𒎙]") == "1. 𒈗𒈨𒌍 [𒌋𒌋]"
    assert canonical("𒀭\u200d𒂗") == "𒀭𒂗"
    assert "meš" in values_of("𒎌")
    assert values_of("𒎌") == values_of("𒈨𒌍")
    assert {"gaba", "du₈"} <= set(values_of("𒂃"))


def test_canonical_is_stable():
    once = canonical("".join(map(chr, range(0x12000, 0x12550))))
    assert canonical(once) == once


def test_names():
    assert [name_of(glyphs) for glyphs in ("𒀭", "𒃮", "𒀀𒀭", "a")] == ["AN", "GABA", "|A.AN|", None]


@pytest.mark.parametrize("query", ["𒀭", "dingir", "AN", "U+1202D", "MZL10", "mzl 010", "HZL 8"])
def test_look_up(query):
    assert look_up(query)[0].name == "AN"


def test_an_unknown_value_has_near_matches():
    assert look_up("lugl") == []
    assert signlist.near_values("LUGL")[0] == "LUGAL"


def test_compiling_prefers_current_signs_and_shares_glyphs_with_forms(tmp_path):
    asl = """@sign- OLD\n@ucun\t𒁀\n@v\ta\n@end sign
@sign A\n@list\tMZL008\n@ucun\t𒀀\n@v\ta\n@v\t%akk me₅?\n@v-\tgone\n@v\tbarₓ
@note\tlong\n\t@v not a value\n@form LAK1\n@v\tea\n@@\n@end sign\n"""
    (tmp_path / "a.asl").write_text(asl, encoding="utf-8")
    compile_sign_index(tmp_path / "a.asl", tmp_path / "index.json")
    index = json.loads((tmp_path / "index.json").read_bytes())
    assert {index["readings"][value] for value in ("a", "me₅", "gone", "ea", "lak1")} == {"𒀀"}
    assert "barₓ" not in index["readings"]
    assert index["signs"][0] == "A\t𒀀\ta me₅ barₓ\tMZL8 SLLHA579"


def test_the_index_is_what_the_recipe_compiles(shared, tmp_path):
    compile_sign_index(next(shared.rglob("osl.asl")), tmp_path / "index.json")
    assert (tmp_path / "index.json").read_bytes() == signlist.INDEX_PATH.read_bytes()
