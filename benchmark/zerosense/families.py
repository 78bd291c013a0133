"""How many vision tokens each family of models spends on a square image, by its makers' published rules."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

DEEPSEEK_MODES = (512, 640, 1024, 1280)
LARGEST_SIDE = 1280


class Family(NamedTuple):
    name: str
    vision_tokens: Callable[[int], int]
    """For an image of that side."""
    sides: Sequence[int]
    """Those that a sweep over ratios chooses from."""
    model_names: tuple[str, ...]
    """Parts of a model's name that suggest this family."""

    def side_for(self, text_tokens: int, ratio: float) -> int:
        """The side whose compression ratio is nearest to the one wanted."""
        return min(self.sides, key=lambda side: abs(math.log(text_tokens / self.vision_tokens(side) / ratio)))


def _deepseek(side: int) -> int:
    """The nominal count of the smallest mode that holds the image."""
    return (next((mode for mode in DEEPSEEK_MODES if side <= mode), DEEPSEEK_MODES[-1]) // 64) ** 2


def _qwen(patch: int, side: int) -> int:
    return min(max(round(side / patch), 2), 128) ** 2


def _whole_patches(patch: int, budget: int, side: int) -> int:
    return min(math.ceil(side / patch), math.isqrt(budget)) ** 2


def _openai_tiles(side: int) -> int:
    return 85 + 170 * math.ceil(min(side, 768) / 512) ** 2


def _multiples(patch: int) -> range:
    return range(2 * patch, LARGEST_SIDE + 1, patch)


FAMILIES = {
    "deepseek-ocr": Family("DeepSeek-OCR", _deepseek, DEEPSEEK_MODES, ("deepseek",)),
    "qwen2.5-vl": Family("Qwen2.5-VL", partial(_qwen, 28), _multiples(28), ("qwen2",)),
    "qwen3-vl": Family("Qwen3-VL", partial(_qwen, 32), _multiples(32), ("qwen3",)),
    "claude": Family("Claude", partial(_whole_patches, 28, 1568), _multiples(28), ("claude",)),
    "claude-4.7": Family("Claude 4.7 and later", partial(_whole_patches, 28, 4784), _multiples(28), ()),
    "openai-tiles": Family("OpenAI, tiles", _openai_tiles, (512, 768), ("gpt-4o", "gpt-4.1")),
    "openai-patches": Family(
        "OpenAI, patches", partial(_whole_patches, 32, 2500), _multiples(32), ("gpt-5.4", "gpt-5.5")
    ),
}


def family_of(model: str) -> str | None:
    return next(
        (key for key, each in FAMILIES.items() if any(part in model.lower() for part in each.model_names)), None
    )
