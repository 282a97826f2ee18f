"""Ancient Greek."""

from kalamos.languages.base import Example, Language
from kalamos.languages.greek.headwords import search_key
from kalamos.scripts.greek.script import GREEK

LANGUAGE = Language(
    "grc",
    "Greek",
    GREEK,
    scheme="agdt",
    periods=("Archaic", "Classical", "Hellenistic", "Ptolemaic", "Roman", "Byzantine"),
    is_default=True,
    tagging=f"{__name__}.tagging:GreekTagging",
    dictionary=f"{__name__}.glosses:DICTIONARY",
    lemma_key=search_key,
    example=Example(
        "A letter on papyrus",
        "Ἀπολλώνιος Ζήνωνι τῷ ἀδελφῷ χαίρειν.\n"
        "καλῶς ποιήσεις ἀποστείλας ἡμῖν τὸν σῖτον καὶ τὸν οἶνον.\n"
        "ἔγραψα δέ σοι ἵνα εἰδῇς ὅτι ὁ πατὴρ ὑγιαίνει.\n"
        "ἔρρωσο.",
    ),
)
