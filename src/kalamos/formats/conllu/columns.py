"""UPOS, XPOS and FEATS: what UD's columns hold of a word's own part of speech, tag and features."""

from functools import lru_cache

from kalamos.document import Word
from kalamos.formats.conllu.names import MARKS, POS, POS_IN_XPOS
from kalamos.formats.treebank.guess_marks import marked_value
from kalamos.schemes.agdt.tags import feats_of, is_agdt_tag, tag_of, upos_of
from kalamos.schemes.agdt.ud_words import universal_tags
from kalamos.schemes.ud.parts_of_speech import universal
from kalamos.scripts.greek.forms import plain_lemma


def columns_of(word: Word, misc: dict[str, str]) -> tuple[str | None, str | None, str | None]:
    """A part of speech that is not UD's goes to XPOS, or to `misc` if a tag is there."""
    pos, tag, features = word.pos, word.tag, word.features
    if pos and (upos := universal(pos)) != pos:
        misc[POS if tag else POS_IN_XPOS] = pos
        return upos, tag or pos, features
    if tag and (pos is None or word.guess("pos") or word.guess("tag")):
        derived = _derived(tag, word.lemma)
        pos, features = pos or derived[0], features or derived[1]
    return pos, tag, features


def read_own_pos(word: Word, misc: dict[str, str]) -> None:
    """Undo `columns_of`, unless a person has since changed UPOS."""
    key = POS if POS in misc else POS_IN_XPOS
    written = misc.pop(key)
    own = written if key == POS else word.tag
    marked = marked_value(misc.get(MARKS.fields["pos"], ""))
    if word.pos in (None, *map(universal, filter(None, (written, own, marked)))):
        word.pos, word.tag = own, word.tag if key == POS else None
    elif own == marked:
        word.tag = word.tag if key == POS else None
    elif key == POS:
        misc["FormerPOS"] = written


def forget_derived(word: Word, misc: dict[str, str]) -> None:
    """What only repeats the tag is no decision of its own, and must follow the tag and the lemma."""
    marks = MARKS.fields
    for tag in {word.tag, marked_value(misc.get(marks["tag"], ""))}:
        for lemma in {word.lemma, marked_value(misc.get(marks["lemma"], "")) or word.lemma}:
            pos, features = _derived(tag, lemma)
            if word.pos == pos and marks["pos"] not in misc:
                word.pos = None
            if word.features == features and marks["features"] not in misc:
                word.features = None


def follow_correction(word: Word) -> None:
    """To correct a model's tag is to correct the UPOS and FEATS that followed from it, and the reverse."""
    if word.tag and word.is_given("tag") and is_agdt_tag(word.tag):
        derived = universal_tags(word.tag, plain_lemma(word.lemma or ""), word.relation or "")
        for field, value in zip(("pos", "features"), derived, strict=True):
            if word.guess(field) and word.value(field) != value:
                word.confirm(field, value or None)
    if not (word.tag and word.guess("tag") and (word.is_given("pos") or word.is_given("features"))):
        return
    pos, features = _derived(word.tag, word.lemma)
    if pos is None:
        return
    # UD's columns do not say all that a tag does, so only the places that differ are changed.
    before, after = _tag_of(pos, features), _tag_of(word.pos or pos, word.features or features)
    tag = "".join(own if old == new else new for own, old, new in zip(word.tag, before, after, strict=True))
    if tag != word.tag:
        word.confirm("tag", tag)
        word.pos, word.features = word.pos or pos, word.features or features
        forget_derived(word, {})
        if word.pos:
            word.features = word.features or _derived(tag, word.lemma)[1]


def _tag_of(pos: str, features: str | None) -> str:
    pairs = (feature.partition("=") for feature in (features or "").split("|"))
    return tag_of(pos, {name: value for name, _, value in pairs})


@lru_cache(maxsize=1 << 15)
def _derived(tag: str | None, lemma: str | None) -> tuple[str | None, str | None]:
    """UPOS and FEATS as they follow from an AGDT tag."""
    if not (tag and is_agdt_tag(tag)):
        return None, None
    return upos_of(tag, plain_lemma(lemma or "")), feats_of(tag) or None
