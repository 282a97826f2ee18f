"""The table of formats. A format's module is imported on first use, and has either or both of

read(file: InputFile, options: ReadOptions) -> Iterator[Document]
write(documents: Iterable[Document], options: WriteOptions) -> Iterator[str]
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from importlib import import_module
from pathlib import PurePath
from types import ModuleType
from typing import Literal, NamedTuple, cast

from kalamos.document import Document, Layer
from kalamos.errors import KalamosError
from kalamos.formats.io.losses import telling, telling_of_unread
from kalamos.formats.io.sources import WORD_FILE, InputFile
from kalamos.formats.io.styles import with_lemmas_in
from kalamos.options import ReadOptions, WriteOptions, ignore
from kalamos.patterns import deferred
from kalamos.scripts.cuneiform.by_hand import settled

Reader = Callable[[InputFile, ReadOptions], Iterator[Document]]
Writer = Callable[[Iterable[Document], WriteOptions], Iterator[str]]


class Format(NamedTuple):
    module: str
    suffixes: tuple[str, ...] = ()  # the first is the one to write
    signature: str | None = None  # a pattern that the start of such a file holds
    holds: tuple[Layer, ...] = ()  # the results that go back into such a file by default
    # Who divides the words. "editor": they stand whatever the signs say. "markup": the file's elements do,
    # so they cannot be rearranged. "rows": each has a row. "spacing": only the spaces in the text do.
    words: Literal["editor", "markup", "rows", "spacing"] = "rows"
    # "plain": lines as typed, with no mark-up. "pairs": each beside its modern spelling.
    lines: Literal["plain", "pairs"] | None = None
    is_kept: bool = True  # by `convert`, when no other format is named
    is_binary: bool = False
    # A result about whole texts, which it shows in place of the text; `HEADER` and `rows` do so in a table.
    reports: Layer | None = None
    chart: str | None = None  # the module that draws that result, with `chart` and `MOST_CHARTED`


_SIGN_TAG = r'"?[\U00012000-\U0001254f\ue000-\uf8ffxX]"? *[\t;,] *[^\s\U00012000-\U0001254f]++'
# The header of a table of `tsv`, also as a spreadsheet saves it again.
_OWN_REPORT = deferred(r"\n  (?:telling words |closest texts |date {10}about )")
_OWN_TABLE = deferred(
    r'"?text"?([\t;,])"?(line"?\1"?(word|sentence|written|break)|field"?\1"?value"?\1"?probability)\b'
)

# Signatures are tried in this order. A suffix stands for the first format that has it.
FORMATS = {
    "json": Format("native", (".json",), r'\A\s*\{\s*"(format"\s*:\s*"kalamos|documents|version)"'),
    "oracc": Format("oracc", (".json",), r'\A\s*\{\s*"', words="editor"),
    "harrington": Format("harrington", (), r"<treebank\s[^>]*format=.jmhgreek"),
    "agdt": Format("agdt", (".xml",), r"<treebank[\s>]", ("lemmas", "trees")),
    "proiel": Format("proiel", (".xml",), r"<proiel[\s>]"),
    "tlhdig": Format("tlhdig", (".xml",), r"<AOxml[\s>]", ("lemmas",), words="markup"),
    "epidoc": Format(
        "papyri.epidoc",
        (".xml",),
        r"<div\b(?=[^>]*type=.edition)(?=[^>]*lang=.(grc|la)\b)|<idno type=.(ddb|dclp)",
        ("restorations",),
        is_kept=False,
    ),
    "tei": Format(
        "tei",
        (".tei", ".xml"),
        r"<(\w+:)?(TEI|teiCorpus)[\s>.]",
        ("readings", "restorations", "spellings"),
        words="spacing",
    ),
    "page": Format("ocr.page", (".xml",), r"<(\w+:)?PcGts[\s>]", ("spellings",), words="markup"),
    "alto": Format("ocr.alto", (".xml",), r"<(\w+:)?alto[\s>]", ("spellings",), words="markup"),
    "cdli-conll": Format("cdli_conll", (".conll",), r'^"?(#? *ID[ \t"]+FORM[ \t"]+SEGM|# *new_text *=)'),
    "conllu": Format("conllu", (".conllu",), r"^1(\t[^\t\n]*){9}\t*$", ("lemmas", "trees")),
    "atf": Format(
        "atf",
        (".atf",),
        r"^[ \t]*(&[A-Z]\d+|#atf:|@(tablet|obverse|reverse|column)\b|Primary publication:)",
        ("readings", "restorations", "lemmas"),
        words="spacing",
    ),
    "sign-tags": Format(
        "sign_tags",
        (),
        rf'\A\s*(?i:"?glyph"?[\t;,]"?tag"?\s+)?(?:{_SIGN_TAG}[^\S\n]*+(?:\n[\s;,]*+|\Z)){{2}}',
    ),
    "leiden": Format(
        "papyri.leiden",
        (),
        r"\A\s*<(S=\.|D=\.|=\s)|<:[^|<]*+\|(reg|corr|subst|alt|ed)\||<#[^#<]*+#>",
        ("restorations",),
        is_kept=False,
    ),
    "dated": Format(
        "dating.table", (), r'(?i)^(?=.*\btext"?[\t;,]|.*[\t;,]"?text\b).*[\t;,]"?(earliest|latest)\b'
    ),
    "dates": Format("dating.report", reports="dates", chart="dating.picture"),
    "betacode": Format("betacode", is_kept=False),
    "text": Format("text", (".txt",), words="spacing", lines="plain"),
    "tsv": Format("tables.tsv", (".tsv",)),
    "pairs": Format("pairs", (".tsv",), lines="pairs"),
    "xlsx": Format("tables.xlsx", (".xlsx",), is_binary=True),
    "html": Format("html", (".html", ".htm")),
    "docx": Format("docx", (".docx",), rf"\A{WORD_FILE}", words="spacing", is_kept=False, is_binary=True),
    "latex": Format("latex", (".tex",)),
}


_UNWRITTEN = Format("", words="spacing")


def source_format(document: Document) -> Format:
    """What holds for the file that a document came from."""
    return FORMATS.get(document.source.format, _UNWRITTEN) if document.source else _UNWRITTEN


def report_of(result: Layer | None) -> str | None:
    return next((name for name, entry in FORMATS.items() if result and entry.reports == result), None)


def charts_of(result: Layer | None) -> ModuleType | None:
    module = (name := report_of(result)) and FORMATS[name].chart
    return import_module(f"kalamos.formats.{module}") if module else None


def module_of(name: str) -> ModuleType:
    if name not in FORMATS:
        raise KalamosError(f"unknown format '{name}'; the formats are {', '.join(sorted(FORMATS))}")
    return import_module(f"kalamos.formats.{FORMATS[name].module}")


def reader(name: str) -> Reader:
    return cast(Reader, _function(name, "read"))


def writer(name: str) -> Writer:
    write = cast(Writer, _function(name, "write"))

    def write_and_tell(documents: Iterable[Document], options: WriteOptions) -> Iterator[str]:
        if options.interlinear and name not in ("docx", "latex", "html"):
            raise KalamosError(f"{name} has no interlinear layout; docx, latex and html have")
        if name != "json":
            style = None if name == "atf" else options.style  # ATF respells whole entries itself
            documents = map(partial(with_lemmas_in, style, options.lang), documents)
        if name in ("html", "latex") and not options.notebook:
            documents = telling_of_unread(documents, name, options.notify)
        # JSON holds everything, and what cannot be read back is only a view of a text.
        if options.notify is ignore or name == "json" or not hasattr(module_of(name), "read"):
            return write(map(settled, documents), options)
        is_kept = options.is_file or FORMATS[name].lines != "plain"
        again = partial(read_back, name, options)
        return write(telling(documents, name, again, options.notify, is_kept, options.interlinear), options)

    return write_and_tell


def read_back(name: str, options: WriteOptions, document: Document) -> list[Document] | None:
    from kalamos.languages.words import read_plain_lines

    quiet = options.replace(report=ignore, notify=ignore, colour=False)
    reading = quiet.to(ReadOptions, lang=document.language)
    try:
        pieces = list(writer(name)([document], quiet))
        data = b"".join(piece if isinstance(piece, bytes) else piece.encode() for piece in pieces)
        again = list(reader(name)(InputFile.from_bytes(data, document.origin, "utf-8"), reading))
        for each in again:
            read_plain_lines(each, reading, cuneiform=any(line.signs for line in document.lines))
    except (KalamosError, UnicodeError):  # the writer itself will say why
        return None
    return again


def _function(name: str, verb: str) -> object:
    module = module_of(name)
    if not hasattr(module, verb):
        raise KalamosError(f"kalamos does not {verb} the format '{name}'")
    return getattr(module, verb)


def format_of_suffix(path: str | PurePath) -> str | None:
    suffix = PurePath(path).suffix.lower()
    return next((name for name, entry in FORMATS.items() if suffix in entry.suffixes), None)


def check_suffix(path: PurePath) -> None:
    """Other programs would misread a file whose name promises another format."""
    name = format_of_suffix(path)
    if path.suffix and not (name and is_written(name)):
        written = dict.fromkeys(
            one.suffixes[0] for name, one in FORMATS.items() if one.suffixes and is_written(name)
        )
        cause = f"kalamos writes no {path.suffix.lower()}; use --to, or one of {' '.join(written)}"
        raise KalamosError(cause)


def is_written(name: str) -> bool:
    return hasattr(module_of(name), "write")


def output_format(result: Layer | None, document: Document | None, path: PurePath | None = None) -> str:
    """By the output's suffix; else the input's own format if it can hold the result; else one that can."""
    own = document.source.format if document and document.source else ""
    kept = (
        own if own in FORMATS and (result in FORMATS[own].holds if result else FORMATS[own].is_kept) else None
    )
    if kept and not is_written(kept):
        kept = None
    suffix = path.suffix.lower() if path else ""
    is_analysis = result in FORMATS["conllu"].holds
    if path:
        check_suffix(path)
    if kept and suffix in FORMATS[kept].suffixes:
        return kept
    if suffix == ".xml" and result != "trees" and not (document and document.meta.get("scheme")):
        from kalamos.languages import script_of
        from kalamos.scripts.cuneiform.script import CUNEIFORM

        # AGDT's treebanks are Greek, and hold no signs.
        if not is_analysis or (document and script_of(document) is CUNEIFORM):
            return "tei"
    return (path and format_of_suffix(path)) or kept or ("conllu" if is_analysis else "text")


def recognise(file: InputFile, plain: str = "text") -> str:
    """Name a file's format by its start, or else its suffix. `plain` is for a file that shows none."""
    head = file.head()
    if plain != "pairs" and _OWN_TABLE.match(head):
        cause = "a table that kalamos wrote cannot be read back; write the text as json, or as an edition"
        raise KalamosError(cause, file.name)
    if _OWN_REPORT.search(head):
        raise KalamosError("this is a report of `date`, not a text; date the text with --to json", file.name)
    for name, entry in FORMATS.items():
        if entry.signature and re.search(entry.signature, head, re.MULTILINE):
            return name
    by_suffix = format_of_suffix(file.name)
    if by_suffix == "latex":
        raise KalamosError("kalamos writes LaTeX, but does not read it", file.name)
    if by_suffix in ("atf", "conllu", "cdli-conll"):
        return by_suffix
    if head.strip() and (by_suffix in ("json", "agdt", "tei", "html") or head.lstrip().startswith("<?xml")):
        raise KalamosError("this is in no format that kalamos knows; name one with --from", file.name)
    return plain
