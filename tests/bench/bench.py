"""Times gaussline beside its peers, and prints Markdown tables. `./run bench` builds what this needs."""

import argparse
import os
import re
import warnings
from importlib.metadata import version
from pathlib import Path

import native
import peers
import stages
from estimators import estimators
from report import Report

SECTIONS = {
    "interfaces": [stages.interfaces, stages.four_sensors],
    "blocks": [stages.blocks],
    "cliffs": [stages.cliffs],
    "channels": [stages.channels],
    "instructions": [stages.instructions],
    "memory": [stages.memory],
    "peers": [peers.separation, peers.marginals, peers.scoring, peers.sweeps],
    "estimators": [estimators],
    "tables": [peers.tables],
}
PAGE = native.ROOT / "docs/performance.md"
MARKER = "<!-- ./run bench --write replaces all that follows. -->\n"


def describe_machine(report: Report) -> None:
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    sets = native.instruction_sets()
    report.paragraph("## The machine")
    report.table("Part", "This run")
    report.row("Processor", f"{processor[1] if processor else os.uname().machine}, {os.cpu_count()} cores")
    report.row(
        "Instruction sets", ", ".join(sets) + ("" if "AVX-512" in sets else ". AVX-512 was not measured.")
    )
    report.row("Load average at the start", os.getloadavg()[0])
    packages = ("numpy", "scikit-learn", "pandas", "python-picard")
    report.row("Python's packages", ", ".join(f"{name} {version(name)}" for name in packages))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("sections", nargs="*", default=[], metavar="SECTION", help=", ".join(SECTIONS))
    choice.add_argument("--write", action="store_true", help="run them all, and update docs/performance.md")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.sections if name not in SECTIONS]:
        parser.error(f"there is no section {unknown[0]}; choose from {', '.join(SECTIONS)}")
    warnings.simplefilter("ignore")  # A peer that does not converge shows it in its accuracy.
    report = Report()
    describe_machine(report)
    for name in arguments.sections or SECTIONS:
        for table in SECTIONS[name]:
            report.paragraph(f"## {table.__doc__}")
            table(report)
    if report.figures:
        report.aims()
    if arguments.write:
        PAGE.write_text(PAGE.read_text().partition(MARKER)[0] + MARKER + "\n".join(report.lines) + "\n")


if __name__ == "__main__":
    main()
