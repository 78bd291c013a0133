"""Rendering pages beside reportlab + poppler, and whether its memory is flat."""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

from benchmark.zerosense.recipe import PageStyle
from perf.processes import run
from perf.rows import Options, Row

PAGES = 400
FONT = Path(__file__).parents[1] / "benchmark/zerosense/typesetting/fonts/LiberationSans-Regular.ttf"


def ours(pages, out):
    return run("-m", "visionq_site", "zerosense", "render", "--pages", pages // 2, "--seed", 1, "--out", out)


def peer(rows, out):
    """Is given our texts, sets them in one PDF in the same font and page, and saves grey PNGs at level 1."""
    from PIL import Image
    from reportlab.lib.styles import ParagraphStyle
    from reportlab.pdfbase import pdfmetrics, ttfonts
    from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate

    page, story = PageStyle(), []
    pdfmetrics.registerFont(ttfonts.TTFont("Sans", FONT))
    style = ParagraphStyle("", fontName="Sans", fontSize=page.font_size, leading=page.line_height, spaceAfter=7)
    texts = [json.loads(line)["text"] for line in rows.read_text().splitlines()]
    for text in texts:
        story += [*(Paragraph(escape(block), style) for block in text.split("\n\n")), PageBreak()]
    # A frame has 6 points of padding. The rest allows for lines that are wider without kerning.
    margins = {"leftMargin": page.margin - 6, "topMargin": page.margin - 6, "rightMargin": 16, "bottomMargin": 0}
    out.mkdir()
    SimpleDocTemplate(str(out / "all.pdf"), pagesize=(page.width, page.height), **margins).build(story)
    subprocess.run(["pdftoppm", "-gray", "-r", str(page.dpi), out / "all.pdf", out / "page"], check=True)
    for path in out.glob("*.pgm"):
        Image.open(path).save(path.with_suffix(".png"), compress_level=1)
        path.unlink()
    assert len(list(out.glob("*.png"))) == len(texts)


def measure(options: Options) -> Iterator[Row]:
    """The two take turns, and each has its best of three. A page's cost leaves out that of a run of two pages."""
    times = defaultdict(list)
    for count in (2, PAGES) * 3:
        with tempfile.TemporaryDirectory() as folder:
            times["ours", count].append(ours(count, Path(folder, "ours")).cpu_seconds)
            times["peer", count].append(run("-m", "perf.zerosense", folder).cpu_seconds)
    few, many = ([min(times[who, count]) for who in ("ours", "peer")] for count in (2, PAGES))
    each = (1000 * (all_pages - two) / (PAGES - 2) for two, all_pages in zip(few, many, strict=True))
    yield Row("A page", "CPU ms", *each, ratio_target=2.5)
    yield Row(f"{PAGES} pages, with start-up", "CPU s", *many)
    for count in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as folder:
            cost = ours(count, Path(folder, "ours"))
        yield Row(f"{count:,} pages, peak memory", "MB", cost.peak_mb, remark=f"{cost.cpu_seconds:.0f} CPU s")


if __name__ == "__main__":
    peer(Path(sys.argv[1], "ours", "pages.jsonl"), Path(sys.argv[1], "peer"))
