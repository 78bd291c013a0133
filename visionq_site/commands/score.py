import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from benchmark.judging.predictions import read_predictions, report_on


def score(paths: Iterable[Path], *, reparse: bool, as_json: bool) -> None:
    reports = []
    for path in paths:
        with path.open("rb") as file:
            reports.append({"file": str(path), **report_on(read_predictions(file, str(path), reparse=reparse))})
    click.echo(json.dumps(reports, indent=2) if as_json else "\n\n".join(map(_in_words, reports)))


def score_line(figures: dict[str, Any]) -> str:
    wilson, clustered = (
        "{:.1%} to {:.1%}".format(*figures[name]) if figures[name] else "none" for name in ("wilson", "clustered")
    )
    return (
        f"{figures['accuracy']:.1%} ({figures['correct']:,} of {figures['n']:,}; chance {figures['chance']:.1%}); "
        f"95% Wilson {wilson}; clustered by paper {clustered}"
    )


def _in_words(report: dict[str, Any]) -> str:
    width = max(map(len, [*report["by_axis"], "Last option"]))
    rows = {
        "Overall": score_line(report),
        "Unanswered": f"{report['unparsed']:,} with no clear letter and {report['failed']:,} failed, counted as wrong",
        "Last option": f"chosen in {report['last_option_share']:.1%}, right in {report['gold_last_share']:.1%}",
        "Left out": ", ".join(f"{count:,} {reason}" for reason, count in report["left_out"].items()) or "nothing",
    }
    lines = [*rows.items(), *((axis, score_line(figures)) for axis, figures in report["by_axis"].items())]
    return "\n".join([report["file"], *(f"  {name:<{width}}  {text}" for name, text in lines)])
