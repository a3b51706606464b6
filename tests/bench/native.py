"""What the benchmark takes from the build: the command, and the compiled code in native/."""

import ctypes
import subprocess
from ctypes import c_bool, c_char_p, c_double, c_float, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np

ROOT = Path(__file__).parents[2]
BUILD = ROOT / "build/release"
FLOATS, DOUBLES = (np.ctypeslib.ndpointer(kind, flags="C") for kind in (np.float32, np.float64))


class Replay(ctypes.Structure):
    """As in native/replay.cpp."""

    _fields_ = [
        ("kind", c_int64),
        ("state", c_char_p),
        ("state_bytes", c_size_t),
        ("samples", c_void_p),
        *((name, c_size_t) for name in ("frames", "channels", "outputs", "block", "passes")),
        ("planar", c_bool),
        ("through_c", c_bool),
        ("instruction_set", c_int64),
        ("block_ends", c_void_p),
        ("cpu_seconds", c_double),
        ("bytes_at_start", c_size_t),
        ("bytes_at_end", c_size_t),
    ]


def declare(module: str, name: str, result: type | None, *arguments: type) -> Any:
    function = ctypes.CDLL(BUILD / f"tests/bench/lib{module}.so")[name]
    function.restype, function.argtypes = result, arguments
    return function


replay = declare("gaussline_bench", "replay", c_bool, ctypes.POINTER(Replay))
time_rolling_rank = declare(
    "gaussline_bench", "time_rolling_rank", c_double, FLOATS, c_size_t, c_size_t, c_float
)
simulate_clipper = declare("gaussline_bench", "simulate_clipper", c_double, FLOATS, c_size_t, c_float, c_bool)


def instruction_sets() -> dict[str, int]:
    """Highway's targets that run here, the best first."""
    bits = declare("gaussline_bench", "instruction_set_bits", c_int64)()
    name_of = declare("gaussline_bench", "instruction_set_name", c_char_p, c_int64)
    targets = [1 << place for place in range(63) if bits >> place & 1]
    return {name_of(target).decode().replace("AVX3", "AVX-512"): target for target in targets}


def has_itpp() -> bool:
    return (BUILD / "tests/bench/libgaussline_bench_itpp.so").exists()


def itpp_fastica(x: np.ndarray) -> np.ndarray:
    samples = x.astype(np.float64)
    declare("gaussline_bench_itpp", "itpp_fastica", None, DOUBLES, c_int, c_int)(samples, *x.shape)
    return samples


def command(*words: str | Path) -> str:
    """Runs gaussline, and gives what it printed."""
    done = subprocess.run([BUILD / "bin/gaussline", *words], capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return done.stdout
