import subprocess

import numpy as np
import pytest
from signals import ROOT


@pytest.fixture
def command(tmp_path):
    """Runs the command on an array, in a scratch folder, and gives its standard output."""

    def run(verb, x, *options):
        floats = np.ascontiguousarray(x).view(np.float32)
        floats.tofile(tmp_path / "in.f32")
        described = ["in.f32", "--input-channels", floats.shape[1], "--rate", 48000]
        line = [ROOT / "build/release/bin/gaussline", verb, *described, *options]
        return subprocess.run(list(map(str, line)), cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout

    return run
