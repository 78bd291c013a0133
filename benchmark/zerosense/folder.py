"""A suite as a folder of images and JSON lines, written pair by pair."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from itertools import product, starmap
from pathlib import Path
from typing import NamedTuple

import msgspec

from accounts.errors import RefusedError
from benchmark.zerosense.families import FAMILIES
from benchmark.zerosense.made import MadePair, MadeTwin, Problem
from benchmark.zerosense.recipe import Condition, Recipe
from benchmark.zerosense.summary import Summary, Summing

PAGES, DRAWS, ABOUT, IMAGES = "pages.jsonl", "draws.jsonl", "suite.json", "images"
METADATA = f"{IMAGES}/metadata.jsonl"
"""The rows of `PAGES` under the names that Hugging Face's `imagefolder` looks for."""


class PageRow(msgspec.Struct):
    id: str
    image: str
    text: str
    pair: int
    condition: Condition
    sampler: str
    source: str
    step: float
    side: int
    pixels_per_em: float
    text_tokens: dict[str, int]
    natural_text_tokens: dict[str, int]
    """Those of its natural twin, which give the pair's compression ratio."""
    vision_tokens: dict[str, int]
    sha256: str

    def png_in(self, folder: Path) -> bytes:
        if hashlib.sha256(png := (folder / self.image).read_bytes()).hexdigest() != self.sha256:
            raise RefusedError(f"{folder / self.image} has been changed since it was rendered.")
        return png


class About(msgspec.Struct):
    recipe: Recipe
    summary: Summary
    left_out: list[Problem]


class Folder(NamedTuple):
    about: About
    pages: list[PageRow]


def write_folder(out: Path, recipe: Recipe, made: Iterable[MadePair | Problem], frozen: Summary | None = None) -> About:
    """A suite that was rendered earlier has its `frozen` summary, with the versions of that time."""
    summing, left_out = Summing(recipe), []
    (out / IMAGES).mkdir()
    with (out / PAGES).open("wb") as pages, (out / METADATA).open("wb") as metadata, (out / DRAWS).open("wb") as draws:
        for pair in made:
            if isinstance(pair, Problem):
                left_out.append(pair)
                continue
            summing.add(pair)
            for twin in pair.twins:
                if twin.draws:
                    draws.write(_line({"pair": summing.pairs, "draws": [each._asdict() for each in twin.draws]}))
                for row, png in _rows(recipe, summing.pairs, pair, twin):
                    (out / row.image).write_bytes(png)
                    pages.write(_line(row))
                    fields = msgspec.structs.asdict(row)
                    metadata.write(_line({"file_name": Path(fields.pop("image")).name, **fields}))
    if not summing.pairs:
        for name in (PAGES, METADATA, DRAWS):
            (out / name).unlink()
        (out / IMAGES).rmdir()
        raise no_pages(left_out)
    about = About(recipe, frozen or summing.summary(), left_out)
    # A database may give 2.0 back for 2, and keys in another order.
    uniform = msgspec.to_builtins(msgspec.json.decode(_line(about), type=About), str_keys=True)
    (out / ABOUT).write_text(json.dumps(uniform, indent=2, sort_keys=True, ensure_ascii=False) + "\n", "utf-8")
    return about


def read_folder(folder: Path) -> Folder:
    try:
        about = msgspec.json.decode((folder / ABOUT).read_bytes(), type=About)
        pages = msgspec.json.Decoder(PageRow).decode_lines((folder / PAGES).read_bytes())
    except FileNotFoundError:
        raise RefusedError(f"{folder} is not a finished ZeroSense suite: it lacks {ABOUT} or {PAGES}.") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise RefusedError(f"The suite in {folder} has been changed and cannot be read: {error}") from None
    recipe, pairs = about.recipe, range(1, about.summary.pairs + 1)
    listed = starmap(recipe.page_id, product(pairs, recipe.conditions, recipe.ordered_steps))
    if sorted(page.id for page in pages) != sorted(listed):
        raise RefusedError(f"{folder / PAGES} does not list the pages that {ABOUT} describes. Export the suite again.")
    return Folder(about, pages)


def no_pages(left_out: list[Problem]) -> RefusedError:
    return RefusedError("No page could be made." + "".join(f" {each.name}: {each.cause}" for each in left_out[:1]))


def _rows(recipe: Recipe, number: int, pair: MadePair, twin: MadeTwin) -> Iterator[tuple[PageRow, bytes]]:
    for page in twin.pages:
        page_id = recipe.page_id(number, twin.condition, page.step)
        row = PageRow(
            id=page_id,
            image=f"{IMAGES}/{page_id}.png",
            text=twin.text,
            pair=number,
            condition=twin.condition,
            sampler=recipe.sampler,
            source=pair.name,
            step=float(page.step),
            side=page.side,
            pixels_per_em=page.em,
            text_tokens={key: twin.text_tokens[key] for key in FAMILIES},
            natural_text_tokens={key: pair.twins[0].text_tokens[key] for key in FAMILIES},
            vision_tokens={key: family.vision_tokens(page.side) for key, family in FAMILIES.items()},
            sha256=hashlib.sha256(page.png).hexdigest(),
        )
        yield row, page.png


def _line(record: object) -> bytes:
    return msgspec.json.encode(record) + b"\n"
