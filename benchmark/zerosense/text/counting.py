"""How many text tokens a page would cost each family of models."""

import re
from functools import lru_cache
from typing import Any

from benchmark.providers.hub import loading
from benchmark.zerosense.families import FAMILIES
from benchmark.zerosense.scripts import HAN, HAN_RANGE, LATIN_RANGE, Script
from benchmark.zerosense.text.vocabulary import frequencies

PIECE = re.compile(rf"[{LATIN_RANGE}]+|\d{{1,3}}|[{HAN_RANGE}]|\S")
ONE_TOKEN_FREQUENCY = 1e-6
LETTERS_PER_TOKEN_OF_RARE, LETTERS_PER_TOKEN_OF_UNKNOWN = 3.6, 1.7
TOKENS_PER_HAN = 0.7


def text_tokens(text: str, tokenizers: dict[str, str]) -> dict[str, int]:
    """The ends of lines are the layout's, so they are not counted."""
    counted = {
        family: len(_tokenizer(name)(" ".join(text.split()), add_special_tokens=False, verbose=False)["input_ids"])
        for family, name in tokenizers.items()
    }
    return dict.fromkeys(FAMILIES, estimated_tokens(text)) | counted


def estimated_tokens(text: str) -> int:
    return max(round(sum(map(_cost, PIECE.findall(text)))), 1)


@lru_cache(2**17)
def _cost(piece: str) -> float:
    if HAN.match(piece):
        return TOKENS_PER_HAN
    frequency = frequencies(Script.LATIN).get(piece.lower(), 0) if piece.isalpha() else 1
    if frequency >= ONE_TOKEN_FREQUENCY:
        return 1
    return max(len(piece) / (LETTERS_PER_TOKEN_OF_RARE if frequency else LETTERS_PER_TOKEN_OF_UNKNOWN), 1)


@lru_cache(len(FAMILIES))
def _tokenizer(name: str) -> Any:
    with loading(name):
        from transformers import AutoTokenizer  # Only the ml extra has it.

        return AutoTokenizer.from_pretrained(name, trust_remote_code=False)
