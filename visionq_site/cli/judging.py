"""Commands that run, score and tune judges."""

from pathlib import Path
from typing import Any

import click

from visionq_site.cli.shared import EXISTING_FOLDER, FOLDER, project_option, start_django

SETS = ["all", "benchmark", "test", "validation", "train"]
CONTROLS = ["orders", "criterion_removed", "blank", "mismatched", "reference", "mirrored"]
DOLLARS = click.FloatRange(0, 10**6)
commands = click.Group()


@commands.command()
@click.argument("names", nargs=-1, required=True, metavar="JUDGE...")
@project_option
@click.option("--release", type=click.IntRange(1), help="Its number; by default the latest.")
@click.option("--connection", help="For new models: a connection's name, a service such as openai, or an address.")
@click.option("--key-variable", help="For a new connection: the variable that holds its key, such as LAB_API_KEY.")
@click.option("--price", type=(DOLLARS, DOLLARS), metavar="IN OUT", help="Dollars for a million tokens.")
@click.option("--temperature", metavar="NUMBER", help="0 by default; '' sends none.")
@click.option("--max-tokens", type=int, help="The longest reply, thinking included.")
@click.option("--options", metavar="JSON", help="Further fields of the request, or of a local model's processor.")
@click.option("--set", type=click.Choice(SETS), help="By default all; for a tuned judge, test.")
@click.option("--axis", default="")
@click.option("--leaf", default="")
@click.option("--sample", type=click.IntRange(1), help="Ask only this many questions.")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0, help="Of the sample.")
@click.option("--protocol", type=click.Choice(["ours", "paper"]), default="ours", show_default=True)
@click.option("--control", "controls", type=click.Choice(CONTROLS), multiple=True)
@click.option("--budget", type=DOLLARS, help="Dollars for each judge; the run pauses there.")
@click.option("--fresh", is_flag=True, help="Call again even where a reply is cached.")
@click.option("--dry-run", is_flag=True, help="Only print the estimate.")
@click.option("--out", type=FOLDER, help="A folder that receives a prediction file for each judge.")
def judge(project: str | None, **options: Any) -> None:
    """Run judges on a release and print their scores. Given again, it resumes a run that was stopped.

    A JUDGE is a saved judge, `random`, `sharpness`, or with --connection the name of a model.
    """
    start_django(migrate=True)
    from visionq_site.commands.judge import Request, judge
    from visionq_site.commands.projects import project_named

    judge(project_named(project, may_create=False), Request(**options))


@commands.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--reparse", is_flag=True, help="Read each letter again from the raw reply.")
@click.option("--json", "as_json", is_flag=True, help="Print a list with one object for each file.")
def score(files: tuple[Path, ...], reparse: bool, as_json: bool) -> None:
    """Score prediction files, ours or the VisionQ authors'. Needs no database."""
    from visionq_site.commands.score import score

    score(files, reparse=reparse, as_json=as_json)


@commands.command()
@project_option
@click.option("--release", type=click.IntRange(1), help="Its number; by default the latest.")
@click.option("--orders", type=click.Choice(["cyclic", "swap", "none"]), default="cyclic", show_default=True)
@click.option("--out", type=FOLDER, required=True, help="An empty or new folder.")
def pairs(project: str | None, release: int | None, orders: str, out: Path) -> None:
    """Write a release's DPO pairs, for `visionq train` or TRL."""
    start_django(migrate=True)
    from visionq_site.commands.projects import project_named
    from visionq_site.commands.releases import export_pairs

    export_pairs(project_named(project, may_create=False), release, orders, out)


@commands.command()
@click.argument("folder", type=EXISTING_FOLDER)
@click.option("--out", type=FOLDER, required=True, help="Receives checkpoints and adapter.zip.")
@click.option("--preset", type=click.Choice(["revised", "paper"]), default="revised", show_default=True)
@click.option("--base", "base_model", help="Its name on Hugging Face, or a folder (google/gemma-4-E4B-it).")
@click.option("--learning-rate", type=click.FloatRange(0, 1, min_open=True))
@click.option("--epochs", type=click.FloatRange(0, 100, min_open=True))
@click.option("--max-steps", type=click.IntRange(1), help="In place of epochs.")
@click.option("--pairs-per-step", type=click.IntRange(1))
@click.option("--max-tokens", type=click.IntRange(1), help="The longest pair that is allowed (1024).")
@click.option("--precision", type=click.Choice(["fp16", "bf16"]))
@click.option("--seed", type=click.IntRange(0, 2**31))
@click.option("--processor-options", metavar="JSON")
def train(folder: Path, out: Path, preset: str, **changes: Any) -> None:
    """Tune a judge on a folder of pairs. Given again, it resumes. Needs the ml extra, and no database."""
    from visionq_site.commands.train import train

    train(folder, out, preset, {name: value for name, value in changes.items() if value is not None})
