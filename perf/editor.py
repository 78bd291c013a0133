"""The editor in Chromium, on the real application."""

import io
import statistics
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from PIL import Image, ImageChops
from playwright.sync_api import Page

from perf.browser import SCREEN, chromium
from perf.rows import Options, Row
from tests.editor.driver import Editor
from tests.site import Site

FIGURES = 15
CROWD_ROWS, CROWD_COLUMNS = 25, 32
PASSWORD = "measuring the editor"

# From the key that submits until a frame has been drawn with the next figure's image.
TIME_NEXT_FIGURE = """() => {
  window.nextFigure = new Promise((done) => {
    let pressed;
    addEventListener("keydown", (event) => { pressed = event.timeStamp; }, true);
    document.getElementById("picture").addEventListener("load", () => {
      requestAnimationFrame(() => setTimeout(() => done(performance.now() - pressed)));
    }, { capture: true, once: true });
  });
}"""


def seed() -> None:
    """Runs inside the application, the only place where models can be imported."""
    from accounts.models import Project, Role
    from papers import files
    from papers.png import png_of
    from papers.proposals import Role as MethodRole
    from tests import factories
    from tests.editor import figures

    project = Project.objects.create(name="Lab", slug="lab")
    user = factories.member(project, "annotator", Role.ANNOTATOR).user
    user.set_password(PASSWORD)
    user.save()
    for _ in range(1 + FIGURES):
        # As large and as hard to compress as a figure of photographs.
        figure = figures.comparison(project)
        flat = Image.open(io.BytesIO(files.read(figure.image))).resize((figure.width * 2, figure.height * 2))
        grain = Image.effect_noise(flat.size, 5).convert("RGB")
        figure.image = files.store(png_of(ImageChops.add(flat, grain, offset=-128)), ".png")
        figure.width, figure.height = flat.size
        figure.save()
    methods = {f"Net{number}": MethodRole.BASELINE for number in range(CROWD_COLUMNS)}
    crowd = factories.figure(project, methods=methods, rows=CROWD_ROWS, score=0.1)
    crowd.document.pages.update(width=2000, height=2000)


def submit(editor: Editor) -> float:
    editor.page.evaluate(TIME_NEXT_FIGURE)
    editor.press("Control+Enter")
    return editor.page.evaluate("window.nextFigure")


def next_figure_times(editor: Editor) -> list[float]:
    times = []
    for _ in range(FIGURES):
        editor.wait_for_tiles()
        editor.press("Enter", "Shift+1", "q", "Enter")
        editor.wait_until_saved()
        editor.page.wait_for_timeout(1000)  # Less than anyone spends on a figure.
        times.append(submit(editor))
    return times


def step_times(page: Page, step: Callable[[int], None], repeats: int = 30) -> tuple[list[float], list[float]]:
    """For each step, the milliseconds of script, and of all work on the main thread."""
    tools = page.context.new_cdp_session(page)
    tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> dict[str, float]:
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        return {metric["name"]: metric["value"] * 1000 for metric in tools.send("Performance.getMetrics")["metrics"]}

    script, thread = [], []
    for number in range(repeats):
        before = spent()
        step(number)
        after = spent()
        # The editor draws in microtasks, which ScriptDuration leaves out; so all but layout and style counts.
        total, layout, style = (
            after[f"{name}Duration"] - before[f"{name}Duration"] for name in ("Task", "Layout", "RecalcStyle")
        )
        script.append(total - layout - style)
        thread.append(total)
    return script, thread


def crowd_steps(editor: Editor) -> dict[str, tuple[list[float], list[float]]]:
    page, mouse = editor.page, editor.page.mouse
    editor.wait_for_tiles()
    editor.press("Enter")
    editor.wait_until_saved()
    assert editor.panels.count() == CROWD_ROWS * CROWD_COLUMNS
    places = [editor.on_screen(((n + 0.5) / CROWD_COLUMNS, (n % CROWD_ROWS + 0.5) / CROWD_ROWS)) for n in range(30)]
    x, y = places[10]

    def drag() -> tuple[list[float], list[float]]:
        mouse.move(x, y)
        mouse.down()
        times = step_times(page, lambda number: mouse.move(x + 5 + number * 3, y + number))
        editor.press("Escape")
        mouse.up()
        return times

    steps = {"select a panel": step_times(page, lambda number: mouse.click(*places[number])), "drag one panel": drag()}
    editor.press("Control+a")
    return {**steps, "drag all 800": drag()}


def median_of(name: str, values: list[float], bound: float) -> Row:
    return Row(name, "ms", statistics.median(values), bound=bound, remark=f"worst {max(values):.0f} of {len(values)}")


def measure(options: Options) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder) / "data") as site, chromium() as browser:
        site.start().shell("from perf.editor import seed; seed()")
        page = browser.new_page(viewport=SCREEN)
        page.goto(f"{site.url}/p/lab/annotate/")
        page.get_by_label("Username").fill("annotator")
        page.get_by_label("Password").fill(PASSWORD)
        page.get_by_role("button", name="Log in").click()
        editor = Editor(page)
        editor.wait_for_tiles()
        editor.count_actions()
        editor.press("Enter")
        editor.decide_four_claims()
        submit(editor)
        yield Row("24 panels and 4 claims", "actions", editor.actions, bound=15)
        yield median_of("Next figure ready", next_figure_times(editor), 150)
        for name, (script, thread) in crowd_steps(editor).items():
            yield median_of(f"800 panels, {name}: script", script, 16)
            yield median_of(f"800 panels, {name}: main thread", thread, 50)
