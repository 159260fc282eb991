"""Texts, markup, media and choices made ready to be filled in."""

from __future__ import annotations

from questml.engine.actions import Action, key_in
from questml.engine.parts import NO_SOURCE, Box, Medium, Part
from questml.engine.run import Run
from questml.engine.scene import Offer
from questml.expressions.evaluators import Evaluator
from questml.model.steps import Choice, Markup, Media


class Maker:
    """Makes one part of a scene. Inside a text or a label, it is left out unless its `guard` holds."""

    __slots__ = ("guard",)

    def __init__(self) -> None:
        self.guard: Evaluator | None = None

    def make(self, run: Run) -> Part:
        raise NotImplementedError


def _made(run: Run, makers: list[Maker]) -> tuple[Part, ...]:
    parts = [maker.make(run) for maker in makers if maker.guard is None or maker.guard.check(run)]
    return tuple(filter(None, parts))


class TextMaker(Maker):
    __slots__ = ("template",)

    def __init__(self, template: Evaluator) -> None:
        super().__init__()
        self.template = template

    def make(self, run: Run) -> str:
        return run.shown(self.template.text(run))


class BoxMaker(Maker):
    __slots__ = ("classes", "content", "markup")

    def __init__(self, markup: Markup, classes: TextMaker, content: list[Maker]) -> None:
        super().__init__()
        self.markup = markup
        self.classes = classes
        self.content = content

    def make(self, run: Run) -> Box:
        return Box(self.markup.kind, self.classes.make(run), _made(run, self.content), self.markup.attributes)


class MediumMaker(Maker):
    """A default image or music is also carried on to later scenes."""

    __slots__ = ("chapter", "classes", "media", "source", "text")

    def __init__(self, media: Media, chapter: str, source: TextMaker, classes: TextMaker, text: TextMaker) -> None:
        super().__init__()
        self.media = media
        self.chapter = chapter
        self.source = source
        self.classes = classes
        self.text = text

    def make(self, run: Run) -> Medium:
        media, source, classes = self.media, self.source.make(run).strip(), self.classes.make(run)
        source = NO_SOURCE if source.lower() == NO_SOURCE else source
        shown = Medium(media.kind, source, self.text.make(run), classes, self.chapter, media.loop, media.merge)
        if media.carries_on != (source == NO_SOURCE):
            others = [each for each in run.carried if each.kind != media.kind]
            run.carried = tuple(sorted([*others, shown]) if media.carries_on else others)
        return shown


class OfferMaker(Maker):
    """Makes a choice's offer. As a part, it is a choice inside a text."""

    __slots__ = ("chapter", "choice", "classes", "input_name", "label", "language", "setters", "target")

    def __init__(
        self,
        choice: Choice,
        chapter: str,
        language: str,
        setters: Action | None,
        target: Evaluator,
        input_name: str | Evaluator | None,
        classes: TextMaker,
        label: list[Maker],
    ) -> None:
        super().__init__()
        self.choice = choice
        self.chapter = chapter
        self.language = language
        self.setters = setters
        self.target = target
        self.input_name = input_name
        self.classes = classes
        self.label = label

    def offer(self, run: Run, inline: bool = False) -> Offer:
        target = self.target.text(run)
        input_key = None if self.input_name is None else key_in(run, self.input_name)
        classes, label = self.classes.make(run), _made(run, self.label)
        return Offer(self.choice, self.chapter, self.language, self.setters, target, input_key, classes, label, inline)

    def make(self, run: Run) -> Box:
        offer = self.offer(run, inline=True)
        run.offers.append(offer)
        return Box("choice", offer.classes, offer.content)
