"""Takes the blinks out of an EEG recording.

    python clean_eeg.py eeg.npy clean.npy --rate 160 --forehead 21 23

The array has a row a frame. With no arguments, it cleans a simulated recording and says how well.
"""

import argparse
from collections.abc import Sequence

import numpy as np

import gaussline

PASSES = 3  # A short recording needs more than one.


def remove_blinks(eeg: np.ndarray, rate_hz: float, forehead: Sequence[int]) -> np.ndarray:
    separator = gaussline.Separator(eeg.shape[1], rate_hz)
    recording = gaussline.RecordingSeparator(separator)
    for _ in range(PASSES):
        recording.learn(eeg)
    recording.finish(PASSES)

    # A blink is rare and large, and strongest on the forehead.
    strongest_on = np.abs(separator.mixing()).argmax(axis=0)
    blinks = [
        i
        for i, output in enumerate(separator.status().outputs)
        if output.excess_kurtosis > 3 and strongest_on[i] in forehead
    ]
    print(f"Removing outputs {blinks}")
    recording.remove(blinks)
    return recording.apply(eeg)


def simulate(rate_hz: float) -> tuple[np.ndarray, np.ndarray]:
    """A minute of eight channels in microvolts, with the electrodes' offsets: the brain, and the blinks."""
    rng = np.random.default_rng(0)
    time = np.arange(0, 60, 1 / rate_hz)
    rhythms = np.sin(2 * np.pi * np.outer(time, rng.uniform(4, 25, 7))) * rng.laplace(1, 0.4, (len(time), 7))
    brain = 5 * rhythms @ rng.normal(size=(7, 8)) + rng.uniform(-5e4, 5e4, 8)
    lids = np.exp(-(((time[:, None] - rng.uniform(0, 60, 15)) / 0.08) ** 2)).sum(axis=1)
    return brain, np.outer(lids, [200, 180, 70, 60, 30, 25, 10, 8])


def main() -> None:
    parser = argparse.ArgumentParser(description="Takes the blinks out of an EEG recording.")
    parser.add_argument("input", nargs="?")
    parser.add_argument("output", nargs="?")
    parser.add_argument("--rate", type=float, default=250, help="in Hz")
    parser.add_argument("--forehead", type=int, nargs="+", default=[0, 1], help="the channels above the eyes")
    args = parser.parse_args()
    if args.input and not args.output:
        parser.error("give an output too")
    if args.input:
        np.save(args.output, remove_blinks(np.load(args.input), args.rate, args.forehead))
        return
    brain, blinks = simulate(args.rate)
    left = remove_blinks(brain + blinks, args.rate, [0, 1]) - brain
    print(f"The blinks are down by {10 * np.log10(blinks.var(axis=0).sum() / left.var(axis=0).sum()):.0f} dB")


if __name__ == "__main__":
    main()
