"""Times every page and the editor's API in generated projects. With DATABASE_URL set, that is on PostgreSQL.

python -m perf.pages [--figures 1500 15000] [--json]

Requests go through Django's test client: all of the middleware, views and templates, but no socket.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

from tests.site import Site

SIZES = (1_500, 15_000)


def measure(figures: int) -> list[dict]:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "data")) as site:
        site.env["PYTHONPATH"] = str(Path(__file__).resolve().parent.parent)
        site.run("manage", "migrate")
        values = site.shell(f"from perf.timing import seed; seed({figures})").splitlines()[-1]
        return json.loads(site.shell(f"from perf.timing import time_all; time_all({values})").splitlines()[-1])


def show(rows: list[dict]) -> None:
    print(f"{'':62} {'ms':>6} {'CPU ms':>7} {'first':>6} {'queries':>8} {'target':>7}")
    for row in sorted(rows, key=lambda row: -row["ms"] / row["target_ms"]):
        figures = "{ms:6.1f} {cpu_ms:7.1f} {first_ms:6.0f} {queries:8} {target_ms:7}".format(**row)
        print(f"{row['name'][:62]:62} {figures}  {'met' if row['ms'] <= row['target_ms'] else 'MISSED'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--figures", type=int, nargs="+", default=SIZES)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    database, results = "postgresql" if os.environ.get("DATABASE_URL") else "sqlite", []
    for figures in options.figures:
        results.append({"database": database, "figures": figures, "requests": measure(figures)})
        if not options.json:
            print(f"\n{figures:,} figures on {database}")
            show(results[-1]["requests"])
    if options.json:
        print(json.dumps(results, indent=2))


if __name__ == "__main__":
    main()
