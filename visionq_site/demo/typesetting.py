"""Set a title, figures and running text on pages, in the manner of a conference paper."""

import math
from collections.abc import Sequence
from html import escape
from io import BytesIO

import pymupdf
from PIL import Image

from papers.proposals import Box
from visionq_site.demo.scenes.canvas import HEIGHT, WIDTH, Array

PAGE = pymupdf.paper_rect("letter")
LEFT, TOP, RIGHT, BOTTOM = 54.0, 64.0, 558.0, 728.0
GUTTER = 22
TILE_GAP = 3
LABEL_HEIGHT = 13
BAR_PITCH = 17
CAPTION_ROOM = 30
SPACE_BELOW = 12
NOTICE = "Synthetic paper, generated for the VisionQ Workbench demo"
STYLE = """
body { font-family: Times; font-size: 10pt; line-height: 1.22; margin: 0 }
h1 { font-size: 16pt; text-align: center; margin: 12pt 0 10pt }
h2 { font-size: 12pt; margin: 4pt 0 }
p { text-align: justify; margin: 0 0 7pt }
.notice { text-align: center; font-size: 11pt; font-style: italic }
.caption { font-size: 9pt; margin: 0 }
"""

Section = tuple[str, Sequence[str]]
"""A heading and its paragraphs."""


class Typesetter:
    """Sets blocks one below another, starting a new page for a block that would not fit."""

    def __init__(self) -> None:
        self._document = pymupdf.open()
        # PyMuPDF draws HTML only into a new file, so each page keeps its placed texts until the end.
        self._texts: list[list[pymupdf.Story]] = []
        self._new_page()

    @property
    def page_number(self) -> int:
        return len(self._texts)

    def title(self, title: str) -> None:
        self._columns(f'<h1>{escape(title)}</h1><p class="notice">{NOTICE}</p>')

    def caption(self, number: int, text: str) -> None:
        self._columns(f'<p class="caption">Figure {number}. {escape(text)}</p>')

    def sections(self, sections: Sequence[Section], columns: int) -> None:
        """Share whole sections equally among the columns."""
        markup = [
            f"<h2>{escape(heading)}</h2>" + "".join(f"<p>{escape(text)}</p>" for text in paragraphs)
            for heading, paragraphs in sections
        ]
        share = math.ceil(len(markup) / columns)
        self._columns(*("".join(markup[start : start + share]) for start in range(0, len(markup), share)))

    def grid(self, rows: Sequence[Sequence[Array]], labels: Sequence[str], *, labels_above: bool) -> list[list[Box]]:
        """Embed each picture separately, label each column, and return the pictures' boxes."""
        lefts, width = _divide_width(len(labels), TILE_GAP)
        height = width * HEIGHT / WIDTH
        top = self._make_room(len(rows) * (height + TILE_GAP) + LABEL_HEIGHT)
        y = top + LABEL_HEIGHT * labels_above
        boxes = []
        for row in rows:
            boxes.append([(x, y, x + width, y + height) for x in lefts])
            for picture, box in zip(row, boxes[-1], strict=True):
                self._page.insert_image(box, stream=_jpeg(picture))
            y += height + TILE_GAP
        for label, x in zip(labels, lefts, strict=True):
            self._label(label, x + width / 2, (top if labels_above else y) + 8)
        return boxes

    def bar_chart(self, values: dict[str, float], unit: str) -> None:
        left, length = LEFT + 150, 240
        y = top = self._make_room(len(values) * BAR_PITCH)
        for name, value in values.items():
            right = left + length * value / max(values.values())
            self._page.draw_rect((left, y + 3, right, y + BAR_PITCH - 3), color=None, fill=(0.27, 0.45, 0.7))
            self._label(name, left - 36, y + 12)
            self._label(f"{value:.1f} {unit}", right + 20, y + 12)
            y += BAR_PITCH
        self._page.draw_line((left, top), (left, y), width=0.6)

    def finish(self) -> bytes:
        file = BytesIO()
        with pymupdf.DocumentWriter(file) as writer:
            for stories in self._texts:
                device = writer.begin_page(PAGE)
                for story in stories:
                    story.draw(device)
                writer.end_page()
        with pymupdf.open(stream=file.getvalue()) as texts:
            for number in range(len(texts)):
                self._document[number].show_pdf_page(PAGE, texts, number)
        # Without a fresh file identifier, the same paper is the same bytes.
        return bytes(self._document.tobytes(garbage=1, deflate=True, no_new_id=True))

    def _new_page(self) -> None:
        self._page = self._document.new_page(width=PAGE.width, height=PAGE.height)
        self._y = TOP
        self._texts.append([])
        self._label(str(self.page_number), PAGE.width / 2, BOTTOM + 26)

    def _make_room(self, height: float) -> float:
        """Reserve a figure's height on a page that has room for its caption too, and return its top."""
        if self._y + height + CAPTION_ROOM > BOTTOM:
            self._new_page()
        top = self._y
        self._y += height + 5
        return top

    def _columns(self, *markup: str) -> None:
        lefts, width = _divide_width(len(markup), GUTTER)
        stories = [pymupdf.Story(html, STYLE) for html in markup]
        placed = [story.place((x, self._y, x + width, BOTTOM)) for story, x in zip(stories, lefts, strict=True)]
        if any(overflows for overflows, _ in placed):
            self._new_page()
            self._columns(*markup)
        else:
            self._texts[-1] += stories
            self._y = min(max(filled[3] for _, filled in placed) + SPACE_BELOW, BOTTOM - 1)

    def _label(self, text: str, centre: float, baseline: float) -> None:
        left = centre - pymupdf.get_text_length(text, "tiro", 8.5) / 2
        self._page.insert_text((left, baseline), text, fontname="tiro", fontsize=8.5)


def _divide_width(parts: int, gap: float) -> tuple[list[float], float]:
    """The left edge of each of so many equal parts of the text's width, and the width of one."""
    pitch = (RIGHT - LEFT + gap) / parts
    return [LEFT + part * pitch for part in range(parts)], pitch - gap


def _jpeg(picture: Array) -> bytes:
    # Fine enough to add no visible flaw of its own, and far quicker than lossless compression.
    file = BytesIO()
    Image.fromarray(picture).save(file, "JPEG", quality=96, subsampling=0)
    return file.getvalue()
