"""A finished sheet that a test can spoil in one way, to see what the gates say."""

import io

import msgspec
from PIL import Image, ImageDraw

from annotation.checks import findings_of
from annotation.content import Claim, Mask, Panel
from annotation.sheets import create_sheet
from papers import files
from papers.png import png_of
from papers.proposals import Inscription, Role
from papers.text import letters
from tests import factories

INPUT, RIVAL, OTHER_RIVAL, WINNER = range(4)


class Draft:
    """Two examples of an input, two rivals and the winner, with one data point on the first."""

    def __init__(self, author, figure=None):
        self.author, self.figure = author, figure or factories.figure(author.project)
        self.content = factories.content(self.figure)
        self.content.points[1:] = []
        self.point, self.panels, self.methods = self.content.points[0], self.content.panels, self.content.methods

    def set(self, **fields):
        for name, value in fields.items():
            setattr(self.point, name, value)

    def name(self, method, name, role=None):
        self.methods[method].name, self.methods[method].role = name, Role(role or self.methods[method].role)

    def claim(self, text, *, in_paper=True):
        self.content.claims = [Claim("c1", text, page=1)]
        if in_paper:
            self.figure.paper.documents.update(letters=letters(text))

    def prompt(self, text):
        self.content.examples[0].prompt = text

    def resize(self, panel, left=0, top=0, right=0, bottom=0):
        moves = zip(self.panels[panel].box, (left, top, right, bottom), strict=True)
        self.panels[panel].box = tuple(side + move for side, move in moves)

    def swap_examples(self, method):
        upper, lower = self.panels[method], self.panels[4 + method]
        upper.example, lower.example = lower.example, upper.example

    def add_zoom(self, method):
        below = self.panels[4 + method]
        self.panels[4 + method] = Panel(below.key, below.box, below.method, self.point.example, zoom=True)

    def paint(self, *panels, fill=None, frame=None, like=None, speck=False):
        image = Image.open(io.BytesIO(files.read(self.figure.image)))
        for panel in panels:
            left, top, right, bottom = self._pixels(panel)
            if like is not None:
                image.paste(image.crop(self._pixels(like)), (left, top))
            if fill or frame:
                ImageDraw.Draw(image).rectangle((left, top, right - 1, bottom - 1), fill, frame, width=4)
            if speck:
                image.putpixel((left + 100, top + 150), (90, 90, 90))
        self.figure.image = files.store(png_of(image), ".png")
        self.figure.inscriptions = {self.figure.image: []}
        self.figure.save()

    def inscribe(self, text, *, panel=WINNER, down=10, masked=False):
        left, top, _, _ = self.panels[panel].box
        box = (left + 5, top + down, left + 30, top + down + 4)
        self.figure.inscriptions = {self.figure.image: msgspec.to_builtins([Inscription(text, box)])}
        self.figure.save()
        self.content.masks = [Mask("k1", box)] if masked else []

    def repeat(self, **changes):
        self.content.points.insert(0, msgspec.structs.replace(self.point, key="earlier", **changes))

    def save(self):
        self.sheet = create_sheet(self.author, self.figure)
        factories.save(self.author, self.sheet, self.content)
        return self.sheet

    def failed_gates(self):
        return {finding.gate for finding in findings_of(self.save()) if finding.point == self.point.key}

    def _pixels(self, panel):
        origin = (factories.FIGURE_LEFT, factories.FIGURE_TOP) * 2
        return tuple(
            round((side - start) * factories.SCALE) for side, start in zip(self.panels[panel].box, origin, strict=True)
        )
