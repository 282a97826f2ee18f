"""The one document model. Its fields are also the native JSON format.

Lines are physical and sentences are linguistic; a token says on which line it starts. A value is a model's
only while its holder has a `Guess` of that very value under the field's name. Any other is a person's.
"""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

# Offsets into `Source.text`.
Span = tuple[int, int]

Role = Literal["syllable", "logogram", "determinative", "complement", "number", "punctuation", "unread"]

State = Literal[
    "preserved",
    "damaged",  # ⸢a⸣: partly visible
    "restored",  # [a]: lost, and supplied by an editor
    "omitted",  # <a>: never written, and supplied by an editor
    "excised",  # <<a>>: written, and struck out by an editor
    "proposed",  # lost, and supplied by a model
]

# What a task can add to a text, and a format can hold.
Layer = Literal["glyphs", "readings", "boundaries", "restorations", "spellings", "lemmas", "trees", "dates"]

# "state" is that of the object: `rest broken`, `single ruling`.
NoteKind = Literal["state", "heading", "note", "translation"]

# Below this probability a value is shown as unsure.
SURE = 0.9

# In `extra`: the fields that a person emptied, with commas between.
WITHHELD = "withheld"


class Record(Struct, omit_defaults=True, repr_omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """Documents hold no reference cycles, so the collector can skip their millions of parts."""


class Reference(Struct, frozen=True, omit_defaults=True, repr_omit_defaults=True, forbid_unknown_fields=True):
    """Where a passage stands, as scholars cite it. `str()` gives the citation: `r ii 3'`, `1.2.3`."""

    section: str | None = None  # book.chapter.section `1.2.3`, Stephanus page `2b`, verse `1:4`, a fragment
    side: str | None = None  # `o`, `r`, `b.e.`, `v`
    column: str | None = None  # `ii`
    line: str | None = None  # `3'`
    urn: str | None = None  # the CTS URN of the work or edition, without a passage

    def __str__(self) -> str:
        return " ".join(filter(None, (self.section, self.side, self.column, self.line)))


class Note(Record):
    """What an editor says beside a text."""

    kind: NoteKind
    text: str
    above: bool = False  # it comes before its line, not after it
    language: str | None = None  # of a translation: `en`
    until: str | None = None  # the citation of the last line, where a translation covers several
    italics: tuple[Span, ...] = ()  # offsets into `text`


class Evidence(Record):
    """What speaks for a guess: a passage of the text itself or, with `source`, of another."""

    passage: str
    weight: float
    source: str = ""  # the other text, with the place in it


class Candidate(Record):
    value: str
    probability: float
    attestations: dict[str, int] | None = None  # how often the training texts have it, by period
    evidence: tuple[Evidence, ...] = ()


class Guess(Record):
    """Says that a value is a model's. `candidates` ranks the best values when more than one is asked for."""

    model: str
    probability: float
    candidates: tuple[Candidate, ...] = ()
    unattested: bool = False  # a lemma that the model made up: no dictionary has it
    value: str | int | None = None  # what the model gave, as `recorded`; `propose` sets it
    evidence: tuple[Evidence, ...] = ()
    check: str | None = None  # a digest of the value, only while it stands in a JSON file


def recorded(value: object) -> str | int:
    """A value as its guess holds it: the keys of `chosen` and the readings of a proposal are joined."""
    if isinstance(value, str | int):
        return value
    parts = value if isinstance(value, list) else ()
    return " ".join([(part.reading or part.glyph) if isinstance(part, Sign) else part for part in parts])


class Guessed(Record, kw_only=True):
    """Something whose values a model may have given."""

    guesses: dict[str, Guess] | None = None

    def value(self, field: str) -> object:
        return getattr(self, field)

    def _set(self, field: str, value: object) -> None:
        setattr(self, field, value)

    def guess(self, field: str) -> Guess | None:
        """The guess behind a model's value. None for a person's, even one assigned over a model's."""
        if not self.guesses or (guess := self.guesses.get(field)) is None:
            return None
        if guess.value is getattr(self, field, None):  # as nearly all are
            return guess
        value = self.value(field)
        return guess if guess.value == value or guess.value in (None, recorded(value)) else None

    def is_given(self, field: str) -> bool:
        """Whether a person set the field. Only such a value constrains a model or counts as gold."""
        return self.value(field) is not None and not (self.guesses and self.guess(field))

    def propose(self, field: str, value: object, guess: Guess) -> None:
        """Set the field as a model's. The guess is copied, so one may serve for several values."""
        self._set(field, value)
        if self.guesses is None:
            self.guesses = {}
        self.guesses[field] = replace(guess, value=value if type(value) is str else recorded(value))

    def restate(self, field: str, value: object) -> None:
        """Say the same in another way, as when a head gets a new number. The value keeps its owner."""
        if guess := self.guess(field):
            self.propose(field, value, guess)
        else:
            self.confirm(field, value)

    def confirm(self, field: str, value: object) -> None:
        """Set the field as a person's decision; None empties it."""
        self._set(field, value)
        if self.guesses:
            self.guesses.pop(field, None)
            self.guesses = self.guesses or None


class Annotated(Guessed, kw_only=True):
    span: Span | None = None
    extra: dict[str, str] | None = None  # what only the source format understands, and WITHHELD

    def adopt(self, field: str, guess: Guess) -> None:
        """A quicker `propose`, for a new guess that holds its value and serves no other."""
        setattr(self, field, guess.value)
        if self.guesses is None:
            self.guesses = {field: guess}
        else:
            self.guesses[field] = guess

    def withhold(self, field: str) -> None:
        """Empty the field as a person's decision, so that no model fills it again."""
        self.confirm(field, None)
        fields = {*(self.extra or {}).get(WITHHELD, "").split(","), field} - {""}
        self.extra = {**(self.extra or {}), WITHHELD: ",".join(sorted(fields))}

    def release(self) -> None:
        """Let models fill every empty field again, as when the word has become another."""
        if self.extra:
            self.extra.pop(WITHHELD, None)

    def withdraw(self, field: str) -> None:
        """Empty the field, and leave it to a model again."""
        self.confirm(field, None)
        extra = dict(self.extra or {})
        if fields := [other for other in extra.pop(WITHHELD, "").split(",") if other not in (field, "")]:
            extra[WITHHELD] = ",".join(fields)
        self.extra = extra or None

    def is_withheld(self, field: str) -> bool:
        if not (self.extra and WITHHELD in self.extra):
            return False
        return field in self.extra[WITHHELD].split(",") and getattr(self, field) is None


class Sign(Annotated, tag="sign"):
    """One reading and the glyphs that write it: a compound such as IBILA has several.

    `reading` is in ORACC style, without braces or marks: `ša₂`, `LUGAL`, `d`, `2(u)`. It is None for a bare
    glyph, and a sign's name where the role is "unread". `after` is what follows: " " ends the word; "-",
    ".", "+", ":" and "" (beside a determinative) continue it; None is not known. The last sign of a line
    has " " unless its word runs on. A model's guess under "reading" covers the role too.
    """

    glyph: str = ""  # as on the tablet, so that of LU for `ku!(LU)`; empty if Unicode has none
    reading: str | None = None
    role: Role | None = None
    after: str | None = None
    state: State = "preserved"
    flags: str = ""  # the editor's ? ! *
    language: str | None = None  # where it differs from the line's
    typed: str | None = None  # as it stood, with its marks, where the other fields do not say it all


class Gap(Annotated, tag="gap"):
    """Signs or letters that cannot be read: `x` is one, and `...` an unknown number.

    In alphabetic text it is one of `Token.gaps`: its `span` is within the token's text, and each `Sign` of
    its proposal is a letter, as both glyph and reading.
    """

    length: int | None = None
    after: str | None = None
    state: State = "preserved"  # "restored" inside square brackets
    typed: str | None = None
    # What `restore` proposes: signs in the state "proposed". The gap itself stays, as the evidence.
    proposal: list[Sign] | None = None

    @property
    def proposal_runs_on(self) -> bool:
        """Editors set a space in `[x x]` whether or not a word ends there, so proposals may join there."""
        return self.after == " " and bool(self.proposal and self.proposal[-1].after not in (None, " "))

    @property
    def role(self) -> None:
        """A gap has none, but can be asked like the signs beside it."""
        return None


class Line(Annotated):
    text: str = ""  # as typed, without its line end; the label is cut off once it is recognised
    label: str | None = None
    signs: list[Sign | Gap] | None = None  # None if the line is not cuneiform, or is not yet parsed
    language: str | None = None  # where it differs from the document's
    number: int | None = None  # in the source file, for messages
    reference: Reference | None = None
    speaker: str | None = None
    hand: str | None = None  # the scribe's, as the edition names it: `m2`
    notes: list[Note] | None = None


class Token(Annotated):
    """A written word or punctuation mark, in the user's own characters."""

    text: str = ""
    after: str = " "  # the spacing that follows, with any line end
    line: int | None = None  # index into `Document.lines`
    signs: tuple[int, int] | None = None  # start and stop in that line's signs
    normal: str | None = None  # modern or regular spelling: may hold spaces; "" if joined to the last token
    original: str | None = None  # the scribe's spelling, where `text` is an editor's
    gaps: list[Gap] | None = None  # the lacunae in alphabetic text
    reference: Reference | None = None  # its line, in a treebank: that has no `Document.lines`


class Analysis(Record):
    """One of an analyser's candidates for a word."""

    key: str  # how the source names it, such as `2aR`
    lemma: str
    tag: str
    gloss: str | None = None
    determinative: str | None = None  # what the analyser's lexicon expects; in brackets if optional


class Word(Annotated):
    """A syntactic word. Several may share a token (crasis, clitics), and an ellipsis node has none.

    A guess under "head" gives its candidates as decimal strings.
    """

    form: str = ""
    token: int | None = None  # index into `Sentence.tokens`
    lemma: str | None = None
    pos: str | None = None
    tag: str | None = None  # full morphology, in the corpus's own scheme
    features: str | None = None  # UD's FEATS, where the source gives them
    gloss: str | None = None
    head: int | None = None  # 0 is the root, 1 the sentence's first word
    relation: str | None = None
    language: str | None = None  # where it differs from the document's
    analyses: list[Analysis] | None = None
    chosen: list[str] | None = None  # keys of the accepted analyses, best first
    sense: str | None = None  # what it means here; `gloss` names the dictionary's entry

    @property
    def is_unattested(self) -> bool:
        """Whether its lemma is one that a model made up."""
        guess = self.guess("lemma")
        return bool(guess and guess.unattested)


class Sentence(Annotated):
    tokens: list[Token] = []
    words: list[Word] = []
    id: str | None = None
    reference: Reference | None = None  # of its start
    speaker: str | None = None
    hand: str | None = None


class Source(Record):
    """Where a document came from. The texts of a file's documents, end to end, are that file."""

    format: str
    file: str
    text: str = ""  # empty for a format that is never written back
    encoding: str = "utf-8"
    bom: bool = False
    first_line: int = 1
    unread: tuple[str, ...] = ()  # the kinds of thing that only `text` holds, such as "comments"


class Document(Guessed):
    """Its own guesses are under "language" or a key of `meta`: `document.propose("period", ...)`."""

    id: str = ""
    language: str | None = None  # ISO 639-3
    lines: list[Line] = []
    sentences: list[Sentence] = []
    # Known keys: title, project, period, genre, place, date, author, object (tablet, prism), dialect
    # (akk-x-stdbab), and scheme (of relations: agdt, ud).
    meta: dict[str, str] = {}
    source: Source | None = None
    notes: list[Note] | None = None  # on the whole text, or on a line that it lacks
    continues: bool = False  # it is a later part of a long text, and has the id of the part before it

    def value(self, field: str) -> object:
        return self.language if field == "language" else self.meta.get(field)

    def _set(self, field: str, value: object) -> None:
        if field == "language":
            self.language = None if value is None else str(value)
        elif value is None:
            self.meta.pop(field, None)
        else:
            self.meta[field] = str(value)

    @property
    def origin(self) -> str:
        """The name to use in messages."""
        return self.source.file if self.source else self.id

    @property
    def has_text(self) -> bool:
        return bool(self.sentences) or any(line.signs or line.text.strip() for line in self.lines)

    def __str__(self) -> str:
        from kalamos import formats
        from kalamos.options import WriteOptions, ignore

        text = formats.render([self], "text", WriteOptions(notify=ignore))
        return text.removesuffix("\n").removesuffix("\r")

    def _repr_html_(self) -> str:
        from kalamos import formats
        from kalamos.options import WriteOptions

        return formats.render([self], "html", WriteOptions(notebook=True))
