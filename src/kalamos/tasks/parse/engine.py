"""Parses documents: tags and lemmas, then a tree in the treebank's own style."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import astuple

from kalamos.document import Document, Guess, Sentence, Word
from kalamos.errors import KalamosError
from kalamos.models import Model
from kalamos.schemes.agdt.reshape import Shape, restore
from kalamos.schemes.agdt.tree import Node, Tree
from kalamos.tasks.parse import division
from kalamos.tasks.parse.best_arcs import UD_ROOT, ArcChooser, ChosenArc, Wish
from kalamos.tasks.parse.given import keep_given, wishes_of
from kalamos.tasks.parse.settings import ParseSettings
from kalamos.tasks.parse.treebank import tree_of
from kalamos.tasks.tag.details.choice import STEP
from kalamos.tasks.tag.engine import Tagger
from kalamos.tasks.tag.pieces import Piece, real_words
from kalamos.tasks.tag.settings import TagSettings
from kalamos.tasks.tag.writing import candidates, is_open

_TREE_FIELDS = ("head", "relation")


class Parser:
    def __init__(self, model: Model) -> None:
        self._tagger = Tagger(model)
        self._chooser = ArcChooser(model, self._tagger.network)
        self._name, self._scheme = model.name, model.manifest.scheme
        settings = self._tagger.network.settings
        self._shape = Shape(settings.coordination, settings.reduce_ellipsis)
        self._single_root = settings.single_root
        self._division = model.arrays(division.FILE)["weights"] * STEP if model.has(division.FILE) else None

    def annotate(self, documents: Sequence[Document], settings: ParseSettings) -> None:
        options = settings.to(TagSettings)
        tagger, documents = self._tagger, [d for d in documents if self._takes_scheme(d, options)]
        if self._division is not None:
            for document in documents:
                division.divide(document, tagger.tagging, self._division)
        pieces = tagger.pieces(documents, options)
        sentences = {id(piece.sentence): piece.sentence for piece in pieces if piece.sentence}
        # By sentence: what is given of its tree. A sentence that is absent needs no tree, or can have none.
        wishes: dict[int, list[Wish] | None] = {}
        for key, sentence in sentences.items():
            if options.overwrite or not any(map(_has_given_tree_value, sentence.words)):
                wishes[key] = None
            elif _is_incomplete(sentence) and tree_of(sentence):
                wishes[key] = wishes_of(sentence, self._shape)
        chosen: defaultdict[int, dict[int, list[ChosenArc]]] = defaultdict(dict)
        for chunk in tagger.chunks(documents, pieces, options):
            if not tagger.tagging.reads_analyses:
                tagger.apply(chunk, tagger.predict(chunk, options), options)
            for output in chunk.outputs:
                batch = [pieces[number] for number in output.sentences]
                wished = [_within(piece, wishes.get(id(piece.sentence))) for piece in batch]
                for piece, arcs in zip(batch, self._chooser.choose(output, wished, options.top), strict=True):
                    chosen[id(piece.sentence)][piece.start] = arcs
        for key, given in wishes.items():
            self._write(sentences[key], self._joined(chosen.pop(key)), given is not None, options)

    def _takes_scheme(self, document: Document, options: TagSettings) -> bool:
        """Relations of two schemes are never mixed in one document."""
        scheme = document.meta.get("scheme", self._scheme)
        words = (word for sentence in document.sentences for word in sentence.words)
        if scheme != self._scheme and not options.overwrite and any(map(_has_given_tree_value, words)):
            cause = (
                f"its trees are {scheme} and the model's are {self._scheme}; correct those before you "
                "convert them, or let --overwrite replace every value of yours"
            )
            options.report(KalamosError(cause, document.origin or None))
            return False
        document.meta["scheme"] = self._scheme
        return True

    def _joined(self, by_start: dict[int, list[ChosenArc]]) -> list[ChosenArc]:
        """The windows of a long sentence as one."""
        arcs = by_start.pop(0)
        main = next(place for place, arc in enumerate(arcs, 1) if arc.head == 0)
        for start in sorted(by_start):
            for arc in by_start[start]:
                if arc.head or not self._single_root:
                    arc.head += start if arc.head else 0
                    arc.other_heads = [(head and head + start, p) for head, p in arc.other_heads]
                    arcs.append(arc)
                else:
                    arcs.append(ChosenArc(main, "dep" if arc.label == UD_ROOT else arc.label, 0.0, 0.0))
        return arcs

    def _write(
        self, sentence: Sentence, arcs: list[ChosenArc], has_given: bool, options: TagSettings
    ) -> None:
        words = real_words(sentence)
        for word in words if self._tagger.tagging.reads_analyses else ():
            if not word.pos:  # UD wants one even of a lost word
                word.propose("pos", "X", Guess(self._name, 1.0))
        nodes = [Node(word.form, "", word.tag or "") for word in words]
        tree = restore(nodes, arcs, self._shape)
        word_of = dict(zip(nodes, words, strict=True))
        if has_given:
            word_of = _merged(sentence, tree)
        self._list_words(sentence, tree, word_of)
        number = {node: place for place, node in enumerate(word_of, 1)} | {tree.root: 0}
        real = [tree.root, *nodes]
        for node, word in word_of.items():
            head = number[node.parent or tree.root]
            if node.empty:
                head_guess, relation_guess = (Guess(self._name, _support(node, arcs)) for _ in _TREE_FIELDS)
                if not has_given or word.guess("form"):
                    word.propose("form", word.form, head_guess)
            else:
                own, _, head_share, label_share, heads, labels = astuple(arcs[node.place - 1])
                if node.parent is not real[own]:  # restoring moved it, as its label said to
                    head_share *= label_share
                head_guess, relation_guess = Guess(self._name, head_share), Guess(self._name, label_share)
                if options.top > 1:
                    others = [
                        (str(number[real[h]]), p) for h, p in heads if h != own and number[real[h]] != head
                    ]
                    head_guess.candidates = candidates([(str(head), head_share), *others], options.top)
                    plain = [(r, p) for r, p in labels[1:] if "/" not in r and r not in ("CO", node.relation)]
                    relation_guess.candidates = candidates(
                        [(node.relation, label_share), *plain], options.top
                    )
            head_guess.value, relation_guess.value = head, node.relation
            if not has_given or is_open(word, "head", options):
                word.adopt("head", head_guess)
            else:
                word.restate("head", head)  # the same word, which may have a new number
            if not has_given or is_open(word, "relation", options):
                word.adopt("relation", relation_guess)
        tree.release()

    def _list_words(self, sentence: Sentence, tree: Tree, word_of: dict[Node, Word]) -> None:
        """Add a word for each new ellipsis node, and drop those of an earlier parse."""
        if len(tree.nodes) > len(word_of):
            taken = {word.form for word in word_of.values()}
            forms = (form for n in range(len(tree.nodes)) if (form := f"[{n}]") not in taken)
            for node in tree.nodes:
                if node not in word_of:
                    word_of[node] = Word()
                    word_of[node].propose("form", next(forms), Guess(self._name, 0.0))
        sentence.words = list(word_of.values())


def _has_given_tree_value(word: Word) -> bool:
    if word.token is None and word.is_given("form"):
        return True
    return (word.head is not None or word.relation is not None) and any(map(word.is_given, _TREE_FIELDS))


def _is_incomplete(sentence: Sentence) -> bool:
    return not all(word.is_given(field) for word in sentence.words for field in _TREE_FIELDS)


def _within(piece: Piece, wishes: list[Wish] | None) -> list[Wish] | None:
    """The wishes for one window, with heads counted from its start."""
    if wishes is None:
        return None
    start, stop = piece.start, piece.start + len(piece.words)
    return [
        wish._replace(head=wish.head - start if start < wish.head <= stop else None) if wish.head else wish
        for wish in wishes[start:stop]
    ]


def _merged(sentence: Sentence, proposed: Tree) -> dict[Node, Word]:
    """Bring the given values into the proposed tree. Returns the words that stay, in order, by their node."""
    given = tree_of(sentence)
    assert given
    words = dict(zip(given.nodes, sentence.words, strict=True))
    for node, word in words.items():
        if node.empty and not node.children and not _has_given_tree_value(word):
            given.remove(node)
    twin = keep_given(proposed, given)
    return {twin[node]: words[node] for node in given.nodes}


def _support(node: Node, arcs: list[ChosenArc]) -> float:
    """An ellipsis node is as sure as the surest word that calls for it."""
    if not node.empty:
        arc = arcs[node.place - 1]
        return arc.head_probability * arc.label_probability
    return max((_support(child, arcs) for child in node.children), default=0.0)
