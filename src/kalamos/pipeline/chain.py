"""Runs a task over documents: in batches, after the tasks that it needs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice, tee
from typing import TYPE_CHECKING, Any

from kalamos import formats
from kalamos.document import Document, Layer
from kalamos.errors import KalamosError, OptionError, reporting
from kalamos.models import Model, serves
from kalamos.models.manifest import TAUGHT
from kalamos.options import Hooks, declared
from kalamos.pipeline.refitting import refit_words, refitting
from kalamos.pipeline.routes import Route, Router
from kalamos.pipeline.schemes import change_scheme
from kalamos.tasks.base import Engine, Task, batched, notify_passed_over
from kalamos.tasks.requirements import has_bare_glyphs
from kalamos.tasks.table import find_task, provider_of

if TYPE_CHECKING:
    from kalamos.corpus.precedents import Precedents


@lru_cache(maxsize=12)
def _started(task: Task[...], model: Model | None, engine: str | None) -> Engine[Any]:
    return task.start(model, engine)


class Pipeline:
    """A task with its settings. A step for which `models` has none gets the shipped one for each language."""

    def __init__(
        self,
        task: str,
        models: Sequence[Model] = (),
        engine: str | None = None,
        settings: Hooks | None = None,
        precedents: "Precedents | None" = None,
    ) -> None:
        self.task = find_task(task)
        self.engine = engine
        self.settings = settings.to(self.task.kind) if settings else self.task.kind()
        self.task.engine(engine)
        self._models = models
        self._router = Router(self.task, models, engine, self.settings.lang)
        self._check_settings()
        self._precedents = precedents or _precedents_for(self.settings)

    @property
    def model(self) -> Model | None:
        """The one that was given for the task itself."""
        return next(iter(self._router.own), None)

    def __call__(self, text: str | Document) -> Document:
        """Annotate a string, or a document in place."""
        document = self._document(text)
        self._prepare(document)
        self.annotate([document])
        return document

    def pipe(self, documents: Document | Iterable[str | Document]) -> Iterator[Document]:
        """Annotate a stream in batches. A faulty document goes to `report`."""
        routes, ahead = tee(self._routes([documents] if isinstance(documents, str | Document) else documents))
        for batch in batched(route.document for route in ahead):
            self._annotate(list(islice(routes, len(batch))))
            yield from batch

    def prepared(self, documents: Iterable[str | Document]) -> Iterator[Document]:
        return (route.document for route in self._routes(documents))

    def annotate(self, documents: Sequence[Document]) -> None:
        """Annotate prepared documents."""
        self._annotate([self._router.route(document) for document in documents])

    def takes(self, document: Document) -> bool:
        return self._router.takes(document)

    def objection(self, document: Document) -> str | None:
        """Why a text is not taken."""
        return None if self.takes(document) else f"it is in '{document.language}', and {self._router.why_not}"

    def model_for(self, document: Document) -> Model | None:
        return self._router.route(document).model

    def _routes(self, documents: Iterable[str | Document]) -> Iterator[Route]:
        for document in map(self._document, documents):
            with reporting(self.settings.report, document.origin) as faults:
                self._prepare(document)
                route = self._router.route(document)
            if not faults:
                yield route

    def _annotate(self, routes: Sequence[Route]) -> None:
        passed_over = Counter(r.document.language for r in routes if not r.is_taken and r.document.has_text)
        by_model: dict[Model | None, list[Route]] = defaultdict(list)
        for route in self._after_earlier_steps([route for route in routes if route.is_taken]):
            by_model[route.model].append(route)
        for language, count in passed_over.items():
            notify_passed_over(self.settings, count, "text", f"'{language}'", self._router.why_not)
        for model, group in by_model.items():
            self._run(model, group)

    def _after_earlier_steps(self, routes: Sequence[Route]) -> Iterator[Route]:
        """Run the tasks that this one needs. The language of glyphs is known only once they are read."""
        needed: dict[Layer, list[Document]] = defaultdict(list)
        tells_language = "boundaries" in self.task.provides or self.task.decides == "documents"
        for route in routes:
            if self.settings.lang or not (tells_language or has_bare_glyphs(route.document)):
                route.settle_language(self.settings.notify)
            for requirement in self.task.requires:
                if requirement.is_open(route.document, self.settings):
                    needed[requirement.layer].append(route.document)
        for layer, waiting in needed.items():
            earlier = self._earlier(layer)
            for document in waiting:
                earlier.task.make_ready(document, earlier.settings.reading)
            earlier.annotate(waiting)
        changed = {id(document) for waiting in needed.values() for document in waiting}
        for route in routes:
            if id(route.document) not in changed:
                yield route
            elif cause := self.objection(route.document):
                self.settings.report(KalamosError(cause, route.document.origin))
            else:
                yield self._router.route(route.document)

    def _run(self, model: Model | None, routes: Sequence[Route]) -> None:
        engine, documents = _started(self.task, model, self.engine), [route.document for route in routes]

        def alone(some: Sequence[Document], settings: Hooks) -> None:
            engine.annotate(some, settings)
            for route in routes:
                route.settle_language(self.settings.notify)

        annotate: Callable[..., None] = alone
        for precedents in filter(None, (_taught_to(model), self._precedents)):
            annotate = partial(self._with_precedents, precedents, annotate)
        with refitting(documents if "boundaries" in self.task.provides else (), self.settings):
            annotate(documents, self.settings)
        for document in documents:
            with reporting(self.settings.report, document.origin):
                change_scheme(document, getattr(self.settings, "scheme", None), self.settings.notify)

    def _with_precedents(
        self,
        precedents: "Precedents",
        annotate: Callable[..., None],
        documents: Sequence[Document],
        settings: Hooks,
    ) -> None:
        annotate(documents, settings)
        around = settings.to(self.task.kind, overwrite=False, notify=lambda message: None)
        precedents.apply(documents, self.task.provides, lambda some: annotate(some, around))

    def _earlier(self, layer: Layer) -> "Pipeline":
        task = provider_of(layer)
        own = [name for name, option in declared(self.task.kind).items() if not option.passes_on]
        own = [] if layer in self.task.provides else own  # a step that gives part of the task's own result
        settings = self.settings.replace(**{name: getattr(self.task.kind(), name) for name in own})
        return Pipeline(
            task.name, [m for m in self._models if serves(m, task.name)], None, settings, self._precedents
        )

    def _prepare(self, document: Document) -> None:
        refit_words(document, self.settings)
        self.task.make_ready(document, self.settings.reading)

    def _document(self, text: str | Document) -> Document:
        if isinstance(text, str):
            return formats.parse_one(text, self.settings.reading)
        if not isinstance(text, Document):
            kind = type(text).__name__
            raise TypeError(f"expected a string or a Document, not {kind}; `kalamos.read` opens a file")
        return text

    def _check_settings(self) -> None:
        defaults = self.task.kind()
        for name in unheeded(self.task, self._router.own, self.engine):
            if getattr(self.settings, name) != getattr(defaults, name):
                flag = (declared(self.task.kind)[name].repeated_as or name).replace("_", "-")
                engines = " or ".join(
                    key for key, entry in self.task.engines.items() if name in entry.settings
                )
                raise OptionError(f"--{flag} goes with --engine {engines}")


@lru_cache(maxsize=12)
def _taught_to(model: Model | None) -> "Precedents | None":
    if not (model and model.has(TAUGHT)):
        return None
    from kalamos.corpus.precedents import Precedents

    return Precedents.of_model(model)


def _precedents_for(settings: Hooks) -> "Precedents | None":
    if not (path := getattr(settings, "corpus", None)):
        return None
    from kalamos.corpus.precedents import Precedents

    return Precedents(path)


def unheeded(task: Task[...], models: Sequence[Model], engine: str | None) -> set[str]:
    """The task's settings that only other engines than this one heed."""
    used = task.engine(engine or next((model.manifest.engine for model in models), None))
    return {name for entry in task.engines.values() for name in entry.settings} - set(used.settings)
