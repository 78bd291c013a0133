"""A small paper as a real PDF."""

import io

import numpy as np
import pymupdf
from PIL import Image, ImageFilter

COLUMNS = ["Input", "BlurNet [3]", "OldNet [7]", "Ours"]
BLUR = [6, 3, 1.5, 0]
CLAIM = "As shown in Figure 1, our method recovers sharper details than all the other methods."
CAPTION = "Figure 1. Qualitative comparison with other methods on two scenes."
FILLER = (
    "Restoring a photograph is an old problem, and many ways of doing it have been tried over the years. "
    "Each of them trades one kind of fault for another, and the choice depends on what the picture is for. "
)
LEFT, TOP, TILE, STEP = 90, 150, 100, 108


def tile_box(row, column):
    return LEFT + STEP * column, TOP + STEP * row, LEFT + STEP * column + TILE, TOP + STEP * row + TILE


def scene(seed):
    cells = np.random.default_rng(seed).integers(40, 215, (5, 5, 3), dtype=np.uint8)
    smooth = np.asarray(Image.fromarray(cells).resize((200, 200), Image.Resampling.BICUBIC), dtype=float)
    grain = np.random.default_rng(seed).normal(0, 14, (200, 200, 1))
    return Image.fromarray((smooth + grain).clip(0, 255).astype(np.uint8))


def paper(title="Sharper Pictures by Looking Twice", seed=0, caption=CAPTION, **save_options):
    """Two examples of four panels. The paper's own method is the only sharp one."""
    document = pymupdf.open()
    page = document.new_page(width=612, height=792)
    page.insert_textbox((60, 60, 552, 110), title, fontsize=18, fontname="hebo", align=1)
    for column, (name, blur) in enumerate(zip(COLUMNS, BLUR, strict=True)):
        left, _, right, _ = tile_box(0, column)
        page.insert_textbox((left, TOP - 16, right, TOP), name, fontsize=9, align=1)
        for row in range(2):
            png = io.BytesIO()
            scene(2 * seed + row).filter(ImageFilter.GaussianBlur(blur)).save(png, "PNG")
            page.insert_image(tile_box(row, column), stream=png.getvalue())
    page.insert_textbox((72, 372, 540, 400), caption, fontsize=9)
    page.insert_textbox((72, 420, 540, 720), f"{FILLER * 4}{CLAIM} {FILLER * 2}", fontsize=10, align=3)
    return document.tobytes(**save_options)


def encrypted():
    return paper(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret", owner_pw="secret")


def scanned():
    document = pymupdf.open()
    page = document.new_page()
    page.insert_image(page.rect, pixmap=pymupdf.open(stream=paper())[0].get_pixmap())
    return document.tobytes()
