"""Figures for the editor's tests: four examples of six methods, in a paper that makes four claims."""

import io

import msgspec
from PIL import Image, ImageDraw

from papers import files
from papers.models import Passage
from papers.png import png_of
from papers.proposals import ClaimProposal, Proposals, Role
from papers.text import letters
from tests import factories

METHODS = {
    "Input": Role.INPUT,
    "BlurNet [3]": Role.BASELINE,
    "OldNet": Role.BASELINE,
    "GrainNet": Role.BASELINE,
    "FineNet": Role.PROPOSED,
    "GT": Role.REFERENCE,
}
ROWS = 4
CLAIMS = [
    "FineNet gives a sharp picture where the other methods leave blur.",
    "GrainNet leaves noise in the sky.",
    "Our colours are natural, while OldNet and [3] shift the hue.",
    "Only FineNet keeps the texture of the bricks.",
]
RESULTS = f"We now look at wheels. {' '.join(CLAIMS)} The next section is about speed."
ASIDE = "Training takes a day. FineNet runs in <b>half</b> the time of OldNet."


def comparison(project, *, proposals=True, **options):
    figure = factories.figure(project, **{"methods": METHODS, "rows": ROWS, **options})
    place = (50, 600, 300, 700)
    figure.document.passages.all().delete()
    for text in (figure.caption, RESULTS, ASIDE):
        Passage.objects.create(document=figure.document, page=1, box=place, text=text)
    figure.document.letters = letters(f"{RESULTS} {ASIDE} {factories.CLAIM}")
    figure.document.save()
    claims = [ClaimProposal(text, 1, place) for text in CLAIMS]
    figure.proposals = msgspec.to_builtins(Proposals(figure.proposed.panels if proposals else [], claims))
    figure.save()
    return figure


def print_marks_over(figure):
    """The figure as printed gets a red bar across its first row, which its clean image lacks."""
    image = Image.open(io.BytesIO(files.read(figure.image)))
    ImageDraw.Draw(image).rectangle((0, 80, image.width, 120), "red")
    figure.clean_image, figure.image = figure.image, files.store(png_of(image), ".png")
    figure.save()


def tile(row, column):
    """The middle of a tile, as the driver names places."""
    middle = factories.TILE / 2 / factories.STEP
    return (column + middle) / len(METHODS), (row + middle) / ROWS


def tile_box(row, column):
    left, top = factories.FIGURE_LEFT + column * factories.STEP, factories.FIGURE_TOP + row * factories.STEP
    return [left, top, left + factories.TILE, top + factories.TILE]


def verdicts(content):
    """Each data point as its example's number, its claim, its winner, its rivals and its leaf or reason."""
    names = {method["key"]: method["name"] for method in content["methods"]}
    claims = {claim["key"]: claim["text"] for claim in content["claims"]}
    numbers = {example["key"]: number for number, example in enumerate(content["examples"], 1)}
    return [
        (
            numbers[point["example"]],
            claims[point["claim"]],
            names.get(point["winner"]),
            [names[rival] for rival in point["rivals"]],
            point["leaf"] or point["reason"],
        )
        for point in content["points"]
    ]
