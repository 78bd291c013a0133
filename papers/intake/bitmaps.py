"""Figures made from image files. Runs in a child process, and does not use Django."""

import contextlib
import warnings
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageCms, ImageDraw, ImageFont, ImageOps, UnidentifiedImageError

from papers.extraction.bitmap import propose_image
from papers.intake.kinds import MAX_IMAGE_PIXELS
from papers.intake.outputs import role_of
from papers.intake.pictures import Pictures, write_pictures
from papers.png import png_of
from papers.proposals import FigureImages, FoundFigure, PanelProposal, Proposals, UnreadableFileError
from taxonomy.codebook import Codebook

MAX_TILE_SIDE = 1024
TILES_PER_ROW = 4


def open_image(path: Path) -> Image.Image:
    """As a viewer shows it: upright, in 8-bit sRGB, on white."""
    too_large = UnreadableFileError(f"It has more than {MAX_IMAGE_PIXELS // 10**6} million pixels. Scale it down.")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=["PNG", "JPEG", "WEBP"]) as file:
            if file.width * file.height > MAX_IMAGE_PIXELS:
                raise too_large
            image = ImageOps.exif_transpose(file)
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise UnreadableFileError("It is not a PNG, JPEG or WebP image.") from None
    except (OSError, SyntaxError, ValueError):
        raise UnreadableFileError("The image is damaged or cut short. Export it again.") from None
    if image.mode.startswith("I"):  # Pillow clips 16-bit grey where it should scale it.
        image = image.point(lambda value: value / 257 + 0.5).convert("L")
    profile = image.info.get("icc_profile")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA")).convert("RGB")
    if profile:
        with contextlib.suppress(ImageCms.PyCMSError):  # Viewers, too, ignore a profile that does not fit.
            image = (
                ImageCms.profileToProfile(image, BytesIO(profile), ImageCms.createProfile("sRGB"), outputMode="RGB")
                or image
            )
    return image.convert("RGB")


def read_image(path: Path, name: str, codebook: Codebook) -> tuple[FoundFigure, Pictures]:
    image = open_image(path)
    return _as_figure(image, name, propose_image(image, "", codebook), path.parent)


def lay_out(name: str, outputs: list[tuple[str, Path]], folder: Path) -> tuple[FoundFigure, Pictures]:
    """One example, with a labelled tile for each method. Smaller images are enlarged, so that size is no hint."""
    tiles, side = [], 0
    for method, path in outputs:
        try:
            tiles.append(open_image(path))
        except UnreadableFileError as error:
            raise UnreadableFileError(f"{method}/{name}: {error}") from None
        tiles[-1].thumbnail((MAX_TILE_SIDE, MAX_TILE_SIDE), Image.Resampling.LANCZOS)
        side = max(side, *tiles[-1].size)
    tiles = [ImageOps.contain(tile, (side, side), Image.Resampling.BICUBIC) for tile in tiles]

    gap = max(6, side // 40)
    step_x, step_y = max(tile.width for tile in tiles) + gap, max(tile.height for tile in tiles) + 5 * gap
    rows = -(-len(tiles) // TILES_PER_ROW)
    columns = -(-len(tiles) // rows)
    figure = Image.new("RGB", (gap + columns * step_x, gap + rows * step_y), "white")
    font, panels = ImageFont.load_default(2.4 * gap), []
    for index, ((method, _), tile) in enumerate(zip(outputs, tiles, strict=True)):
        left, top = gap + index % columns * step_x, gap + index // columns * step_y
        figure.paste(tile, (left, top))
        ImageDraw.Draw(figure).text((left + tile.width / 2, top + tile.height + 2.2 * gap), method, "black", font, "mm")
        panels.append(
            PanelProposal((left, top, left + tile.width, top + tile.height), method, role_of(method), group=1)
        )
    return _as_figure(figure, name, Proposals(panels), folder)


def _as_figure(image: Image.Image, name: str, proposals: Proposals, folder: Path) -> tuple[FoundFigure, Pictures]:
    # Whoever uploads an image wants it annotated.
    found = FoundFigure(name, 1, (0, 0, *image.size), caption="", score=1, comparison=True, proposals=proposals)
    return found, write_pictures(found, FigureImages(png_of(image), None, *image.size), folder)
