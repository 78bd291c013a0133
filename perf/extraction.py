"""Extraction on real papers, beside pymupdf4llm.

Each tool has a process of its own, and the two take turns paper by paper, so that noise on the machine falls on both.
Importing is not timed. Loading a model is, for both.
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import pymupdf

from perf.processes import run
from perf.rows import Options, Row

OURS, PEER = "visionq", "pymupdf4llm"


@cache
def load(tool: str) -> Callable[[Path], object]:
    # Imported here, so that neither process holds the other tool's memory.
    if tool == PEER:
        import pymupdf4llm

        return lambda path: pymupdf4llm.to_json(str(path), use_ocr=False)
    from papers.extraction.paper import extract_paper
    from taxonomy.codebook import starter_codebook

    return lambda path: extract_paper(path, starter_codebook())


def cost_of(tool: str, path: Path) -> tuple[float, float]:
    """CPU seconds over all threads, and the peak memory of the process so far in MB."""
    extract = load(tool)
    start = time.process_time()
    extract(path)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def measure(options: Options) -> Iterator[Row]:
    if not options.data:
        print("Left out, because it needs real papers: give --data.", file=sys.stderr)
        return
    pdfs = sorted(options.data.glob("papers/pdf/*.pdf"))
    pools = {tool: ProcessPoolExecutor(1, get_context("spawn")) for tool in (OURS, PEER)}
    seconds, megabytes, pages = dict.fromkeys(pools, 0.0), {}, 0
    for path in pdfs:
        with pymupdf.open(path) as document:
            pages += document.page_count
        for tool, pool in pools.items():
            spent, megabytes[tool] = pool.submit(cost_of, tool, path).result()
            seconds[tool] += spent
    for pool in pools.values():
        pool.shutdown()
    each = (1000 * seconds[tool] / pages for tool in pools)
    yield Row(f"A page, of {pages} in {len(pdfs)} papers", "CPU ms", *each, ratio_target=8)
    yield Row("Peak memory", "MB", *megabytes.values())
    with tempfile.TemporaryDirectory() as found:
        run("-m", "visionq_site", "extract", *pdfs, "--out", found)
        scorer = [sys.executable, options.data / "score_extraction.py", options.data / "papers/labels", found, "--json"]
        scores = json.loads(subprocess.check_output(scorer))
    for name, target in {"figure_f1": 0.98, "panel_f1": 0.95}.items():
        yield Row(name, "", scores[name], bound=target, more_is_better=True, remark="fitted to these papers")
