"""Small synthetic inputs, under the names that the manual's examples use."""

import shutil
import subprocess
from pathlib import Path

import numpy as np


def make_inputs(folder: Path, examples: Path) -> None:
    rng = np.random.default_rng(0)

    def write_table(name: str, columns: list[str], rows: np.ndarray) -> None:
        np.savetxt(folder / name, rows, "%.6g", ",", header=",".join(columns), comments="")

    def write(rows: np.ndarray, rate_hz: float, *names: str) -> None:
        line = f"gaussline convert - -q --format f32 --input-channels {rows.shape[1]} --rate {rate_hz} -o"
        for name in names:
            subprocess.run([*line.split(), name], cwd=folder, input=rows.astype("<f4").tobytes(), check=True)

    def mixture(frames: int, channels: int) -> np.ndarray:
        return rng.laplace(size=(frames, channels)) @ rng.normal(size=(channels, channels))

    pulse = rng.exponential(size=(16_000, 1))
    pair = np.hstack([pulse, rng.uniform(size=pulse.shape)]) @ [[0.1, 0.05], [-0.05, 0.1]]
    write(pair, 16_000, "talkers.wav", "mix.wav")
    write(pulse, 16_000, "pulse.wav")
    write_table("flat.csv", ["value", "density"], np.array([[0, 1], [1, 1]]))
    write(np.tanh(mixture(40_000, 3) / 3), 16_000, "bent.wav")
    write(mixture(16_000, 4), 48_000, "four.f32")
    speech = np.convolve(rng.laplace(size=16_000), [0.1, 0.1, 0.05])[:, None]
    write(speech, 16_000, "speech.wav")
    write(np.sign(speech), 16_000, "one-bit.wav")
    subprocess.run(
        ["ffmpeg", "-nostdin", "-v", "error", "-i", "talkers.wav", "meeting.mkv"], cwd=folder, check=True
    )

    symbols = rng.choice([-0.5, 0.5], size=(2_000, 2)).repeat(8, axis=0)
    write(symbols + 0.02 * rng.normal(size=symbols.shape), 8e6, "qpsk.cf32", "capture.cu8")

    write(mixture(2_400, 32), 160, "S001R01.edf", "rest.edf", "task.edf")
    electrodes = [f"EXG Channel {k}" for k in range(8)]
    write_table("OpenBCI-RAW.txt", ["%Sample Rate = 250 Hz\nAccel Channel 0", *electrodes], mixture(2_500, 9))

    for name in ("pump.csv", "today.csv", "train.csv", "test.csv"):
        state = np.arange(1_000)[:, None] // 500
        rows = np.hstack([rng.normal(size=(1_000, 3)) + 3 * state, state])
        write_table(name, ["current", "pressure", "flow", "state"], rows)

    shutil.copy(examples / "embed.cpp", folder / "program.cpp")
    shutil.copy(examples / "sensor_loop.c", folder / "program.c")
