"""Dictionaries and treebanks spell some headwords differently. A search takes those for one lemma."""

import re
import unicodedata

_ACUTE = "\u0301"
# On decomposed letters, in this order. A key need not be a word: it only must not be another word's.
_RULES = tuple(
    (re.compile(pattern.replace("´", _ACUTE)), replacement.replace("´", _ACUTE))
    for pattern, replacement in (
        ("[\u0304\u0306]|\u0308(?!´ς)", ""),  # quantities and the diaeresis; but δαΐς is not δαίς
        ("(?<!α)(?<!α´)\u0345(?=.)", ""),  # θνῄσκω, σῴζω
        ("(γι´?)γν", r"\1ν"),  # γίγνομαι, γιγνώσκω
        ("ττ", "σσ"),
        ("ρ\u0313ρ\u0314", "ρρ"),
        ("(θα´?ρ|χε´?ρ|μυ´?ρ|^α\u0313´?ρ(?=ρ[εη]´?ν))ρ", r"\1σ"),  # θαρρέω, ἄρρην; but πυρρός is not πυρσός
        ("^ξ(?=υ´?(?:[νμγζ]|λλ|σ[κπτχ]))", "σ"),  # ξύν, but not ξύλον
        ("^(ου\u0313|μη)θ(?=ει´ς|αμ|ε´τερ)", r"\1δ"),
        ("ι´η$", "ι´α"),  # σοφίη
        # Contraction.
        ("(?<=[φσ])α´ος$", "ω\u0342ς"),  # φάος
        ("ο´ος$", "ου\u0342ς"),  # νόος
        ("οος$", "ους"),  # εὔνοος
        ("´(.{1,4})εος$", "\\1ου\u0342ς"),  # χρύσεος
        ("´(.{0,3}(?:ν|λλ))υμι$", r"\1υ´ω"),  # δείκνυμι
    )
)
# Doublets that no rule gives, each after the form that stands for both.
_DOUBLETS = (
    "ἐθέλω θέλω, αἴρω ἀείρω, ᾄδω ἀείδω, οἴομαι οἶμαι, ἀνοίγω ἀνοίγνυμι, μείγνυμι μίγνυμι, μικρός σμικρός, "
    "ἀεί αἰεί, ἀετός αἰετός, ἐλαία ἐλάα, εἰς ἐς, ἐκεῖνος κεῖνος, ἕνεκα ἕνεκεν, ἕνεκα εἵνεκα, οὕτως οὕτω, "
    "σήμερον τήμερον, ξένος ξεῖνος, μόνος μοῦνος, νόσος νοῦσος, ἥλιος ἠέλιος, ἄκων ἀέκων, ἆθλον ἄεθλον, "
    "ὀστοῦν ὀστέον, δάκρυον δάκρυ, δένδρον δένδρεον, ἄχρι ἄχρις, μέχρι μέχρις, χθές ἐχθές"
)


def _by_rule(lemma: str) -> str:
    text = unicodedata.normalize("NFD", lemma)
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    return unicodedata.normalize("NFC", text)


_USUAL = {_by_rule(other): _by_rule(usual) for usual, other in map(str.split, _DOUBLETS.split(","))}


def headword_key(lemma: str) -> str:
    """A name is left as it is: Ἄττις is not Ἄσσις."""
    if not lemma.islower():
        return lemma
    key = _by_rule(lemma)
    return _USUAL.get(key, key)


def search_key(lemma: str) -> str:
    """One dictionary has πορεύω where another has πορεύομαι."""
    return re.sub("ομαι$", "ω", headword_key(lemma))
