"""What version 0.1 saved and pickled. tests/state/v1/README.md describes the files."""

import csv
import dataclasses
import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from signals import ROOT

import gaussline

FOLDER = ROOT / "tests/state/v1"
PICKLES = json.loads((FOLDER / "pickles.json").read_text())
STATES = {
    row["name"]: row
    for row in csv.DictReader((FOLDER / "index.csv").read_text().splitlines())
    if row["name"].startswith(("float64_", "command_"))
}
# Shares of a result's range. Another instruction set rounds otherwise, and a separator that was saved while
# learning starts warm without its scratch.
ROUNDING, WARM_START = 1e-3, 0.02


def plain(value):
    """As the JSON holds it."""
    if dataclasses.is_dataclass(value):
        return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, gaussline.Spectrum):
        return {"frequencies": plain(value.frequencies), "density": plain(value.density)}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    return [value.real, value.imag] if isinstance(value, complex) else value


def assert_near(got, stored, share, where, least_range=0):
    """Floats go by each column's range, so that an offset hides nothing. A dict may have gained keys."""
    if isinstance(stored, dict):
        for key in stored:
            assert_near(got[key], stored[key], share, f"{where}.{key}", least_range)
    elif isinstance(stored, list) and stored and isinstance(stored[0], dict):
        for each, wanted in zip(got, stored, strict=True):
            assert_near(each, wanted, share, where, least_range)
    elif np.size(stored) and np.asarray(stored).dtype.kind == "f":
        got, stored = np.atleast_1d(got, stored)
        assert got.shape == stored.shape, where
        finite = np.ma.masked_invalid(stored)
        scale = np.maximum(
            np.ma.filled(finite.ptp(axis=0) if len(stored) > 1 else abs(finite), 0), least_range
        )
        assert np.isclose(got, stored, rtol=1e-15, atol=share * scale + 1e-12, equal_nan=True).all(), where
    else:
        assert got == stored, where


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
@pytest.mark.parametrize("again", [False, True], ids=["as stored", "pickled again"])
@pytest.mark.parametrize("name", sorted(path.stem for path in FOLDER.glob("*.pickle")))
def test_a_pickle_gives_what_it_gave(name, again):
    it = pickle.loads((FOLDER / f"{name}.pickle").read_bytes())
    it = pickle.loads(pickle.dumps(it)) if again else it
    names = {key: np.array(given["values"], given["dtype"]) for key, given in PICKLES[name]["inputs"].items()}
    share, ranges = ROUNDING, {}
    if isinstance(it, gaussline.Separator) and not it.status().frozen:
        # A status holds shares of 1, and a mean lies within the input's range.
        share, ranges = WARM_START, {"it.status()": 1, "it.mean()": np.ptp(names["x"], axis=0)}
    if name == "unused_whitener":  # All that it learns is 256 frames, and five now go to finding the offsets.
        share = 5e-3
    for step in PICKLES[name]["steps"]:
        got = eval(step["run"], names | {"it": it, "gaussline": gaussline})
        stored = step["gives"]
        if isinstance(it, gaussline.Separator) and step["run"] == "it.status()":
            # A separator from another version measures its verdict again.
            unjudged = {"separated": False, "dependence": np.nan}
            stored = stored | unjudged | {"outputs": [output | unjudged for output in stored["outputs"]]}
        assert_near(plain(got), stored, share, step["run"], ranges.get(step["run"], 0))


def test_an_output_pickled_without_lost_is_not_lost():
    output = pickle.loads((FOLDER / "output_status.pickle").read_bytes())
    assert output.lost is False and output == dataclasses.replace(output)


def load(name):
    kind = {"analyser": "PriceAnalyser"}.get(STATES[name]["stage"], STATES[name]["stage"].title())
    return getattr(gaussline, kind).load((FOLDER / f"{name}.gaussline").read_bytes())


@pytest.mark.parametrize("name", sorted(set(STATES) - {"command_analyser", "command_resampled_separator"}))
def test_a_state_with_offsets_or_a_filter_gives_what_it_gave(name):
    stage = load(name)
    assert stage.status().counts.frames == int(STATES[name]["frames"])
    share = WARM_START if isinstance(stage, gaussline.Separator) and not stage.status().frozen else ROUNDING
    stage.freeze()
    if stage.filter:
        stage.filter.reset()
    table = np.loadtxt(FOLDER / f"{name}.csv", delimiter=",", skiprows=1)
    x, stored = np.hsplit(table, [stage.config["channels"]])
    got = stage.process_with_blame(x) if isinstance(stage, gaussline.Density) else stage.process(x)
    assert_near(got, stored, share, name)


def test_the_commands_analyser_predicts_what_it_did():
    analyser = load("command_analyser")
    analyser.freeze()
    stored = np.loadtxt(FOLDER / "command_analyser.expected.csv", delimiter=",", skiprows=1)
    assert_allclose(analyser.snapshot().model().predict("clip:0.2").autocorrelation, stored[:, 1], atol=1e-5)


def test_the_commands_filter_comes_with_its_stage():
    separator, x = load("command_resampled_separator"), np.full((50, 2), 9.0)
    assert separator.filter.config == gaussline.Filter(2, 250, highpass_hz=1, notches_hz=[50]).config
    assert_array_equal(separator.filter.process(x).round(9), 0)
