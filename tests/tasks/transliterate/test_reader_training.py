"""Trains small sign models on a few lines, saves them, and uses them."""

import json

import numpy as np
import pytest
import torch

import kalamos
from kalamos import Document, KalamosError
from kalamos.document import Line
from kalamos.tasks.transliterate.attestations import load_attestations
from kalamos.tasks.transliterate.engine import NeuralReader
from kalamos.tasks.transliterate.network import SignModel
from kalamos.tasks.transliterate.stream import lay_out
from kalamos.tasks.transliterate.train.network import SignNetwork
from kalamos.tasks.transliterate.train.texts import SOURCE
from kalamos.training.weights import load_weights

LINES = [
    "a-na LUGAL be-li₂-ia",
    "ARAD-ka {m}{d}UTU-PAP",
    "DINGIR.MEŠ GAL.MEŠ",
    "an-nu-u₂ IBILA LUGAL",
    "u₄-mu ba-ab-ti",
]
TEXT = "\n".join(LINES) + "\n"
SMALL = {"width": 32, "layers": 2, "rate": 0.01, "matrix_rate": 0.01}


def glyphs(text):
    return str(kalamos.cuneify(text)).replace(" ", "")


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    path = tmp_path_factory.mktemp("data") / "lines.txt"
    path.write_text(TEXT * 4, "utf-8")
    return path


@pytest.fixture(scope="module")
def reader(data):
    return kalamos.train("transliterate", data, data.parent / "reader", settings=SMALL)


def test_it_learns_its_lines(cli, data, reader):
    assert cli("transliterate", "--model", reader.folder, "--text", glyphs(TEXT)) == (0, TEXT, "")
    scores = json.loads(cli("evaluate", "transliterate", data, "--model", reader.folder, "--json")[1])
    assert scores["accuracy"] == scores["by"]["lines"]["seen"]["accuracy"] == 100
    assert not list(data.parent.glob("*.checkpoint"))


def test_the_export_agrees_with_torch_at_a_new_size(reader):
    model = SignModel(reader)
    network = SignNetwork(model.inventory, model.shape, model.hints).eval()
    assert load_weights(network, reader.read("network.onnx")) == []
    stream = lay_out([kalamos.cuneify(TEXT * 30)], overwrite=True)
    tags = model.inventory.number_tags(stream.tags)
    scored = next(model.run(stream, tags, np.zeros((1, 2), int), np.zeros(len(tags), int)))
    inputs = model.inputs(scored.row, scored.candidates, np.zeros(len(scored.row.codes), int))
    expected = network(*map(torch.as_tensor, inputs.values()))[0].detach().numpy()
    assert np.abs(scored.scores - expected).mean() < 0.02 * np.abs(expected).mean()


def test_fine_tuning_learns_a_new_reading_and_a_new_sign(reader, tmp_path):
    new = "šar₃-ru ka-lu"
    (tmp_path / "new.txt").write_text(f"{new}\n{TEXT}" * 3, "utf-8")
    assert str(kalamos.transliterate(glyphs(new), reader.folder)) != new
    tuned = kalamos.train(
        "transliterate", tmp_path / "new.txt", tmp_path / "m", base=reader.folder, settings={"rate": 0.005}
    )
    assert str(kalamos.transliterate(glyphs(f"{new}\n{TEXT}"), tuned.folder)) == f"{new}\n{TEXT}".rstrip()


def test_a_models_own_output_is_not_gold(cli, reader, tmp_path):
    kalamos.write(kalamos.transliterate(glyphs(TEXT), reader.folder), tmp_path / "read.json")
    for command in (["train", "-o", tmp_path / "m"], ["evaluate", "--model", reader.folder]):
        status, _, message = cli(command[0], "transliterate", tmp_path / "read.json", *command[1:])
        assert status == 1
        assert "that a person gave" in message


def test_an_unknown_setting_lists_the_known(cli, data, tmp_path):
    status, _, message = cli("train", "transliterate", data, "-o", tmp_path / "m", "--set", "depth=2")
    assert status == 1
    assert "layers" in message


def test_a_base_for_another_task_is_refused(cli, data, reader, tmp_path):
    status, _, message = cli("train", "restore", data, "-o", tmp_path / "m", "--base", reader.folder)
    assert status == 1
    assert "`restore`" in message


def test_a_text_that_the_base_has_counted_is_not_counted_again(data, reader, tmp_path):
    tuned = kalamos.train("transliterate", data, tmp_path / "m", base=reader.folder, settings={"epochs": 1})
    assert load_attestations(tuned) == load_attestations(reader)
    assert load_attestations(tuned)["LUGAL", "logogram", "𒈗"].count == 8


SUMERIAN = ["lugal-e e₂ mu-un-du₃", "1(u) 3(diš) udu niga", "saŋ-ŋu₁₀ ba-an-dug₄"]


def test_it_learns_two_languages_with_their_periods_and_spellings(tmp_path):
    def text(language, period, lines):
        meta = {"period": period, SOURCE: period}
        return Document("", language, [Line(line) for line in lines * 2], meta=meta)

    texts = [text("akk", "Neo-Assyrian", LINES), text("sux", "Ur III", SUMERIAN)]
    model = kalamos.train("transliterate", texts, tmp_path / "m", settings=SMALL)
    assert (model.manifest.languages, model.manifest.periods) == (("akk", "sux"), ["Neo-Assyrian", "Ur III"])
    for lines, language, period in ((LINES, "akk", "Neo-Assyrian"), (SUMERIAN, "sux", "Ur III")):
        read = kalamos.transliterate(glyphs("\n".join(lines)), model)
        assert (str(read).splitlines(), read.language) == (lines, language)
        assert next(iter(NeuralReader(model).kinds([read])[0].periods)) == period
    new = ["lugal-e kur-ra ba-an-dug₄"]
    tuned = kalamos.train(
        "transliterate", [text("sux", "Lagash II", new)], tmp_path / "t", base=model, settings={"rate": 0.005}
    )
    assert str(kalamos.transliterate(glyphs(new[0]), tuned, lang="sux", period="Lagash II")) == new[0]


def test_a_model_of_one_language_is_refused_for_another(data, reader):
    with pytest.raises(KalamosError, match="'sux'"):
        kalamos.transliterate("𒈗", reader, lang="sux")
