"""The installed wheel, the manual and the examples, all run away from the checkout."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from signals import ROOT, mixture, separation_db

import gaussline


@pytest.fixture
def python(tmp_path):
    def run(*arguments):
        line = [sys.executable, *map(str, arguments)]
        return subprocess.run(line, cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run


def test_it_needs_only_numpy_and_brings_its_own_highway(python):
    loaded = python("-c", "import gaussline, sys; print(*sys.modules, open('/proc/self/maps').read())")
    assert not {"sklearn", "scipy"} & set(loaded.split())
    libraries = re.findall(r"\S*libhwy\S*", loaded)
    assert libraries and all("gaussline.libs" in path for path in libraries)


def test_the_stubs_match_the_module():
    folder = Path(gaussline.__file__).parent
    assert (folder / "py.typed").exists()
    stubs = ast.parse((folder / "_core.pyi").read_text())
    classes = {node.name: node for node in stubs.body if isinstance(node, ast.ClassDef)}
    assert set(classes) == {name for name, value in vars(gaussline._core).items() if isinstance(value, type)}
    for name, node in classes.items():
        methods = [m for m in node.body if isinstance(m, ast.FunctionDef) and not m.name.startswith("_")]
        members = vars(getattr(gaussline._core, name))
        assert {method.name for method in methods} == {
            member for member in members if not member.startswith("_")
        }
        for method in methods:
            signature = ast.unparse(method.args) + ast.unparse(method.returns)
            assert not re.search(r"::|\bobject\b|\barg\d*:", signature), f"{name}.{method.name}"


def test_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert len(blocks) > 3
    exec("\n".join(blocks), {})


def test_the_eeg_example(python):
    assert int(re.search(r"down by (-?\d+) dB", python(ROOT / "apps/examples/clean_eeg.py"))[1]) > 20


def test_an_archive_spreads_over_dask(python, tmp_path):
    sources, x = mixture(80_000)
    names = [f"{i}.npy" for i in range(4)]
    for name, part in zip(names, np.split(x, 4), strict=True):
        np.save(tmp_path / name, part)
    assert python(ROOT / "apps/examples/archive_on_dask.py", "sources", *names).count(": separated") == 4
    assert (
        separation_db(np.concatenate([np.load(tmp_path / "sources" / name) for name in names]), sources) > 30
    )
