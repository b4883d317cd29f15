"""Makes review.png: the review page for data/examples/report.md. Needs Playwright, and Chromium on PATH."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

DOCS = Path(__file__).absolute().parent
WIDTH, GREATEST_HEIGHT, SCALE = 820, 560, 1.5


def photograph(page_file: Path, picture: Path) -> None:
    """After the first edit has been accepted."""
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        page = browser.new_page(
            viewport={"width": WIDTH, "height": GREATEST_HEIGHT}, device_scale_factor=SCALE
        )
        page.goto(page_file.as_uri())
        page.keyboard.press("a")
        ends = page.eval_on_selector_all(
            "section, .edit", "all => all.map(e => e.getBoundingClientRect().bottom)"
        )
        height = max(end for end in ends if end < GREATEST_HEIGHT - 2) + 2
        page.screenshot(path=picture, clip={"x": 0, "y": 0, "width": WIDTH, "height": height})


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(DOCS.parent / "data/examples/report.md", scratch)
        command = [sys.executable, "-m", "untranslate", "rewrite", "report.md", "--html", "review.html"]
        subprocess.run(command, cwd=scratch, check=True)
        photograph(Path(scratch, "review.html"), picture := Path(scratch, "review.png"))
        with Image.open(picture) as image:
            image.convert("RGB").quantize(96, Image.Quantize.FASTOCTREE).save(
                DOCS / "review.png", optimize=True
            )


if __name__ == "__main__":
    main()
