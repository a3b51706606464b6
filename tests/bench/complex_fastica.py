"""Times `separate --complex` beside a NumPy complex FastICA, on the same four QPSK signals at four antennas.

Times are CPU seconds. gaussline's is that of the whole command, with its reading and writing.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import subprocess  # noqa: E402
import sys  # noqa: E402
import tempfile  # noqa: E402
from pathlib import Path  # noqa: E402

import numpy as np  # noqa: E402
from read_tables import best_seconds  # noqa: E402

FRAMES = 1 << 20


def inverse_root(matrix: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(matrix)
    return (vectors / np.sqrt(values)) @ vectors.conj().T


def fastica(x: np.ndarray) -> np.ndarray:
    """The fixed point on kurtosis, in single precision, stopped once it has converged."""
    z = inverse_root(x @ x.conj().T / FRAMES).astype(x.dtype) @ x
    adjoint = z.conj().T
    rotation = np.eye(len(x), dtype=x.dtype)
    for _ in range(100):
        y = rotation @ z
        aim = (y * (y.real**2 + y.imag**2)) @ adjoint / FRAMES - 2 * rotation
        before, rotation = rotation, (inverse_root(aim @ aim.conj().T) @ aim).astype(x.dtype)
        if abs(np.diag(rotation @ before.conj().T)).min() > 1 - 1e-4:
            break
    return rotation @ z


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else "build/release/bin/gaussline"
    rng = np.random.default_rng(0)
    parts = rng.choice([-1, 1], (2, 4, FRAMES)) + 0.05 * rng.normal(size=(2, 4, FRAMES))
    mixing = rng.normal(size=(4, 4)) + 1j * rng.normal(size=(4, 4))
    x = (mixing @ (parts[0] + 1j * parts[1])).astype(np.complex64)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "antennas.cf32"
        x.T.tofile(path)
        command = [program, "separate", str(path), "--input-channels", "8", "--rate", "2e7", "--complex"]
        command += ["-o", "-", "--output-format", "cf32"]
        quiet = subprocess.DEVNULL
        ours = best_seconds(lambda: subprocess.run(command, check=True, stdout=quiet, stderr=quiet), 3)
    peer = best_seconds(lambda: fastica(x), 3)
    print(f"ns a frame: gaussline {1e9 * ours / FRAMES:.0f}, FastICA {1e9 * peer / FRAMES:.0f}")


if __name__ == "__main__":
    main()
