"""Splitting a suite's files into parts, each small enough to lay out in one step."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import msgspec
from rapidfuzz.distance import Prefix

from accounts.errors import RefusedError
from benchmark.zerosense.decoding import unicode_text
from benchmark.zerosense.inputs import Files, Input, input_of, own_font
from benchmark.zerosense.layouts.layout import Layout, PageError
from benchmark.zerosense.layouts.omnidocbench import AnnotatedPage, annotated_page
from benchmark.zerosense.layouts.pdfs import pdf_pages
from benchmark.zerosense.layouts.plain import built_in_pages, text_pages
from benchmark.zerosense.layouts.scans import FoxRecord, scanned_page
from benchmark.zerosense.made import Problem
from benchmark.zerosense.recipe import Recipe, Source
from benchmark.zerosense.typesetting.faces import face_of
from papers.intake.kinds import clean_name
from papers.proposals import UnreadableFileError

BUILT_IN_PER_PART = 25
NOT_RECORDS = "It is neither OmniDocBench annotations nor Fox records"


class Part(NamedTuple):
    name: str
    lay_out: Callable[[], Layout | Sequence[Layout | Problem]]

    def pages(self) -> Sequence[Layout | Problem]:
        try:
            found = self.lay_out()
        except UnreadableFileError as error:
            return [Problem(self.name, str(error))]
        return [found] if isinstance(found, Layout) else found


class Place(NamedTuple):
    """Of the next page."""

    part: int = 0
    page: int = 0


def walk(
    parts: list[Part], start: Place, pages_of: Callable[[Part], Sequence[Layout | Problem]]
) -> Iterator[tuple[Layout | Problem, Place]]:
    """Each page, with the place that a later attempt would go on from."""
    for number in range(start.part, len(parts)):
        pages = pages_of(parts[number])
        for index in range(start.page if number == start.part else 0, len(pages)):
            yield pages[index], Place(number, index + 1) if index + 1 < len(pages) else Place(number + 1)


def parts_of(recipe: Recipe, files: Files) -> list[Part]:
    font = own_font(files)
    face_of(recipe.font, font)  # A font that cannot be read stops the suite, not each page in turn.
    if recipe.source == Source.BUILT_IN:
        numbers = range(1, recipe.pages + 1)
        return [
            Part("The built-in layout", partial(built_in_pages, recipe, font, numbers[at : at + BUILT_IN_PER_PART]))
            for at in range(0, recipe.pages, BUILT_IN_PER_PART)
        ]
    named: defaultdict[Input | None, list[str]] = defaultdict(list)
    for name in sorted(files):
        named[input_of(name)].append(name)
    images = _Images({name: files[name] for name in named[Input.IMAGE]})
    # Beside records, images are what the records describe.
    scans = [] if named[Input.RECORDS] else named[Input.IMAGE]
    parts = [
        *(part for name in named[Input.RECORDS] for part in _records(name, files[name], images)),
        *(
            Part(name, partial(pdf_pages, name, files[name], share, recipe.seed))
            for name, share in _shares(named[Input.PDF], recipe)
        ),
        *(Part(name, partial(scanned_page, name, files[name])) for name in scans),
        *(Part(name, partial(text_pages, name, files[name], recipe, font)) for name in named[Input.TEXT]),
    ]
    if not parts:
        raise RefusedError("There is nothing to make pages from. Add PDFs, page images, JSON records or text files.")
    return parts


def _shares(pdfs: list[str], recipe: Recipe) -> list[tuple[str, int]]:
    """The pages are spread evenly over the PDFs, and the seed says which get one more."""
    order = random.Random(recipe.seed).sample(pdfs, len(pdfs))
    return sorted((name, len(range(at, recipe.pages, len(pdfs)))) for at, name in enumerate(order[: recipe.pages]))


class _Images:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._by_base_name = defaultdict(list)
        for name in files:
            self._by_base_name[PurePosixPath(name).name.lower()].append(name)

    def find(self, wanted: str, records_name: str) -> Path:
        """Fox keeps `en_page_ocr.json` beside `en_pdf_png/` and `cn_pdf_png/`, so the likest path wins."""
        path = PurePosixPath(wanted.replace("\\", "/"))
        likeness = {
            name: (PurePosixPath(name).parts[-len(path.parts) :] == path.parts, Prefix.similarity(name, records_name))
            for name in self._by_base_name.get(path.name.lower(), [])
        }
        best = [name for name in likeness if likeness[name] == max(likeness.values())]
        if not best:
            raise PageError("Its image is missing. Add it with the JSON file, or zip the two together.")
        if len(best) > 1:
            raise PageError(f"Its image could be {best[0]} or {best[1]}. Keep only one.")
        return self._files[best[0]]


def _records(name: str, path: Path, images: _Images) -> Iterator[Part]:
    try:
        records = msgspec.json.decode(unicode_text(path.read_bytes()), type=list[Any] | dict[str, Any])
    except (UnreadableFileError, msgspec.DecodeError, RecursionError) as error:
        yield _left_out(name, f"{NOT_RECORDS}: {error}")
        return
    records = records if isinstance(records, list) else [records]
    if not any(isinstance(each, dict) and each.keys() & {"layout_dets", "conversations"} for each in records):
        yield _left_out(name, f"{NOT_RECORDS}: no entry has “layout_dets” or “conversations”.")
        return
    for number, record in enumerate(records, 1):
        title = f"{name}, entry {number}"
        try:
            if isinstance(record, dict) and "conversations" in record:
                fox = msgspec.convert(record, FoxRecord, strict=False)
                title = clean_name(fox.image)
                yield Part(title, partial(scanned_page, title, images.find(fox.image, name), fox.text))
            else:
                page = msgspec.convert(record, AnnotatedPage, strict=False)
                title = clean_name(page.page_info.image_path)
                yield Part(title, partial(annotated_page, title, page, images.find(page.page_info.image_path, name)))
        except (msgspec.ValidationError, PageError) as error:
            yield _left_out(title, str(error))


def _left_out(name: str, cause: str) -> Part:
    return Part(name, partial(list, [Problem(name, cause)]))
