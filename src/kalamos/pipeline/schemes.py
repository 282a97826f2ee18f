"""Brings a text's tags and trees into the scheme that the user asked for."""

from collections.abc import Callable

from kalamos.document import Document
from kalamos.errors import KalamosError
from kalamos.languages import find_language, language_of
from kalamos.schemes import find_scheme, scheme_of

_UD, _AGDT = "ud", "agdt"
_NAMED = 8


def change_scheme(document: Document, name: str | None, notify: Callable[[str], None]) -> None:
    """The document gets new `sentences` and `meta`, so the original of a shallow copy stays as it is."""
    if name is None or document.meta.get("scheme") == name:
        return
    words = [word for sentence in document.sentences for word in sentence.words]
    has_trees = any(word.head is not None for word in words)
    if has_trees:
        own = scheme_of(document)
    elif any(word.tag or word.pos for word in words):
        own = find_scheme(find_language(document.language or language_of(document) or "").scheme)
    else:
        return
    if own.name == name:
        return
    if name != _UD or (has_trees and own.name != _AGDT):
        kind = "trees" if has_trees else "tags"
        raise KalamosError(
            f"its {kind} cannot be converted from '{own.name}' to '{name}'", document.origin or None
        )
    relations = {word.relation for word in words if word.relation and word.is_given("relation")}
    if unknown := sorted(relation for relation in relations if not own.is_relation(relation)):
        listed = ", ".join(unknown[:_NAMED])
        notify(f"{document.origin}: {own.name} has no relation {listed}, so those words may get `dep`")
    document.sentences = [own.to_ud(sentence, has_trees) for sentence in document.sentences]
    if own.name == _AGDT:
        document.meta = document.meta | {"scheme": name}
