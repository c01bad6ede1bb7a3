"""Remakes docs/images/briefing.png from examples/.

scripts/setup --dev && .deps/dev/bin/python tools/briefing_picture.py

It looks as the committed one does with the Inter and Noto Sans CJK fonts installed.
"""

import io
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
PICTURE = ROOT / "docs/images/briefing.png"
WIDTH = 1240
TICKERS = "QLLX|HNBT|CRVT|TMBF"  # The whole watch list would push the radar out of a README's first screen.


def write_page(folder: Path) -> Path:
    watch, page = folder / "watch.txt", folder / "briefing.html"
    watch.write_text(re.sub(rf"(?m)^(?!{TICKERS})[A-Z]{{4}}:.*\n", "", (ROOT / "examples/watch.txt").read_text()))
    env = os.environ | {"FORESAIL_WATCH_FILE": str(watch)}
    subprocess.run([ROOT / "scripts/run", "--html", page], env=env, check=True, stdout=subprocess.DEVNULL)
    return page


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = write_page(Path(folder))
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu", "--disable-lcd-text"]
        )
        page = browser.new_page(viewport={"width": WIDTH, "height": 900}, offline=True)
        page.goto(path.as_uri())
        # The picture ends with the first row of the list that reaches below the radar.
        height = page.evaluate("""() => {
            const bottom = (node) => node.getBoundingClientRect().bottom;
            const rows = [...document.querySelectorAll("#list .story")].map(bottom);
            return rows.find((row) => row > bottom(document.querySelector("figure")) + 8) ?? rows.at(-1);
        }""")
        shot = page.screenshot(full_page=True, clip={"x": 0, "y": 0, "width": WIDTH, "height": height})
    Image.open(io.BytesIO(shot)).quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=2).save(PICTURE, optimize=True)
    print(f"{PICTURE.relative_to(ROOT)}: {PICTURE.stat().st_size // 1024} KiB")


if __name__ == "__main__":
    main()
