"""Chromium, which can reach this machine only."""

import contextlib
import os
import shutil
from collections.abc import Iterator

from playwright.sync_api import Browser, sync_playwright

SCREEN = {"width": 1366, "height": 768}
SCRIPT_BYTES = """performance.getEntriesByType("resource")
  .filter(({ name }) => new URL(name).pathname.endsWith(".js"))
  .reduce((sum, { transferSize }) => sum + transferSize, 0)"""


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    program = shutil.which(os.environ.get("VISIONQ_TEST_BROWSER", "chromium"))
    with sync_playwright() as playwright:
        loopback_only = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=program, args=[loopback_only])


def first_load(browser: Browser, url: str, cookie: str, ready: str) -> tuple[float, float]:
    """In a new profile: the milliseconds until the script `ready` holds, and the kB of JavaScript fetched."""
    name, _, value = cookie.strip().partition("=")
    with browser.new_context(viewport=SCREEN) as context:
        context.add_cookies([{"name": name, "value": value, "domain": "127.0.0.1", "path": "/"}])
        context.add_init_script(f"""window.readyAt = new Promise(function look(done) {{
          if ({ready}) done(performance.now());
          else requestAnimationFrame(() => look(done));
        }})""")
        page = context.new_page()
        page.wait_for_timeout(500)  # Its process is still starting.
        page.goto(url, wait_until="commit")
        ready_at = page.evaluate("Promise.race([readyAt, new Promise((_, fail) => setTimeout(fail, 60000))])")
        return ready_at, page.evaluate(SCRIPT_BYTES) / 1000
