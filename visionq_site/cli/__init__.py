"""The `visionq` command.

Each command imports what it needs when it runs, so that `--help` is quick and `extract` and `verify` need no database.
"""

from typing import Any

import click

from accounts.errors import RefusedError
from visionq_site.cli import codebook, judging, papers, releases, running, upkeep, zerosense

AREAS = [running, upkeep, papers, codebook, releases, judging, zerosense]


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RefusedError as error:
            raise click.ClickException(str(error)) from error
        except (click.ClickException, click.exceptions.Exit):
            raise
        except Exception as error:
            from visionq_site.commands.startup import cause_of

            if (cause := cause_of(error)) is None:
                raise
            raise click.ClickException(cause) from error


@click.group(
    cls=Commands,
    commands=[command for area in AREAS for command in area.commands.commands.values()],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="visionq-workbench")
@click.pass_context
def main(context: click.Context) -> None:
    """Build and run criterion-conditioned benchmarks of vision-language judges.

    With no command, starts everything. VISIONQ_DATA_DIR sets the data folder (~/.visionq) and VISIONQ_PORT the port
    (8000).
    """
    if context.invoked_subcommand is None:
        context.invoke(running.serve)
