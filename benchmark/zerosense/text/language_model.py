"""The sampler on a Hugging Face causal model. Needs the `ml` extra."""

from functools import cache
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModelForCausalLM, AutoTokenizer

from benchmark.providers.hub import loading
from benchmark.providers.local import device_and_type
from benchmark.zerosense.layouts.layout import PageError
from benchmark.zerosense.scripts import Script
from benchmark.zerosense.text.sampling import Pool, drawable_words, pool_below
from benchmark.zerosense.typesetting.faces import Face

LONGEST_CONTEXT = 4096
NATURAL_TOKENS = 512
"""Of each natural page that are scored, since their logits are all held at once."""
FEWEST_TOKENS = 200


class ModelSampler:
    """The context is the start token and the words drawn so far, in lower case. It restarts when the window is full."""

    def __init__(self, name: str, tau: float, face: Face) -> None:
        self._name, self._tau, self._face = name, tau, face
        device, dtype = device_and_type()
        with loading(name):
            self._tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self._model = model = AutoModelForCausalLM.from_pretrained(
                name, dtype=dtype, device_map=device, trust_remote_code=False, use_safetensors=True
            )
        starts = self._tokenizer.bos_token_id, model.config.bos_token_id, self._tokenizer.eos_token_id
        self._start = next(token for token in starts if token is not None)
        self._window = min(getattr(model.config, "max_position_embeddings", LONGEST_CONTEXT), LONGEST_CONTEXT)
        self._token_by_text = self._token_texts()
        self._token_by_word: dict[str, int] = {}
        self._valid = cache(self._find_valid)
        self.restart()

    def restart(self) -> None:
        self._past: Any = None
        self._length = 0
        self._feed(self._start)

    def pool(self, script: Script) -> Pool:
        words, tokens = self._valid(script)
        return pool_below(self._tau, words, self._next[tokens])

    def append(self, word: str) -> int:
        context = self._length - 1
        if self._length == self._window:
            self.restart()
        else:
            self._feed(self._token_by_word[word])
        return context

    def probabilities_in(self, text: str) -> list[float]:
        written = self._tokenizer(" ".join(text.split()), add_special_tokens=False, verbose=False)["input_ids"]
        tokens = torch.tensor([[self._start, *written][: min(NATURAL_TOKENS, self._window)]], device=self._model.device)
        with torch.inference_mode():
            logits = self._model(tokens, use_cache=False).logits[0, :-1].float()
            found: list[float] = logits.softmax(-1).gather(1, tokens[0, 1:, None])[:, 0].tolist()
        return found

    def _feed(self, token: int) -> None:
        with torch.inference_mode():
            step = self._model(torch.tensor([[token]], device=self._model.device), cache=self._past, use_cache=True)
            self._next: NDArray[np.float64] = step.logits[0, -1].cpu().double().softmax(-1).numpy()
        self._past = step.cache
        self._length += 1

    def _token_texts(self) -> dict[str, int]:
        """Each token is decoded after another, because some tokenizers drop the space that starts a text."""
        anchor = self._tokenizer("a", add_special_tokens=False)["input_ids"]
        skipped = len(self._tokenizer.decode(anchor))
        texts = self._tokenizer.batch_decode([[*anchor, token] for token in range(len(self._tokenizer))])
        return {text[skipped:]: token for token, text in enumerate(texts)}

    def _find_valid(self, script: Script) -> tuple[list[str], NDArray[np.intp]]:
        space = " " if script == Script.LATIN else ""
        words = [word for word in drawable_words(script, self._face) if space + word in self._token_by_text]
        if len(words) < FEWEST_TOKENS:
            raise PageError(f"{self._name} has only {len(words)} whole {script} words as tokens. Use another model.")
        self._token_by_word |= {word: self._token_by_text[space + word] for word in words}
        return words, np.array([self._token_by_word[word] for word in words])
