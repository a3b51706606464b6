"""Runs the manual's examples on a finished release build, and follows its links.

Each page gets a scratch folder, which is also its home, and its blocks run there in order.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from inputs import make_inputs
from pages import Block, blocks_of, faults_of

ROOT = Path(__file__).resolve().parents[2]
LINK_AND_RUN = """-Wall -Wextra -Werror -I gaussline/include -o example \
  build/release/lib/runtime/libgaussline_stream.a build/release/lib/libgaussline.a -lliquid -lhwy -lstdc++ -lm
./example <four.f32"""
CONFIGURE = """rm -rf host
cmake -S . -B host -G Ninja -DCMAKE_PREFIX_PATH=~/.local -DFETCHCONTENT_SOURCE_DIR_GAUSSLINE=$PWD/gaussline"""
# For each language: the file that a block becomes, and the script that runs it.
RECIPES = {
    "sh": ("example.sh", "source example.sh"),
    "c": ("example.c", f"cc -std=c99 -pedantic example.c {LINK_AND_RUN}"),
    "cpp": ("example.cpp", f"c++ -std=c++20 -Wno-missing-field-initializers example.cpp {LINK_AND_RUN}"),
    "cmake": ("CMakeLists.txt", f"{CONFIGURE}\ncmake --build host\nhost/program <four.f32"),
}


def run_block(block: Block, folder: Path) -> str | None:
    """Gives what went wrong, if anything did."""
    if block.language not in RECIPES:
        return f"{block.place}: nothing runs a block in '{block.language}' here"
    name, script = RECIPES[block.language]
    (folder / name).write_text(block.code)
    if (block.language, block.mark) == ("cmake", "only configured"):
        script = CONFIGURE
    done = subprocess.run(
        ["timeout", "300", "bash", "-euo", "pipefail", "-c", script],
        cwd=folder,
        env=os.environ | {"HOME": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    return f"{block.place}: exit status {done.returncode}\n{done.stderr}" if done.returncode else None


def run_page(blocks: list[Block], inputs: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(inputs, folder, dirs_exist_ok=True)
        Path(folder, "build").symlink_to(ROOT / "build")
        Path(folder, "gaussline").symlink_to(ROOT)
        return [fault for block in blocks if (fault := run_block(block, Path(folder)))]


def treatment(page: Path, block: Block) -> str:
    if block.language == "text":
        return "plain text"
    if (page.name, block.language) == ("python.md", "python"):
        return "left to tests/python"
    return block.mark or "run"


def main() -> None:
    os.chdir(ROOT)
    os.environ["PATH"] = f"{ROOT}/build/release/bin:{os.environ['PATH']}"
    pages = [Path("README.md"), Path("CHANGELOG.md"), *sorted(Path("docs").glob("*.md"))]
    faults = [fault for page in pages for fault in faults_of(page)]
    if Path("apps/examples/embed.cpp").read_text() not in [block.code for block in blocks_of(pages[0])]:
        faults.append("README.md: its program differs from apps/examples/embed.cpp")

    jobs = [
        [b for b in blocks_of(page) if treatment(page, b) in ("run", "only configured")] for page in pages
    ]
    with tempfile.TemporaryDirectory() as inputs, ThreadPoolExecutor(os.cpu_count()) as pool:
        make_inputs(Path(inputs), ROOT / "apps/examples")
        for found in pool.map(lambda blocks: run_page(blocks, Path(inputs)), filter(None, jobs)):
            faults += found

    counts = Counter(treatment(page, block) for page in pages for block in blocks_of(page))
    print(f"Blocks of {len(pages)} pages:", ", ".join(f"{n} {kind}" for kind, n in counts.most_common()))
    sys.exit("\n".join(faults) or None)


if __name__ == "__main__":
    main()
