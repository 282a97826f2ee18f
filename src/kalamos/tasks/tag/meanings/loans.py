"""The meanings of words that a text borrows from another language, by that language's shipped tagger."""

from collections import Counter
from functools import cache
from operator import itemgetter

from kalamos.languages.tagging import lexicon
from kalamos.languages.tagging.base import Loan, Tagging
from kalamos.models import Registry
from kalamos.tasks.tag import dictionary

_SURE = 0.75  # below this, another language's word for the same logogram may be better: NINDA is bread


def borrowed(key: str, tagging: Tagging) -> tuple[str, str, float] | None:
    """The lemma, the gloss and their probability, if one word is likelier than all the others."""
    found = ((loan, *word) for loan in tagging.loans(key) if (word := _commonest(loan)))
    if not (first := next(found, None)):
        return None
    loan, lemma, gloss, share = first
    if share < _SURE and loan.lemma and lemma.islower():
        alike = [first, *(own for own in found if own[0].lemma == loan.lemma)]
        loan, lemma, gloss, share = max(alike, key=itemgetter(3))
    is_sure = lemma.islower() and share > tagging.least_probability
    return (loan.lemma or lemma.upper(), gloss, share) if gloss and is_sure else None


def _commonest(loan: Loan) -> tuple[str, str, float] | None:
    forms, words = _tables(loan.language)
    counts: Counter[str] = Counter()
    for lemma, _, count in forms.analyses(loan.key):
        counts[lemma] += count
    if not counts:
        return None
    [(lemma, count)] = counts.most_common(1)
    senses = words.senses.get(lemma, ())
    # Homonyms share a lemma: NAR is the singer, not the river.
    times = words.form_senses.get(f"{loan.key}\t{lemma}") or [own for _, _, own in senses]
    glosses = [(own, gloss) for own, (_, gloss, _) in zip(times, senses, strict=True) if gloss]
    return lemma, max(glosses, default=(0, ""))[1], count / (counts.total() + 1)


@cache
def _tables(language: str) -> tuple[lexicon.Lexicon, dictionary.Dictionary]:
    model = Registry().resolve("tag", language)
    return model.tables(lexicon.FILE, lexicon.Lexicon), model.tables(dictionary.FILE, dictionary.Dictionary)
