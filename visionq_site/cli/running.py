"""Commands that run and look after an installation."""

from pathlib import Path

import click

from visionq_site.cli.shared import FOLDER, start_django

commands = click.Group()


@commands.command()
@click.option("--workers/--no-workers", default=True, help="Leave the workers out where they run elsewhere.")
def serve(workers: bool) -> None:
    """Start the web server and the workers."""
    from visionq_site.commands.serve import serve

    serve(with_workers=workers)


@commands.command()
@click.option("--queue", type=click.Choice(["default", "models", "training"]), default="default", show_default=True)
@click.option("--check", is_flag=True, help="Only tell, by the exit status, whether one is alive on this machine.")
def worker(queue: str, check: bool) -> None:
    """Run one worker. `default` reads papers and builds releases, `models` calls models, `training` tunes them."""
    start_django(migrate=False)
    from jobs.roster import require_worker_here
    from jobs.worker import Worker

    require_worker_here() if check else Worker(queue).start()


@commands.command()
@click.option("--export", type=FOLDER, help="An empty or new folder that receives the demo's release.")
def demo(export: Path | None) -> None:
    """Build the demo project, from synthetic papers to a judged release."""
    start_django(migrate=True)
    from visionq_site.commands.demo import demo

    demo(export)


@commands.command()
@click.argument("name")
def reset_link(name: str) -> None:
    """Print a link with which NAME can choose a new password."""
    start_django(migrate=True)
    from django.conf import settings

    from accounts import people

    click.echo(settings.PUBLIC_URL + people.reset_link(None, people.user_named(name)))


@commands.command(context_settings={"ignore_unknown_options": True, "help_option_names": []})
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run one of Django's commands, such as `check --deploy`."""
    start_django(migrate=arguments == ("migrate",))  # Ours copies the database first.
    from django.core.management import execute_from_command_line

    execute_from_command_line(["visionq manage", *arguments])
