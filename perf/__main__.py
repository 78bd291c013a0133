"""Runs benchmarks, each beside its peer where that is installed. docs/performance.md has the methods."""

import argparse
import json
import os
import sys
from importlib import import_module
from pathlib import Path

from perf.rows import Options

BESIDE_PEERS = ["extraction", "editor", "annotating", "composites", "judging", "parsing", "zerosense"]
FURTHER = ["releases", "results", "scale", "drill"]


def main() -> None:
    parser = argparse.ArgumentParser("python -m perf", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"by default {', '.join(BESIDE_PEERS)}; also {', '.join(FURTHER)}")
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--label-studio", metavar="PYTHON", help="of an environment with label-studio and gunicorn")
    parser.add_argument("--inspect", metavar="PYTHON", help="of an environment with inspect-ai and openai")
    parser.add_argument("--data", type=Path, default=os.environ.get("VISIONQ_TEST_DATA"), help="real papers")
    parser.add_argument("--figures", type=int, nargs="+", default=[1_500, 15_000], help="generated projects' sizes")
    parser.add_argument("--times", type=float, default=10, help="the larger release, as a multiple of the paper's")
    given = vars(parser.parse_args())
    names, as_json = given.pop("names") or BESIDE_PEERS, given.pop("json")
    if unknown := set(names) - {*BESIDE_PEERS, *FURTHER}:
        parser.error(f"no benchmark is called {min(unknown)}")
    os.environ["PYTHONPATH"] = str(Path(__file__).resolve().parent.parent)  # Seeding runs in other processes.
    results, screen = [], sys.stderr if as_json else sys.stdout
    for name in names:
        print(f"\n== {name}", file=screen, flush=True)
        for row in import_module(f"perf.{name}").measure(Options(**given)):
            print(row, file=screen, flush=True)
            results.append({"benchmark": name, **row.as_json()})
    if as_json:
        print(json.dumps(results, indent=2))
    sys.exit(any(row["met"] is False for row in results))


if __name__ == "__main__":
    main()
