"""Seeded signals with known sources. An array has a row a frame."""

from functools import cache
from pathlib import Path

import numpy as np

TALKER_FRAMES = 104_000


def mixed(sources: np.ndarray, seed: int = 0) -> np.ndarray:
    """Through a random matrix of condition 10, in single precision. Complex sources get a complex one."""
    rng, size = np.random.default_rng(seed), sources.shape[1]
    draws = rng.normal(size=(2, size, size))
    left, right = np.linalg.qr(
        draws + 1j * rng.normal(size=draws.shape) if np.iscomplexobj(sources) else draws
    ).Q
    x = sources / sources.std(0) @ (left * np.geomspace(1, 0.1, size) @ right)
    return x.astype(np.complex64 if np.iscomplexobj(x) else np.float32)


def laplace(frames: int, channels: int) -> np.ndarray:
    return np.random.default_rng(channels).laplace(size=(frames, channels))


def talkers(frames: int, channels: int) -> np.ndarray:
    """Three real talkers from Debian's codec2-examples, looped. Further channels start at other places."""
    folder = Path("/usr/share/codec2/raw")
    voices = [
        np.fromfile(folder / f"{name}.raw", "<i2", TALKER_FRAMES) for name in ("ve9qrp", "vk5qi", "hts")
    ]
    return np.column_stack(
        [np.resize(np.roll(voices[c % 3], c // 3 * 4999), frames) for c in range(channels)]
    )


def qpsk(frames: int, signals: int) -> np.ndarray:
    rng, shape = np.random.default_rng(signals), (frames, 2 * signals)
    return (rng.choice([-1, 1], shape) + 0.05 * rng.normal(size=shape)).view(complex)


@cache
def noise(frames: int, channels: int) -> np.ndarray:
    return mixed(laplace(frames, channels))


@cache
def speech(frames: int, channels: int) -> np.ndarray:
    return mixed(talkers(frames, channels))


@cache
def radio(frames: int, channels: int) -> np.ndarray:
    """I and Q are neighbouring channels."""
    return mixed(qpsk(frames, channels // 2)).view(np.float32)


def separation_db(outputs: np.ndarray, sources: np.ndarray) -> float:
    """Signal to distortion, with each source read from the output that is most like it."""
    size = sources.shape[1]
    explained = (abs(np.corrcoef(outputs.T, sources.T)[:size, size:]) ** 2).max(axis=0).mean()
    return float(10 * np.log10(explained / (1 - explained)))
