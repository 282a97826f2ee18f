"""The `tag` task."""

from kalamos.document import Document
from kalamos.options import Options
from kalamos.tasks.base import Task
from kalamos.writing.greek.sentences import is_greek, split_sentences


def prepare(document: Document, options: Options) -> None:
    split_sentences(document)


TASK = Task(
    "tag",
    engines={"neural": "kalamos.tasks.tag.engine:Tagger"},
    prepare=prepare,
    language_of=lambda document: "grc" if is_greek(document) else None,
    needs=lambda document, options: ("normalize",) if options.normalize else (),
    default_format="conllu",
)
