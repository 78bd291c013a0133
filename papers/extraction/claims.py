"""Sentences in which the authors judge what a figure shows."""

import re

from papers.extraction.passages import Passage
from papers.proposals import ClaimProposal


def find_claims(number: str, passages: list[Passage]) -> list[ClaimProposal]:
    mention = re.compile(rf"\bFig(?:ure|\.)?\s*{re.escape(number)}\b")
    claims = []
    for passage in passages:
        for sentence in re.finditer(r"\S.*?(?:(?<!Fig)(?<!al)\.(?= [A-Z])|$)", passage.text):
            if mention.search(sentence[0]) and len(sentence[0].split()) > 4:
                page, box = passage.place(*sentence.span())
                claims.append(ClaimProposal(sentence[0], page, box.rounded()))
    return claims
