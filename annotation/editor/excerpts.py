"""The paper's sentences that an annotator chooses claims from, with the paragraphs that give them context."""

from typing import Any

import msgspec
from django.db.models import QuerySet

from accounts.compiled import Compiled
from annotation.content import Content
from papers.models import Figure, Passage
from papers.proposals import Box
from papers.sentences import sentence_spans
from papers.text import letters

MAX_RESULTS = 30


class Excerpt(msgspec.Struct):
    text: str
    page: int | None
    box: Box | None
    source: str = ""


class Excerpts(msgspec.Struct):
    excerpts: list[Excerpt]
    passages: list[Excerpt]


def offered_excerpts(figure: Figure, content: Content) -> Excerpts:
    """The proposed claims, best first. The caption follows, unless one of them already leads to it."""
    excerpts = [Excerpt(claim.text, claim.page, claim.box) for claim in figure.proposed.claims]
    passages = _passages_of(figure)
    if figure.caption and not any(excerpt.text in figure.caption for excerpt in excerpts):
        placed = next((passage for passage in passages if passage.text == figure.caption), None)
        excerpts.append(placed or Excerpt(figure.caption, figure.page, None, "The caption"))
    texts = [excerpt.text for excerpt in excerpts] + [claim.text for claim in content.claims]
    return Excerpts(excerpts, [passage for passage in passages if any(text in passage.text for text in texts)])


def search_paper(figure: Figure, query: str) -> Excerpts:
    """The sentences that have every word of the query, from the figure's page outwards."""
    words = [word for word in map(letters, query.split()) if word]

    def matches(text: str) -> bool:
        reduced = letters(text)
        return bool(words) and all(word in reduced for word in words)

    passages = [passage for passage in _passages_of(figure) if matches(passage.text)]
    passages.sort(key=lambda passage: abs((passage.page or 0) - (figure.page or 0)))
    excerpts = [
        Excerpt(passage.text[start:end], passage.page, passage.box)
        for passage in passages
        for start, end in sentence_spans(passage.text)
        if matches(passage.text[start:end])
    ][:MAX_RESULTS]
    return Excerpts(excerpts, [passage for passage in passages if any(each.text in passage.text for each in excerpts)])


def _passages_of(figure: Figure) -> list[Excerpt]:
    return [Excerpt(*row) for row in _passages(figure.document_id)] if figure.document_id else []


@Compiled
def _passages(document: int) -> QuerySet[Passage, tuple[str, int, Any]]:
    return Passage.objects.filter(document=document).values_list("text", "page", "box")
