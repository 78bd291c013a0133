"""Times rendering against reportlab + poppler, and checks that its memory is flat.

python perf/zerosense.py speed [--pages 400]
python perf/zerosense.py memory [--pages 10000]
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from xml.sax.saxutils import escape

from benchmark.zerosense.recipe import PageStyle

FONT = Path(__file__).parents[1] / "benchmark/zerosense/typesetting/fonts/LiberationSans-Regular.ttf"


def run(*command):
    """A whole process with its children, start-up included: CPU seconds and peak MB."""
    process = subprocess.Popen([sys.executable, *map(str, command)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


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


def speed(pages, folder):
    """The two take turns, and each has its best of three. A page's cost leaves out that of a run of two pages."""
    times = defaultdict(list)
    for count in (2, pages) * 3:
        mine, theirs = folder / f"ours{count}", folder / f"peer{count}"
        for earlier in (mine, theirs):
            shutil.rmtree(earlier, ignore_errors=True)
        times["ours", count].append(ours(count, mine)[0])
        times["peer", count].append(run(__file__, "peer", "--rows", mine / "pages.jsonl", "--out", theirs)[0])
    seconds = {key: min(each) for key, each in times.items()}
    each = {who: (seconds[who, pages] - seconds[who, 2]) / (pages - 2) for who in ("ours", "peer")}
    for who, name in (("ours", "visionq zerosense render"), ("peer", "reportlab + poppler")):
        size = sum(path.stat().st_size for path in (folder / f"{who}{pages}").rglob("*.png")) / pages / 1000
        whole = f"{seconds[who, pages]:.1f} s for {pages:,} pages with start-up"
        print(f"{name}: {1000 * each[who]:.1f} CPU ms a page, {whole}, {size:.0f} kB a page")
    whole = seconds["peer", pages] / seconds["ours", pages]
    print(f"{each['peer'] / each['ours']:.1f} times less CPU a page; {whole:.1f} times with start-up")


def memory(pages, folder):
    for count in (pages // 10, pages):
        seconds, megabytes = ours(count, folder / str(count))
        print(f"{count:,} pages: {megabytes:.0f} MB at the peak, {seconds:.0f} CPU s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "memory", "peer"])
    parser.add_argument("--pages", type=int)
    parser.add_argument("--rows", type=Path)
    parser.add_argument("--out", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if given.what == "peer":
            peer(given.rows, given.out)
        elif given.what == "speed":
            speed(given.pages or 400, Path(scratch))
        else:
            memory(given.pages or 10_000, Path(scratch))
