"""Rebuild the gallery: the commands in README.md, the monthly sample and the picture of pages."""

import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pypdfium2
from PIL import Image, ImageOps

HERE = Path(__file__).parent
PICTURED = (("shops.pdf", 0), ("brands.pdf", 0), ("wine.pdf", 3), ("monthly/sample-2026-04.pdf", 0))
MONTHS = ["2025-11", "2025-12", *(f"2026-{month:02}" for month in range(1, 5))]


def run(command, folder):
    subprocess.run([sys.executable, "-m", *shlex.split(command)], cwd=folder, check=True)


def monthly_sample():
    with tempfile.TemporaryDirectory() as scratch:
        ignored = shutil.ignore_patterns("history", "out")
        folder = shutil.copytree(HERE / "monthly", Path(scratch, "monthly"), ignore=ignored)
        for month in MONTHS:
            run(f"pcareport run job.toml --period {month} --date 2026-05-03", folder)
        shutil.copyfile(folder / "out/2026-04.pdf", HERE / "monthly/sample-2026-04.pdf")


def picture():
    pages = [pypdfium2.PdfDocument(HERE / name)[at].render(1.1).to_pil() for name, at in PICTURED]
    pages = [ImageOps.expand(page, 1, "#bbbbbb") for page in pages]
    width, height = pages[0].size
    sheet = Image.new("RGB", ((width + 10) * len(pages) - 10, height), "white")
    for at, page in enumerate(pages):
        sheet.paste(page, ((width + 10) * at, 0))
    sheet.save(HERE / "pages.png", optimize=True)


if __name__ == "__main__":
    run("generate", HERE / "monthly")
    run("survey", HERE)
    for line in re.findall(r"^pcareport .*", (HERE / "README.md").read_text("utf-8"), re.MULTILINE):
        run(line, HERE)
    monthly_sample()
    picture()
