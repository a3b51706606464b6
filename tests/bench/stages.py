"""The sections that time gaussline by itself. Each function's docstring is its table's caption."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import native
import numpy as np
import signals
from models import BLOCK, COMPLEX, DENSITY, MODELS, POST_NONLINEAR, STAGES, Model
from report import Aim, Report
from scipy.io import wavfile
from timing import Run, least_seconds, timed

LONG, SHORT = 1 << 20, 1 << 18
RATE_HZ = 48_000
CALLBACK = 64
# Equal costs differ by about this much from run to run.
SAME = 1.1

COMMAND_AIM = Aim("The command's time over the library's", 2, at_most=True)
DENSITY_AIM = Aim("Adaptive scoring of 8 channels, ns a frame", 40, at_most=True)
ONE_FRAME_AIM = Aim("One frame a call, over large blocks", 5, at_most=True)
QUIET_AIM = Aim("Silence or denormals, over noise", SAME, at_most=True)
ODD_AIM = Aim("An odd channel count, over its neighbours' mean", SAME, at_most=True)
DEADLINE_AIM = Aim("The worst block's time, over the time that it lasts", 1, at_most=True)
MEMORY_AIM = Aim("Memory after a long stream, over that at its start", 1, at_most=True)
BENT_AIM = Aim("Four bent sensors at 48 kHz, times real time", 50)
ANTENNA_AIM = Aim("Four antennas, million frames a second", 20)


def interfaces(report: Report) -> None:
    """Every model through every interface

    C++ is in ns a frame, over 2^20 frames. The other columns are times over that one. Python is given `out=`.
    The command's time is that of the whole process, on all its threads, from a WAV file to a WAV file, or for
    `price` to its report. To remove a source, the command makes a learning pass over the file first.
    """
    report.table("Model", "C++, ns", "C", "Python", "Python, float64", "Command")
    with tempfile.TemporaryDirectory() as folder:
        wav = Path(folder) / "in.wav"
        for model in MODELS:
            stage, x = model.start(), model.signal(LONG, 8)
            wavfile.write(wav, int(model.settings.get("rate_hz", RATE_HZ)), x)
            cpp, *others = least_seconds(
                stage.compiled(x),
                stage.compiled(x, through_c=True),
                stage.python(x),
                stage.python(x.astype(float)),
                stage.command(wav),
            )
            report.row(model.name, cpp / LONG * 1e9, *(others / cpp))
            report.hold(COMMAND_AIM, model.name, others[-1] / cpp)
            if model is DENSITY:
                report.hold(DENSITY_AIM, model.name, cpp / LONG * 1e9)


def four_sensors(report: Report) -> None:
    """Four bent sensors, and four antennas

    Over 2^20 frames, in C++.
    """
    report.table("Model", "ns a frame", "Heap, KiB")
    for model, count, aim, unit_hz in (
        (POST_NONLINEAR, 4, BENT_AIM, RATE_HZ),
        (COMPLEX, 8, ANTENNA_AIM, 1e6),
    ):
        stage, x = model.start(count), model.signal(LONG, count)
        (seconds,) = least_seconds(stage.compiled(x))
        report.row(model.name, seconds / LONG * 1e9, stage.replay(x).bytes_at_end / 1024)
        report.hold(aim, model.name, LONG / seconds / unit_hz)


def with_jump(x: np.ndarray) -> np.ndarray:
    before, after = np.split(x, 2)
    return np.vstack([before, np.roll(after, 2, axis=1)])


def blocks(report: Report) -> None:
    """The worst block

    In µs for a block of 64 frames, which lasts 1333 µs at 48 kHz. The mixture jumps half way. The worst is
    taken over each block's least time in three replays.
    """
    report.table("Model", "Mean", "Mean from Python", "Worst", "Worst on speech")
    for model in MODELS:
        stage = model.start()
        noise, speech = (with_jump(signal(SHORT // 2, 8)) for signal in (model.signal, signals.speech))
        totals = least_seconds(stage.compiled(noise, CALLBACK), stage.python(noise, CALLBACK))
        replays = [[stage.block_seconds(x, CALLBACK) for x in (noise, speech)] for _ in range(3)]
        worst = np.min(replays, axis=0).max(axis=1)
        report.row(model.name, *totals * CALLBACK / len(noise) * 1e6, *worst * 1e6)
        report.hold(DEADLINE_AIM, model.name, worst.max() * RATE_HZ / CALLBACK)


def variations(model: Model) -> dict[str, Run]:
    stage, x = model.start(), model.signal(SHORT, 8)
    runs = {"Base": stage.compiled(x)}
    runs |= {f"Blocks of {block}": stage.compiled(x, block) for block in (1, 16, 256)}
    runs["Planar"] = stage.compiled(x, planar=True)
    runs |= {f"Window {size:,}": model.start(window_frames=size).compiled(x) for size in (2048, 65_536)}
    runs["Speech"] = stage.compiled(signals.speech(SHORT, 8))
    # The signal fades after a start that the stage can learn from.
    for name, gain in (("Silence", 0), ("Denormals", 1e-40)):
        runs[name] = stage.compiled(np.vstack([x[:BLOCK], x[BLOCK:] * gain]))
    return runs


def cliffs(report: Report) -> None:
    """Blocks, layouts, windows and signals

    Times over the base case's. Silence and denormals follow one block of noise.
    """
    for model in MODELS:
        runs = variations(model)
        base, *others = least_seconds(*runs.values())
        ratios = dict(zip(list(runs)[1:], others / base, strict=True))
        if model is MODELS[0]:
            report.table("Model", *ratios)
        report.row(model.name, *ratios.values())
        report.hold(ONE_FRAME_AIM, model.name, ratios["Blocks of 1"])
        report.hold(QUIET_AIM, model.name, max(ratios["Silence"], ratios["Denormals"]))


def floors(x: np.ndarray) -> tuple[Run, Run]:
    parts, matrix = np.split(x, len(x) // BLOCK), np.ones((x.shape[1],) * 2, np.float32)
    out = np.zeros_like(parts[0])

    def in_blocks(job: Callable[[np.ndarray], object]) -> Run:
        return timed(lambda: [job(part) for part in parts])

    return in_blocks(partial(np.copyto, out)), in_blocks(lambda part: np.matmul(part, matrix, out))


def channels(report: Report) -> None:
    """Channels, beside the floors

    In ns a sample, over 2^18 frames, or from 64 channels up over 2^23 samples, where the separator's first
    search is much of the time. The floors are NumPy's copy, and OpenBLAS's product with a fixed matrix.
    """
    report.table("Channels", "Copy", "Matrix", *(model.name for model in STAGES))
    for group in ((1,), (2, 3, 4), (6, 7, 8, 9, 10), (16, 17, 18), (64,), (256,)):
        runs: list[Run] = []
        frames = min(SHORT, (1 << 23) // group[0])
        for count in group:
            x = signals.noise(frames, count)
            runs += [*floors(x), *(model.start(count).compiled(x) for model in STAGES)]
        ns = dict(zip(group, least_seconds(*runs).reshape(len(group), -1) / frames * 1e9, strict=True))
        for count in group:
            report.row(str(count), *ns[count] / count)
        for odd in group[1::2]:
            ratios = 2 * ns[odd] / (ns[odd - 1] + ns[odd + 1])
            for model, ratio in zip(STAGES, ratios[-len(STAGES) :], strict=True):
                report.hold(ODD_AIM, f"{model.name}, {odd} channels", ratio)


def instructions(report: Report) -> None:
    """Instruction sets

    Times over those with the best set. A set that the processor lacks is not measured.
    """
    targets = native.instruction_sets()
    report.table("Stage", *list(targets)[1:])
    for model in STAGES:
        stage, x = model.start(), model.signal(SHORT, 8)
        best, *others = least_seconds(*(stage.compiled(x, instruction_set=bit) for bit in targets.values()))
        report.row(model.name, *(others / best))


def memory(report: Report) -> None:
    """Memory

    What a stage holds on the heap, in KiB, over a long stream.
    """
    report.table("Stage", "Frames", "At the start", "At the end")
    for model in STAGES:
        stage, x = model.start(), model.signal(LONG, 8)
        passes = 64 if model is DENSITY else 4
        job = stage.replay(x, passes=passes)
        report.row(model.name, f"{passes * LONG:,}", job.bytes_at_start / 1024, job.bytes_at_end / 1024)
        report.hold(MEMORY_AIM, model.name, job.bytes_at_end / job.bytes_at_start)
