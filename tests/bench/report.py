"""Markdown tables, and the aims that their figures are held to."""

import inspect
import math
from collections import defaultdict
from dataclasses import dataclass

Cell = str | float | None


@dataclass(frozen=True)
class Aim:
    name: str
    target: float
    at_most: bool = False

    def gap(self, figure: float) -> float:
        """The factor by which a figure falls short: up to 1 if it meets the aim."""
        return figure / self.target if self.at_most else self.target / figure


def show(cell: Cell) -> str:
    """A number gets three digits, and no exponent."""
    if cell is None or isinstance(cell, str):
        return cell or ""
    decimals = 2 - math.floor(math.log10(abs(cell) or 1))
    return f"{round(cell, decimals):,.{max(decimals, 0)}f}"


class Report:
    """Prints as it goes, and keeps what it printed."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.figures: dict[Aim, dict[str, float]] = defaultdict(dict)

    def line(self, text: str) -> None:
        self.lines.append(text)
        print(text, flush=True)

    def paragraph(self, text: str) -> None:
        self.line("\n" + inspect.cleandoc(text))

    def table(self, *headings: str) -> None:
        self.line("")
        self.row(*headings)
        self.line("|---" * len(headings) + "|")

    def row(self, *cells: Cell) -> None:
        self.line(f"| {' | '.join(map(show, cells))} |")

    def hold(self, aim: Aim, case: str, figure: float) -> None:
        self.figures[aim][case] = figure

    def aims(self) -> None:
        def worst_gap(aim: Aim) -> float:
            return max(map(aim.gap, self.figures[aim].values()))

        self.paragraph("## The aims")
        self.paragraph(
            "Each aim beside its worst case above, the widest gap first. A target of 1.1 means equal costs."
        )
        self.table("Aim", "Target", "Measured", "Short by a factor of", "Worst case", "Cases that meet it")
        for aim in sorted(self.figures, key=worst_gap, reverse=True):
            gaps = {case: aim.gap(figure) for case, figure in self.figures[aim].items()}
            worst = max(gaps, key=gaps.__getitem__)
            self.row(
                aim.name,
                f"{'≤' if aim.at_most else '≥'} {aim.target:g}",
                self.figures[aim][worst],
                gaps[worst] if gaps[worst] > 1 else "met",
                worst,
                f"{sum(gap <= 1 for gap in gaps.values())} of {len(gaps)}",
            )
