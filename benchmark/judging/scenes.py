"""What a judge is shown and told for one question, in any order and under any condition."""

from collections.abc import Callable
from functools import partial
from io import BytesIO
from typing import NamedTuple

import msgspec
from PIL import Image, ImageOps

from annotation.blind.layouts import TILE, Layout, compose_in
from annotation.blind.question import LETTERS
from benchmark.judging.parsing import read_letter
from benchmark.judging.protocols import Protocol
from benchmark.judging.recipes import Condition
from benchmark.providers.calls import Ask, Picture
from benchmark.releases.frozen import Summary
from papers.png import png_of

NO_CRITERION = "Which image is the best output overall?"
BLANK = ""


class Material(msgspec.Struct, gc=False):
    """The columns of a question's row that a scene is made of."""

    text: str
    crops: list[str]
    context_roles: list[str]
    context_crops: list[str]
    composite: str


class Scene(NamedTuple):
    layout: Layout
    crops: list[str]
    context: list[tuple[str, str]]
    mirrored: bool = False

    def draw(self, read: Callable[[str], bytes]) -> bytes:
        def opened(name: str) -> Image.Image:
            if name == BLANK:
                return Image.new("RGB", (TILE, TILE), "white")
            crop = Image.open(BytesIO(read(name))).convert("RGB")
            return ImageOps.mirror(crop) if self.mirrored else crop

        context = [(role, opened(name)) for role, name in self.context]
        return png_of(compose_in(self.layout, [opened(name) for name in self.crops], context))


def cyclic(choices: int, shift: int) -> list[int]:
    """The option that each slot shows. The direction is that of the paper's controls."""
    return [(slot - shift) % choices for slot in range(choices)]


class Stage(NamedTuple):
    release: Summary
    protocol: Protocol
    read: Callable[[str], bytes]

    def ask(
        self,
        question: Material,
        order: list[int],
        condition: Condition = Condition.STANDARD,
        donor: Material | None = None,
    ) -> Ask:
        """The mismatched control shows the images of `donor`."""
        protocol, shown, letters = self.protocol, donor or question, LETTERS[: len(order)]
        context = _context_of(shown) if protocol.shows_context != (condition == Condition.REFERENCE) else []
        crops = [shown.crops[option] for option in order]
        if condition == Condition.BLANK:
            crops, context = [BLANK] * len(crops), [(role, BLANK) for role, _ in context]
        text = NO_CRITERION if condition == Condition.CRITERION_REMOVED else question.text
        return Ask(
            protocol.prompt.for_question(text, letters, has_context=bool(context)),
            self._picture(shown, Scene(protocol.layout, crops, context, condition == Condition.MIRRORED)),
            protocol.prompt.system,
            protocol.text_first,
            (lambda reply: bool(read_letter(reply, letters))) if protocol.asks_again else None,
        )

    def _picture(self, shown: Material, scene: Scene) -> Picture:
        context = _context_of(shown) if self.release.shows_context else []
        if scene == Scene(self.release.settings.layout, shown.crops, context):
            return Picture(shown.composite, partial(self.read, shown.composite))
        return Picture(msgspec.json.encode(scene).decode(), partial(scene.draw, self.read))


def _context_of(question: Material) -> list[tuple[str, str]]:
    return list(zip(question.context_roles, question.context_crops, strict=True))
