"""UDPipe 1, the peer of `parse` and `tag`. Needs `pip install ufal.udpipe`."""

import sys

from ufal import udpipe

_RUN = """
import sys, pathlib
from ufal.udpipe import Model, Pipeline
reading, parser, model, output, text = sys.argv[1:]
loaded = Model.load(model)
pipeline = Pipeline(loaded, reading, Pipeline.DEFAULT, getattr(Pipeline, parser), "conllu")
pathlib.Path(output).write_text(pipeline.process(pathlib.Path(text).read_text("utf-8")), "utf-8")
"""


def train(conllu, path, most_sentences, parser):
    """One pass, with the default sizes. Without `parser`, it learns only to tag and lemmatise."""
    reader = udpipe.InputFormat.newConlluInputFormat()
    reader.setText(conllu)
    sentences = udpipe.Sentences()
    while len(sentences) < most_sentences and reader.nextSentence(sentence := udpipe.Sentence()):
        sentences.push_back(sentence)
    options = ("epochs=1", "iterations=1", "iterations=1") if parser else ("none", "iterations=1", "none")
    path.write_bytes(udpipe.Trainer.train("morphodita_parsito", sentences, udpipe.Sentences(), *options))


def command(model, output, parser):
    """The input file is to be added. Without `parser`, its words stand between spaces."""
    return [
        sys.executable,
        "-c",
        _RUN,
        *(("tokenize", "DEFAULT") if parser else ("horizontal", "NONE")),
        model,
        output,
    ]
