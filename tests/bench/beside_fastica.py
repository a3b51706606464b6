"""Runs the command beside scikit-learn's batch tools, on one thread each, for speed and for accuracy.

Times are CPU seconds. gaussline's is that of the whole command, files included; the peer already holds the
data in memory. Accuracy is the signal-to-distortion ratio over the last quarter, where gaussline has seen
only the past and FastICA has seen everything. Needs NumPy, SciPy, scikit-learn and codec2-examples.
"""

import argparse
import functools
import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np
from read_tables import best_seconds
from scipy.io import wavfile
from sklearn.decomposition import FastICA
from sklearn.preprocessing import QuantileTransformer
from threadpoolctl import threadpool_limits


def mixture(sources: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Frames x channels, through a random matrix of condition 10."""
    size = sources.shape[1]
    left, right = (np.linalg.qr(rng.normal(size=(size, size)))[0] for _ in range(2))
    return (sources / sources.std(0) @ left * np.geomspace(1, 0.1, size) @ right).astype(np.float32)


def separation_db(outputs: np.ndarray, sources: np.ndarray) -> float:
    size, start = sources.shape[1], 3 * len(sources) // 4
    shares = np.corrcoef(outputs[start:].T, sources[start:].T)[:size, size:] ** 2
    explained = shares.max(0).mean()
    return float(10 * np.log10(explained / (1 - explained)))


def talkers() -> np.ndarray:
    folder = Path("/usr/share/codec2/raw")
    names = ("ve9qrp.raw", "vk5qi.raw", "hts.raw")
    return np.stack([np.fromfile(folder / name, "<i2")[:104000] for name in names], 1).astype(float)


class Command:
    def __init__(self, program: str, folder: Path) -> None:
        self.program, self.input, self.output = program, folder / "in.wav", folder / "out.wav"

    def run(self, job: str) -> None:
        self.output.unlink(missing_ok=True)
        subprocess.run([self.program, job, self.input, "-o", self.output, "--quiet"], check=True)

    def separate(self, x: np.ndarray, rate: int) -> np.ndarray:
        wavfile.write(self.input, rate, x)
        self.run("separate")
        return wavfile.read(self.output)[1]


def compare_accuracy(command: Command) -> None:
    rng = np.random.default_rng(0)
    frames = 65536
    cases = {
        "16 Laplace": (rng.laplace(size=(frames, 16)), 48000),
        "4 uniform": (rng.uniform(-1, 1, (frames, 4)), 48000),
        "4 skewed": ((rng.random((frames, 4)) < 0.2113) + 0.25 * rng.normal(size=(frames, 4)), 48000),
        "3 talkers": (talkers(), 8000),
    }
    print(f"{'sources':12} {'gaussline':>10} {'FastICA':>10}   dB, median of 5 mixings")
    for name, (sources, rate) in cases.items():
        mixtures = [mixture(sources, rng) for _ in range(5)]
        ours = np.median([separation_db(command.separate(x, rate), sources) for x in mixtures])
        batch = np.median(
            [separation_db(FastICA(random_state=0).fit_transform(x), sources) for x in mixtures]
        )
        print(f"{name:12} {ours:10.1f} {batch:10.1f}")


def compare_speed(command: Command) -> None:
    print(f"{'job':12} {'channels':>8} {'gaussline':>10} {'peer':>10} {'ratio':>6}   ns a frame")
    for channels, frames in ((2, 1 << 20), (8, 1 << 20), (64, 1 << 18)):
        rng = np.random.default_rng(channels)
        x = mixture(rng.laplace(size=(frames, channels)), rng)
        wavfile.write(command.input, 48000, x)
        peers = {"separate": FastICA(random_state=0).fit}
        if channels == 8:
            peers["gaussianize"] = QuantileTransformer(output_distribution="normal").fit_transform
        for job, peer in peers.items():
            ours = best_seconds(functools.partial(command.run, job), 5) / frames * 1e9
            theirs = best_seconds(functools.partial(peer, x), 2) / frames * 1e9
            print(f"{job:12} {channels:8} {ours:10.0f} {theirs:10.0f} {theirs / ours:6.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default="build/release/bin/gaussline")
    program = parser.parse_args().program
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as folder, threadpool_limits(1):
        command = Command(program, Path(folder))
        compare_accuracy(command)
        compare_speed(command)


if __name__ == "__main__":
    main()
