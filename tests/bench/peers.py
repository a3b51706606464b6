"""The sections that set the stages beside other tools. Each function's docstring is its table's caption."""

import json
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import native
import numpy as np
import pandas as pd
import signals
from models import COMPLEX, DENSITY, FROZEN_DENSITY, GAUSSIANIZER, SEPARATOR, Model
from picard import picard
from report import Aim, Cell, Report
from scipy.special import ndtri
from sklearn.decomposition import FastICA
from sklearn.ensemble import IsolationForest
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import QuantileTransformer
from stages import LONG, SHORT
from timing import least_seconds, timed

from gaussline import WHOLE_STREAM, Device, PriceAnalyser

Separate = Callable[[np.ndarray], np.ndarray]
WINDOW = 4096


def inverse_root(matrix: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(matrix)
    return (vectors / np.sqrt(values)) @ vectors.conj().T


def complex_fastica(x: np.ndarray) -> np.ndarray:
    """The fixed point on kurtosis, in single precision, stopped once it has converged."""
    z = inverse_root(x.T @ x.conj() / len(x)).astype(x.dtype) @ x.T
    adjoint = z.conj().T
    rotation = np.eye(len(z), dtype=x.dtype)
    for _ in range(100):
        y = rotation @ z
        aim = (y * (y.real**2 + y.imag**2)) @ adjoint / len(x) - 2 * rotation
        before, rotation = rotation, (inverse_root(aim @ aim.conj().T) @ aim).astype(x.dtype)
        if abs(np.diag(rotation @ before.conj().T)).min() > 1 - 1e-4:
            break
    return (rotation @ z).T


def compare_ica(model: Model, peers: Mapping[str, Separate], sources: np.ndarray, mixings: int) -> np.ndarray:
    """Seconds and dB, with a column for gaussline and then one for each peer."""
    tail = slice(3 * len(sources) // 4, None)
    outputs: dict[str, np.ndarray] = {}

    def keep(name: str, x: np.ndarray) -> None:
        outputs[name] = peers[name](x)

    results: list[np.ndarray] = []
    for seed in range(mixings):
        x = signals.mixed(sources, seed)
        floats = x.view(np.float32)
        stage = model.start(floats.shape[1])
        outputs["gaussline"] = model.new(floats.shape[1]).process(x)
        seconds = least_seconds(stage.compiled(floats), *(timed(keep, name, x) for name in peers))
        db = [signals.separation_db(y[tail], sources[tail]) for y in outputs.values()]
        results.append(np.vstack([seconds, db]))
    return np.median(results, axis=0)


def separation(report: Report) -> None:
    """Beside batch ICA

    Each peer's time over the separator's, and the signal to distortion over the last quarter. The separator
    has seen only the past, and a peer the whole recording. The mixtures have condition 10, and the short
    ones' figures are medians over five. The FastICA for complex signals is written in NumPy.
    """
    fastica: dict[str, Separate] = {"FastICA": FastICA(random_state=0).fit_transform}
    every: dict[str, Separate] = fastica | {"Picard": lambda x: picard(x.T, random_state=0)[2].T}
    if native.has_itpp():
        every["IT++"] = native.itpp_fastica
    rng, frames = np.random.default_rng(0), 1 << 16
    skewed = (rng.random((frames, 4)) < 0.2113) + 0.25 * rng.normal(size=(frames, 4))
    telephone = replace(SEPARATOR, settings={"rate_hz": 8000})
    cases = (
        ("Laplace", SEPARATOR, every, signals.laplace(LONG, 2), 4),
        ("Laplace", SEPARATOR, every, signals.laplace(LONG, 8), 10),
        ("Laplace", SEPARATOR, fastica, signals.laplace(SHORT, 64), 10),
        ("Laplace", SEPARATOR, every, signals.laplace(frames, 16), None),
        ("uniform", SEPARATOR, every, rng.uniform(-1, 1, (frames, 4)), None),
        ("skewed, with no excess kurtosis", SEPARATOR, every, skewed, None),
        ("real talkers", telephone, every, signals.talkers(102_400, 3), None),
        ("QPSK, complex", COMPLEX, {"FastICA": complex_fastica}, signals.qpsk(LONG, 4), None),
    )
    report.table(
        "Sources", "Frames", "ns a frame", "dB", *(part for name in every for part in (f"{name}, time", "dB"))
    )
    for shape, model, peers, sources, target in cases:
        length, count = sources.shape
        seconds, db = compare_ica(model, peers, sources, 1 if length >= SHORT else 5)
        cells: list[Cell] = [*np.column_stack([seconds[1:] / seconds[0], db[1:]]).flat]
        cells += [None] * 2 * (len(every) - len(peers))
        report.row(f"{count} {shape}", f"{length:,}", seconds[0] / length * 1e9, db[0], *cells)
        if target:
            aim = Aim("FastICA's time over the separator's", target)
            report.hold(aim, f"{count} channels", seconds[1] / seconds[0])


def marginals(report: Report) -> None:
    """Beside other Gaussianizers

    One channel and a window of 4096. The peers' times are over the Gaussianizer's. The rolling rank is the
    fastest that we know, on a 16-way tree, and is told the signal's range.
    """
    best = next(iter(native.instruction_sets()))
    aim = Aim(f"The rolling rank's time over the Gaussianizer's, with {best}", 4 if best == "AVX-512" else 2)
    report.table("Signal", "ns a sample", "Rolling rank", "pandas `rolling.rank`", "`QuantileTransformer`")
    for signal in (signals.noise, signals.speech):
        x, name = signal(LONG, 1), signal.__name__.capitalize()
        ours, *peers = least_seconds(
            GAUSSIANIZER.start(1, window_frames=WINDOW).compiled(x),
            partial(native.time_rolling_rank, x, len(x), WINDOW, abs(x).max()),
            timed(lambda column: ndtri(column.rolling(WINDOW).rank() / (WINDOW + 1)), pd.Series(x[:, 0])),
            timed(QuantileTransformer(output_distribution="normal").fit_transform, x),
        )
        report.row(name, ours / len(x) * 1e9, *(peers / ours))
        report.hold(aim, name, peers[0] / ours)


def scoring(report: Report) -> None:
    """Beside anomaly detectors

    The peers' times at scoring alone, once fitted, over that of `Density` on the same 8 channels.
    """
    x = signals.noise(SHORT, 8)
    peers = {
        "`IsolationForest`": IsolationForest(random_state=0),
        "`GaussianMixture(8)`": GaussianMixture(8, random_state=0),
    }
    adaptive, frozen, *theirs = least_seconds(
        *(model.start().compiled(x) for model in (DENSITY, FROZEN_DENSITY)),
        *(timed(peer.fit(x[:WINDOW]).score_samples, x) for peer in peers.values()),
    )
    report.table("Peer", "While `Density` learns", "Frozen")
    for name, seconds in zip(peers, theirs, strict=True):
        report.row(name, seconds / adaptive, seconds / frozen)
        report.hold(Aim("A detector's scoring time over adaptive scoring's", 5), name, seconds / adaptive)


def predict_sweep(x: np.ndarray, drives_db: np.ndarray, lags: int) -> None:
    analyser = PriceAnalyser(lags=lags, window_frames=WHOLE_STREAM)
    analyser.listen(x)
    analyser.freeze()
    model = analyser.snapshot().model()
    for drive_db in drives_db:
        (model.predict if lags else model.levels)(Device.clipper(1).driven(drive_db))


def simulate_sweep(x: np.ndarray, drives_db: np.ndarray, lags: int) -> None:
    for drive_db in drives_db:
        native.simulate_clipper(x, len(x), 10 ** (drive_db / 20), lags > 0)


def sweeps(report: Report) -> None:
    """Beside simulating a device

    A clipper at 100 drive levels on 2,883,584 samples of speech, a minute at 48 kHz. The prediction's time
    includes the analysis. The simulation is vectorised C++.
    """
    x, drives_db = signals.speech(11 * SHORT, 1), np.linspace(-20, 10, 100)
    report.table("Answer", "Predicted, ms", "The simulation's time over that")
    for answer, lags in (("Signal to distortion", 0), ("With 64-lag spectra", 64)):
        ours, theirs = least_seconds(
            *(timed(way, x, drives_db, lags) for way in (predict_sweep, simulate_sweep))
        )
        report.row(answer, ours * 1e3, theirs / ours)


def tables(report: Report) -> None:
    """Beside pandas at reading tables

    The whole `info` command, which parses every row, beside `read_csv` in a running interpreter.
    """
    rows = 1 << 17
    numbers = pd.DataFrame(100 * signals.laplace(rows, 8)).add_prefix("ch")
    dated = numbers.assign(site="north", date=pd.date_range("2024-01-01", periods=rows, freq="s"))
    cases: dict[str, tuple[pd.DataFrame, dict[str, Any]]] = {
        "4 decimals": (numbers.round(4), {}),
        "17 digits": (numbers, {}),
        "Integers": (numbers.astype(int), {}),
        "Decimal commas": (numbers.round(4), {"sep": ";", "decimal": ","}),
        "Dates and labels": (dated.round(dict.fromkeys(numbers, 4)), {}),
    }
    report.table("8 columns of", "MB a second", "pandas' time over it")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, (table, dialect) in cases.items():
            table.to_csv(path, index=False, **dialect)
            if json.loads(native.command("info", path, "--json"))["frames"] != rows:
                raise RuntimeError(f"{name}: the command did not read every row")
            ours, theirs = least_seconds(
                timed(native.command, "info", path), timed(partial(pd.read_csv, path, **dialect))
            )
            report.row(name, path.stat().st_size / 1e6 / ours, theirs / ours)
