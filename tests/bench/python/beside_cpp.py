"""Times the Python stages beside the same jobs in gaussline_bench_stages: 8 channels of Laplace noise."""

import json
import subprocess
import time
from pathlib import Path
from typing import Any

import numpy as np

import gaussline

PROGRAM = Path(__file__).parents[3] / "build/release/bin/gaussline_bench_stages"
CHANNELS = 8
ROUNDS = 3


def cpp_ns(kind: Any, block: int) -> tuple[float, int]:
    """The time a frame, and the number of frames that it was taken over."""
    name = f"{kind.__name__.lower()}/noise/channels:{CHANNELS}/block:{block}/"
    printed = subprocess.check_output(
        [str(PROGRAM), f"--benchmark_filter=^{name}", "--benchmark_format=json"]
    )
    least = next(run for run in json.loads(printed)["benchmarks"] if run["aggregate_name"] == "least")
    return least["per_frame"] * 1e9, 2 ** round(np.log2(least["cpu_time"] / 1e3 / least["per_frame"]))


def python_ns(kind: Any, x: np.ndarray, block: int, given_out: bool) -> float:
    blocks = np.split(x, len(x) // block)
    out = np.ones_like(blocks[0]) if given_out else None
    times = []
    for _ in range(5):
        start = time.process_time()
        stage = kind(CHANNELS)
        for part in blocks:
            stage.process(part, out)
        times.append(time.process_time() - start)
    return min(times) / len(x) * 1e9


def compare(kind: Any, noise: np.ndarray, block: int) -> np.ndarray:
    """The two take turns, so that a change in the machine's load reaches both."""
    rounds = []
    for _ in range(ROUNDS):
        cpp, frames = cpp_ns(kind, block)
        x, size = noise[:frames], block if block == 64 else frames
        ways = ((x, True), (x, False), (x.astype(float), True))
        rounds.append([cpp, *(python_ns(kind, array, size, given_out) for array, given_out in ways)])
    return np.min(rounds, axis=0)


def main() -> None:
    rng = np.random.default_rng(0)
    noise = (rng.laplace(size=(1 << 20, CHANNELS)) @ rng.normal(size=(CHANNELS, CHANNELS))).astype(np.float32)
    print("| Stage | Job | C++ | Python, `out=` | A new array | Float64, `out=` |\n|---|---|---|---|---|---|")
    for kind in (gaussline.Gaussianizer, gaussline.Whitener, gaussline.Separator):
        for job, block, unit in (("One array, ns a frame", 4096, 1), ("64 frames, µs a call", 64, 0.064)):
            figures = " | ".join(f"{ns * unit:.1f}" for ns in compare(kind, noise, block))
            print(f"| {kind.__name__} | {job} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
