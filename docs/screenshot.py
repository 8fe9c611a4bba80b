"""Picture a report's first screen, for the README: screenshot.py INDEX.html PICTURE.png"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    if not (chromium := shutil.which("chromium")):
        sys.exit("chromium is not on the PATH, so the README's picture is as it was")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1200, "height": 800}, offline=True)
        page.goto(Path(sys.argv[1]).resolve().as_uri())
        page.screenshot(path=sys.argv[2])
