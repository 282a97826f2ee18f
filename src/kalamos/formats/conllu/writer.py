"""Writes CoNLL-U: into a treebank's own text where there is one, and otherwise anew."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from kalamos.document import Document, Sentence, Token, Word
from kalamos.formats.conllu import sentence as columns
from kalamos.formats.guess_marks import write_marks
from kalamos.formats.splice import line_end, splice
from kalamos.formats.treebank import Row, line_label, rows_of, with_sentences
from kalamos.options import Options
from kalamos.writing.greek.sentences import DELETED

_ESCAPES = {character: f"\\{letter}" for letter, character in columns.UNESCAPES.items()}
_TO_ESCAPE = re.compile(r"[|\t\n\r]|^ | $|\\(?=[pstnr\\|\s])")
_NOT_IN_A_KEY = re.compile(r"[|=\t\n\r]")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_STRUCTURAL = (columns.DEPS, columns.EMPTY_NODES, columns.COMMENTS, DELETED)


def write(documents: Iterable[Document], options: Options) -> Iterator[str]:
    separator = ""
    count = 0
    had_header = had_analyses = False
    for document in documents:
        text = _edited_source(document)
        if text is None:
            document = with_sentences(document)
            text = "".join(_new_document(document, count))
            had_header |= document.source is not None and "<annotator" in document.source.text
            had_analyses |= any(w.analyses for sentence in document.sentences for w in sentence.words)
        count += len(document.sentences)
        if text:
            yield separator + text
            # A file need not end in a blank line, but the next must start after one.
            end = line_end(text)
            separator = end * max(0, 2 - text[len(text.rstrip()) :].count(end[-1]))
    if had_header:
        options.notify("CoNLL-U cannot hold the header of an AGDT file, which names its annotators")
    if had_analyses:
        options.notify("CoNLL-U holds only the chosen analysis of each word")


def _new_document(document: Document, count: int) -> Iterator[str]:
    about = {"newdoc id": document.id, "language": document.language}
    about |= {columns.META_PREFIX + key: value for key, value in document.meta.items() if key != "scheme"}
    for number, sentence in enumerate(document.sentences, count + 1):
        if not (sentence.tokens or sentence.words):
            continue
        extra = sentence.extra or {}
        comments = about | {
            "sent_id": sentence.id or str(number),
            columns.SCHEME: _scheme(document, sentence),
        }
        lines = [_comment(key, value) for key, value in comments.items() if value]
        lines.append(_comment("text", extra.get("text") or columns.text_of(sentence)))
        lines += (_comment(k, v) for k, v in extra.items() if k != "text" and k not in _STRUCTURAL)
        lines += filter(None, extra.get(columns.COMMENTS, "").split("\n"))
        yield "\n".join([*lines, *_lines(document, sentence), "\n"])
        about = {}


def _scheme(document: Document, sentence: Sentence) -> str | None:
    if any(word.token is None for word in sentence.words):
        return "agdt"
    return document.meta.get("scheme")


def _comment(key: str, value: str) -> str:
    return " ".join(f"# {key} = {value}".split())


def _edited_source(document: Document) -> str | None:
    """The document's own text with its changes, or None if its sentences are not that text's."""
    source = document.source
    if not (source and source.format == "conllu" and source.text):
        return None
    edits = []
    for sentence in document.sentences:
        if sentence.span is None:
            return None
        lines = _LINE.findall(source.text, *sentence.span)
        before, about, _ = columns.read_sentence(lines)
        if (before.tokens, before.words) != (sentence.tokens, sentence.words):
            edits.append((sentence.span, _edited_sentence(document, sentence, before, lines, about)))
    return splice(source.text, edits)


def _edited_sentence(
    document: Document, sentence: Sentence, before: Sentence, lines: list[str], about: Mapping[str, str]
) -> str:
    end = line_end(lines[0])
    typed = [line.rstrip("\r\n") for line in lines if not line.isspace()]
    comments = [line for line in typed if line.startswith("#")]
    as_typed = dict(zip(_lines(document, before), typed[len(comments) :], strict=False))
    scheme = _scheme(document, sentence)
    is_new_tree = any(word.guess("relation") or word.token is None for word in sentence.words)
    if scheme and scheme != about.get("scheme") and is_new_tree:
        comments = [line for line in comments if not line.startswith(f"# {columns.SCHEME}")]
        comments.append(_comment(columns.SCHEME, scheme))
    rows = [_same_id(line, as_typed.get(line)) for line in _lines(document, sentence)]
    block = "".join(lines)
    return end.join(comments + rows) + block[len(block.rstrip()) :]


def _same_id(line: str, typed: str | None) -> str:
    return typed if typed and typed.partition("\t")[0] == line.partition("\t")[0] else line


def _ids(rows: Sequence[Row]) -> list[str]:
    ids = []
    real = empty = 0
    for row in rows:
        real, empty = (real, empty + 1) if row.is_ellipsis else (real + 1, 0)
        ids.append(f"{real}.{empty}" if empty else str(real))
    return ids


def _lines(document: Document, sentence: Sentence) -> Iterator[str]:
    rows = rows_of(sentence)
    ids = _ids(rows)
    word_ids = ["0", *(id for id, row in zip(ids, rows, strict=True) if row.word)]

    def head_id(position: str) -> str:
        return word_ids[int(position)] if int(position) < len(word_ids) else position

    heads = {
        id: "" if word.head is None else head_id(str(word.head))
        for id, word in zip(word_ids[1:], sentence.words, strict=True)
    }
    has_ellipsis = any(row.is_ellipsis for row in rows)
    top = next((id for id, head in heads.items() if head == "0" and "." not in id), "0")
    kept: dict[str, list[str]] = {}
    # UD's enhanced graph would contradict an AGDT tree that has replaced its own.
    is_agdt = _scheme(document, sentence) == "agdt"
    is_replaced = is_agdt and any(word.guess("relation") for word in sentence.words)
    if not is_replaced:
        for line in filter(None, (sentence.extra or {}).get(columns.EMPTY_NODES, "").split("\n")):
            kept.setdefault(line.partition(".")[0], []).append(line)
    yield from kept.get("0", ())
    for id, (word, token, size) in zip(ids, rows, strict=True):
        misc: dict[str, str | None] = _token_misc(document, token) if token else {}
        if token and size > 1:
            yield _line(f"{id}-{int(id) + size - 1}", token.text, [None] * 7, misc)
            misc = {}
        if word is None:
            assert token is not None
            yield _wordless_line(id, token, misc, top if any(heads.values()) else None, document)
            continue
        if token and size == 1 and token.text != word.form:
            misc["Token"] = token.text
        extra = dict(word.extra or {})
        head, relation = columns.real_head(heads[id], heads), word.relation
        deps = None if is_replaced else extra.get(columns.DEPS)
        if has_ellipsis:
            deps = f"{heads[id] or '_'}:{relation or '_'}" if heads[id] or relation else None
        if word.token is None:
            head, relation = "", None
        elif word.head is not None:
            extra.pop("head", None)
        elif (dangling := extra.get("head", "")).isdecimal() and int(dangling) > len(rows):
            head = extra.pop("head")
        misc |= {"Gloss": word.gloss, "Lang": word.language, **extra}
        misc |= write_marks(word, columns.MARKS, columns.MODEL, head_id)
        yield _line(id, word.form, [word.lemma, *_morphology(word), head, relation, deps], misc)
        yield from kept.get(id, ())


def _morphology(word: Word) -> tuple[str | None, ...]:
    if word.is_given("pos"):
        return word.pos, word.tag, word.features
    pos, features = columns.derived_columns(word)
    return word.pos or pos, word.tag, word.features or features


def _wordless_line(
    id: str, token: Token, misc: dict[str, str | None], top: str | None, document: Document
) -> str:
    """A deleted token takes no part in the analysis, but a tree must reach every line."""
    if DELETED not in (token.extra or ()):
        return _line(id, token.text, [None] * 7, misc)
    head, relation = (top, "dep") if document.meta.get("scheme") == "ud" else ("0", "AuxG")
    arc = [head, relation] if top else [None, None]
    return _line(id, token.text, [None, "X", None, None, *arc, None], {"Deleted": "Yes", **misc})


def _token_misc(document: Document, token: Token) -> dict[str, str | None]:
    return {
        "Line": line_label(document, token),
        "MachineReading": _reader_of(document, token),
        "Original": token.original,
        "Normal": token.normal,
        **(token.extra or {}),
        **write_marks(token, columns.TOKEN_MARKS, columns.TOKEN_MODEL, str),
        "SpaceAfter": None if token.after else "No",
    }


def _reader_of(document: Document, token: Token) -> str | None:
    """The model that read any of the token's cuneiform signs."""
    if token.line is None or token.signs is None:
        return None
    signs = (document.lines[token.line].signs or [])[slice(*token.signs)]
    return next((guess.model for sign in signs for guess in (sign.guesses or {}).values()), None)


def _line(id: str, form: str, cells: Sequence[str | None], misc: dict[str, str | None]) -> str:
    shown = " ".join(form.split()) or "_"
    if shown != form:
        misc["Form"] = form
    items = [_item(key, value) for key, value in misc.items() if value is not None and key not in _STRUCTURAL]
    middle = [(" ".join(cell.split()) or "_") if cell else "_" for cell in cells]
    return "\t".join((id, shown, *middle, "|".join(items) or "_"))


@lru_cache(maxsize=1 << 15)
def _item(key: str, value: str) -> str:
    return f"{_NOT_IN_A_KEY.sub('_', key)}={_TO_ESCAPE.sub(lambda found: _ESCAPES[found[0]], value)}"
