#!/usr/bin/env python3
"""Checks that each relative link in the manual leads to a file, and to a heading in it."""

import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def prose(page):
    """The page with its blocks of code blanked, so that lines keep their numbers."""
    text = page.read_text(encoding="utf-8")
    return re.sub(r"(?ms)^ *```.*?^ *```", lambda block: "\n" * block[0].count("\n"), text)


@cache
def anchors(page):
    """The anchors that GitHub gives the page's headings. It numbers those that are repeated."""
    titles = re.findall(r"(?m)^#+ +(.*?) *$", prose(page))
    titles = [re.sub(r"\]\(.*?\)", "", title).lower() for title in titles]
    slugs = Counter(re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles)
    return {f"{slug}-{n}" if n else slug for slug, count in slugs.items() for n in range(count)}


def faults(page):
    for number, line in enumerate(prose(page).splitlines(), 1):
        for link in re.findall(r"\]\((?!\w+:)([^)\s]+)", re.sub(r"`[^`]*`", "", line)):
            path, _, anchor = link.partition("#")
            target = page.parent / path if path else page
            place = f"{page.relative_to(ROOT)}:{number}"
            if not target.exists():
                yield f"{place}: there is no file {path}"
            elif anchor and target.suffix == ".md" and anchor not in anchors(target):
                yield f"{place}: there is no heading for {link}"


pages = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
found = [fault for page in pages for fault in faults(page)]
print(*found, f"{len(pages)} pages, {len(found)} faults", sep="\n")
sys.exit(bool(found) or not pages)
