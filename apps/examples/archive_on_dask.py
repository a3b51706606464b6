"""Separates an archive of recordings on a local Dask cluster.

    python archive_on_dask.py SOURCES_FOLDER RECORDING.npy...

The first recording gives every worker its starting point, so the sources come in one order throughout.
"""

import argparse
import copy
from pathlib import Path

import numpy as np
from distributed import Client, LocalCluster

import gaussline
from gaussline.results import SeparatorStatus


def separate(recording: Path, trained: gaussline.Separator, folder: Path) -> SeparatorStatus:
    separator = copy.copy(trained)  # A worker's tasks share their arguments.
    np.save(folder / recording.name, separator.process(np.load(recording, mmap_mode="r")))
    return separator.status()


def main() -> None:
    parser = argparse.ArgumentParser(
        description="Separates an archive of recordings on a local Dask cluster."
    )
    parser.add_argument("folder", type=Path, help="a new one, for the sources")
    parser.add_argument("recordings", type=Path, nargs="+", help=".npy arrays, with a row a frame")
    parser.add_argument("--rate", type=float, default=48_000, help="in Hz")
    args = parser.parse_args()
    if len({path.name for path in args.recordings}) < len(args.recordings):
        parser.error("two recordings have the same name")
    args.folder.mkdir()

    first = np.load(args.recordings[0])
    trained = gaussline.Separator(first.shape[1], args.rate)
    trained.process(first)

    # Dask serves its health checks even with no dashboard, so those are kept to loopback too.
    cluster = LocalCluster(
        n_workers=2,
        host="127.0.0.1",
        dashboard_address=None,
        worker_dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )
    with cluster, Client(cluster) as client:
        tasks = client.map(separate, args.recordings, trained=client.scatter(trained), folder=args.folder)
        for path, status in zip(args.recordings, client.gather(tasks), strict=True):
            print(f"{path.name}: {'separated' if status.separated else 'not separated'}")


if __name__ == "__main__":
    main()
