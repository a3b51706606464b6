"""Times the table reader beside pandas.read_csv, and shows how it scales with a table's length.

Times are CPU seconds. gaussline's is that of the whole `info` command, which parses every row. pandas
is timed inside a running interpreter, after its import. Needs NumPy, pandas and GNU time.
"""

import argparse
import json
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


def cpu_seconds() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def best_seconds(action: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = cpu_seconds()
        action()
        times.append(cpu_seconds() - start)
    return min(times)


def make_tables(rows: int) -> dict[str, tuple[pd.DataFrame, dict[str, Any], str | None]]:
    """Each kind's data, its dialect as pandas takes it, and its number format."""
    rng = np.random.default_rng(0)

    def noise(count: int, channels: int) -> pd.DataFrame:
        return pd.DataFrame(100 * rng.normal(size=(count, channels))).add_prefix("ch")

    timed = noise(rows, 8)
    timed.insert(0, "time (s)", np.arange(rows) / 1000)
    dated = noise(rows, 8).assign(site="north")
    dated.insert(0, "date", pd.date_range("2024-01-01", periods=rows, freq="s"))
    return {
        "8 channels, 4 decimals": (timed, {}, "%.4f"),
        "8 channels, 17 digits": (timed, {}, None),
        "8 channels, integers": (noise(rows, 8).astype(int), {}, None),
        "8 channels, decimal commas": (timed, {"sep": ";", "decimal": ","}, "%.4f"),
        "8 channels, dates and labels": (dated, {}, "%.4f"),
        "64 channels, 4 decimals": (noise(rows // 8, 64), {}, "%.4f"),
    }


def count_frames(command: str, path: Path) -> int:
    done = subprocess.run([command, "info", str(path), "--json"], check=True, capture_output=True)
    return int(json.loads(done.stdout)["frames"])


def peak_megabytes(command: str, path: Path) -> float:
    done = subprocess.run(["time", "-f", "%M", command, "info", str(path)], check=True, capture_output=True)
    return int(done.stderr.split()[-1]) / 1000


def compare(command: str, name: str, path: Path, dialect: dict[str, Any], repeats: int) -> None:
    if count_frames(command, path) != len(pd.read_csv(path, **dialect)):
        raise SystemExit(f"{name}: the two disagree on the number of rows")
    ours = best_seconds(lambda: count_frames(command, path), repeats)
    theirs = best_seconds(lambda: pd.read_csv(path, **dialect), repeats)
    print(f"| {name} | {path.stat().st_size / 1e6:.0f} | {ours:.3f} | {theirs:.3f} | {theirs / ours:.1f} |")


def show_scaling(command: str, path: Path, repeats: int) -> None:
    print("\n| Rows | Seconds | Peak MB |\n|---|---|---|")
    header, body = path.read_text().split("\n", 1)
    for copies in (1, 10):
        with path.open("w") as file:
            file.writelines([header, "\n", *[body] * copies])
        seconds = best_seconds(lambda: count_frames(command, path), repeats)
        print(f"| {count_frames(command, path)} | {seconds:.3f} | {peak_megabytes(command, path):.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", default="build/release/bin/gaussline")
    parser.add_argument("--rows", type=int, default=500_000)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    print(f"| Table | MB | gaussline, s | pandas {pd.__version__}, s | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "table.csv"
        for name, (table, dialect, number_format) in make_tables(args.rows).items():
            table.to_csv(path, index=False, float_format=number_format, **dialect)
            compare(args.bin, name, path, dialect, args.repeats)
        show_scaling(args.bin, path, args.repeats)


if __name__ == "__main__":
    main()
