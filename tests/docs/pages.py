"""Reads the manual's pages: their code blocks, and whether their links lead anywhere."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# A comment on the line above a block, which no reader sees, says why it is not run or only configured.
BLOCK = re.compile(
    r"^(?: *<!-- (?P<mark>not run|only configured): .+ -->\n)?"
    r"(?P<indent> *)```(?P<language>.*)\n(?P<code>(?:.*\n)*?)(?P=indent)```$",
    re.MULTILINE,
)


@dataclass
class Block:
    place: str
    language: str
    code: str
    mark: str | None


def place_of(page: Path, found: re.Match[str]) -> str:
    line = found.string.count("\n", 0, found.start()) + 1
    return f"{page}:{line}"


def blocks_of(page: Path) -> Iterator[Block]:
    for found in BLOCK.finditer(page.read_text()):
        code = re.sub(f"(?m)^{found['indent']}", "", found["code"])
        yield Block(place_of(page, found), found["language"], code, found["mark"])


def prose_of(page: Path) -> str:
    """The page with its blocks blanked, line for line."""
    return BLOCK.sub(lambda found: "\n" * found[0].count("\n"), page.read_text())


def anchors_of(page: Path) -> set[str]:
    """The names that GitHub gives the headings."""
    headings = re.findall(r"(?m)^#+ (.+)$", prose_of(page))
    names = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{name}-{k}" if k else name for name, count in names.items() for k in range(count)}


def faults_of(page: Path) -> Iterator[str]:
    prose = prose_of(page)
    for found in re.finditer(r"(?<=\n\n)(?: {4}|\t)|```|~~~", prose):
        yield f"{place_of(page, found)}: code must stand between a pair of ``` fences, or it is never run"
    for found in re.finditer(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        name, anchor = found.groups()
        target = page.parent / name if name else page
        if not target.exists():
            yield f"{place_of(page, found)}: there is no {target}"
        elif anchor and anchor not in anchors_of(target):
            yield f"{place_of(page, found)}: {target} has no heading #{anchor}"
