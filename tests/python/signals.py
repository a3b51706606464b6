from pathlib import Path

import numpy as np

import gaussline

ROOT = Path(__file__).parents[2]

STAGES = {
    "gaussianizer": lambda: gaussline.Gaussianizer(3),
    "whitener": lambda: gaussline.Whitener(3),
    "separator": lambda: gaussline.Separator(3),
    "homomorphic": lambda: gaussline.Separator(3, model="homomorphic"),
    "post-nonlinear": lambda: gaussline.Separator(3, model="post-nonlinear"),
    "density": lambda: gaussline.Density(3),
    "analyser": lambda: gaussline.PriceAnalyser(3, lags=4),
}


def mixture(frames=6000, channels=3, dtype=np.float32, seed=0):
    """Laplace sources, and a mixture of them."""
    rng = np.random.default_rng(seed)
    sources = rng.laplace(size=(frames, channels))
    return sources, (sources @ (np.eye(channels) + 0.4 * rng.uniform(-1, 1, (channels, channels)))).astype(
        dtype
    )


def radio_mixture(frames=20000):
    rng = np.random.default_rng(0)
    sources = np.exp(0.5j * np.pi * rng.integers(4, size=(frames, 2))) + 0.05 * rng.normal(size=(frames, 2))
    return sources, (sources @ np.array([[1, 0.5j], [0.3 - 0.2j, 1]])).astype(np.complex64)


def separation_db(outputs, sources):
    size = outputs.shape[1]
    explained = (abs(np.corrcoef(outputs.T, sources.T)[:size, size:]) ** 2).max(axis=0).mean()
    return 10 * np.log10(explained / (1 - explained))
