"""CPU time a page and peak memory of extraction, beside pymupdf4llm on the same PDFs.

    python perf/extraction.py PDF...

Each tool has a process of its own, and the two take turns paper by paper, so that noise on the machine falls on both.
Importing is not timed. Loading a model is, for both.
"""

import argparse
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path

import pymupdf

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


def measure(tool: str, path: Path) -> tuple[float, float]:
    """CPU seconds over all threads, and the peak memory of the process so far in MB."""
    extract = load(tool)
    start = time.process_time()
    extract(path)
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pdfs", type=Path, nargs="+")
    pdfs = parser.parse_args().pdfs
    pools = {tool: ProcessPoolExecutor(1, get_context("spawn")) for tool in (OURS, PEER)}
    seconds, megabytes, pages = dict.fromkeys(pools, 0.0), {}, 0
    for path in pdfs:
        with pymupdf.open(path) as document:
            pages += document.page_count
        for tool, pool in pools.items():
            spent, megabytes[tool] = pool.submit(measure, tool, path).result()
            seconds[tool] += spent
    print(f"{len(pdfs)} papers, {pages} pages")
    for tool, pool in pools.items():
        pool.shutdown()
        print(f"{tool:12}{1000 * seconds[tool] / pages:7.1f} CPU ms a page{megabytes[tool]:7.0f} MB at peak")
    print(f"{seconds[PEER] / seconds[OURS]:.1f}x less CPU")


if __name__ == "__main__":
    main()
