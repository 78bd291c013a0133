"""The ZeroSense commands."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from benchmark.zerosense.families import FAMILIES
from benchmark.zerosense.readers import PRESETS, Engine
from benchmark.zerosense.recipe import Font, Language, PageStyle, Recipe, Source, Sweep, steps_in
from benchmark.zerosense.scoring.measures import Measure
from benchmark.zerosense.scoring.result import AXES, LEGIBLE_EM, PIXELS_PER_EM, Scoring
from visionq_site.cli.shared import EXISTING, EXISTING_FOLDER, FOLDER, project_option, start_django

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]
DEFAULT = Recipe()
STYLE_HELP = {"width": "Of a page of plain text, in points.", "dpi": "With the lengths above, gives its pixels."}
commands = click.Group()


def _choice(values: Any) -> click.Choice[str]:
    return click.Choice(list(map(str, values)))


def _all_of(*decorators: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


recipe_options = _all_of(
    click.argument("sources", nargs=-1, type=EXISTING),
    click.option("--pages", default=DEFAULT.pages, help="The most pairs to make."),
    click.option("--seed", default=DEFAULT.seed),
    click.option("--sides", help="Image sizes in pixels, such as 1280,640,512. Without a sweep, full size only."),
    click.option("--ratios", help="Compression ratios to aim at, such as 2.5,5,10."),
    click.option("--family", type=_choice(FAMILIES), default=DEFAULT.family, help="Whose tokens --ratios counts."),
    click.option("--tokenizer", metavar="NAME", help="Counts that family's text tokens, otherwise estimated."),
    click.option("--model", default="", metavar="NAME", help="The sampler's causal model; else word frequencies."),
    click.option("--tau", default=DEFAULT.tau, help="Words are drawn from those less probable than this."),
    click.option("--shuffled", is_flag=True, help="Add a twin of shuffled words."),
    click.option("--letters", is_flag=True, help="Add a twin of random letters."),
    click.option("--inpaint", is_flag=True, help="Draw on the source page with its text removed."),
    click.option("--language", type=_choice(Language), default=DEFAULT.language.value, help="Of the built-in prose."),
    click.option(
        "--font", type=_choice(Font), default=DEFAULT.font.value, help="Or give a font file among the sources."
    ),
    *(
        click.option(
            f"--{name.replace('_', '-')}", default=float(getattr(DEFAULT.style, name)), help=STYLE_HELP.get(name)
        )
        for name in PageStyle.__struct_fields__
    ),
)
shown_options = _all_of(
    click.option("--measure", type=_choice(Measure), default=Measure.ACCURACY.value, help="For the table."),
    click.option("--json", "as_json", is_flag=True, help="Print every measure as JSON."),
)
axis_help = "Pixels per em, or the model family whose compression ratio to use."
legible_help = "ZeroSense pages with this many pixels per em calibrate raw OCR."


@commands.group(context_settings={"show_default": True})
def zerosense() -> None:
    """Measure what a reader sees rather than guesses, on natural pages and their nonsense twins.

    render, read and score work on a folder and need no database. The others work on a project's suites.
    """


@zerosense.command()
@recipe_options
@click.option("--out", type=FOLDER, required=True, help="An empty or new folder.")
def render(sources: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Write twin pages and pages.jsonl into a folder.

    SOURCES are PDFs, page images, OmniDocBench or Fox JSON, text files, a font, or folders of them. Without any, the
    built-in layout is used.
    """
    from visionq_site.commands.zerosense import files_in, render, source_of

    files = files_in(sources)
    render(_recipe(source_of(files), options), files, out)


@zerosense.command()
@click.argument("folder", type=EXISTING_FOLDER)
@click.option("--engine", type=_choice(Engine), default=Engine.RAPIDOCR.value)
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="A .jsonl file.")
def read(folder: Path, engine: str, out: Path) -> None:
    """Transcribe a folder's pages with an OCR engine. Run again, it goes on where it stopped."""
    from visionq_site.commands.zerosense import read

    read(folder, Engine(engine), out)


@zerosense.command()
@click.argument("folder", type=EXISTING_FOLDER)
@click.argument("transcriptions", type=EXISTING)
@click.option("--axis", type=_choice([PIXELS_PER_EM, *FAMILIES]), default=PIXELS_PER_EM, help=axis_help)
@click.option("--legible-em", default=float(LEGIBLE_EM), help=legible_help)
@shown_options
def score(folder: Path, transcriptions: Path, axis: str, legible_em: float, measure: str, as_json: bool) -> None:
    """Score TRANSCRIPTIONS of a folder's pages: JSON lines with id and transcription, or a folder of text files."""
    from visionq_site.commands.zerosense import score, show

    result = score(folder, transcriptions, Scoring(axis, legible_em))
    show({transcriptions.name: result}, Measure(measure), as_json=as_json)


@zerosense.command()
@project_option
@click.option("--name", default="")
@click.option("--papers", is_flag=True, help="Take the layouts from the project's PDFs.")
@recipe_options
def create(sources: tuple[Path, ...], project: str | None, name: str, papers: bool, **options: Any) -> None:
    """Render a suite in a project. It takes the same SOURCES as render."""
    start_django(migrate=True)
    from visionq_site.commands.projects import project_named
    from visionq_site.commands.suites import create
    from visionq_site.commands.zerosense import files_in, source_of

    files = files_in(sources, with_archives=True)
    recipe = _recipe(Source.PAPERS if papers else source_of(files), options)
    create(project_named(project, may_create=not papers), name, recipe, files)


suite_options = _all_of(click.argument("suite", required=False), project_option)


@zerosense.command()
@suite_options
@click.option("--engine", type=_choice(Engine), help="An OCR engine,")
@click.option("--transcriptions", type=click.Path(exists=True, dir_okay=False, path_type=Path), help="or a file,")
@click.option("--connection", metavar="NAME", help="or a connection: a saved one, a service, or an address.")
@click.option("--key-variable", metavar="NAME", help="The environment variable with a new connection's key.")
@click.option("--model", metavar="NAME")
@click.option("--preset", type=_choice(PRESETS), default="general", help="The prompt and the decoding.")
@click.option("--prompt", help="In place of the preset's.")
@click.option("--max-tokens", type=click.IntRange(1), help="In place of the preset's.")
@click.option("--temperature", metavar="NUMBER", help="0 unless given. '' sends none.")
@click.option("--options", metavar="JSON", help="Further fields of the request, in place of the preset's.")
@click.option("--price", type=(float, float), metavar="IN OUT", help="Dollars for a million tokens.")
@click.option("--budget", type=float, help="Pause at this many dollars. The same command resumes the run.")
@click.option("--fresh", is_flag=True, help="Ask again what the cache could answer.")
@click.option("--name", default="", help="Of the run.")
def run(suite: str | None, project: str | None, **choice: Any) -> None:
    """Run a reader on a SUITE, by name or id (the latest), and print its scores."""
    start_django(migrate=True)
    from visionq_site.commands.projects import project_named
    from visionq_site.commands.suites import ReaderChoice, run

    run(project_named(project, may_create=False), suite, ReaderChoice(**choice))


@zerosense.command()
@suite_options
@click.option("--axis", type=_choice(AXES), help=f"Score the runs again first. {axis_help}")
@click.option("--legible-em", type=float, help=f"Score the runs again first. {legible_help}")
@shown_options
def results(suite: str | None, project: str | None, measure: str, as_json: bool, **scoring: Any) -> None:
    """Print the scores of each finished run on a SUITE."""
    start_django(migrate=True)
    from visionq_site.commands.projects import project_named
    from visionq_site.commands.suites import results
    from visionq_site.commands.zerosense import show

    changes = {name: value for name, value in scoring.items() if value is not None}
    show(results(project_named(project, may_create=False), suite, changes), Measure(measure), as_json=as_json)


@zerosense.command()
@suite_options
@click.option("--out", type=FOLDER, required=True, help="An empty or new folder.")
def export(suite: str | None, project: str | None, out: Path) -> None:
    """Write a SUITE into a folder, as render does."""
    start_django(migrate=True)
    from visionq_site.commands.projects import project_named
    from visionq_site.commands.suites import export

    export(project_named(project, may_create=False), suite, out)


def _recipe(source: Source, options: dict[str, Any]) -> Recipe:
    sides, ratios, tokenizer = (options.pop(name) for name in ("sides", "ratios", "tokenizer"))
    if sides and ratios:
        raise click.ClickException("Give --sides or --ratios, not both.")
    return Recipe(
        source=source,
        style=PageStyle(**{name: options.pop(name) for name in PageStyle.__struct_fields__}),
        language=Language(options.pop("language")),
        font=Font(options.pop("font")),
        sweep=Sweep.RATIOS if ratios else Sweep.SIDES,
        steps=steps_in(ratios or sides or ""),
        tokenizers={options["family"]: tokenizer} if tokenizer else {},
        **options,
    )
