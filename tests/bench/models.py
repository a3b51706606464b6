"""Every stage and model, and the ways to run one. All the ways start from the same saved state."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import native
import numpy as np
import signals
from timing import Run, timed

from gaussline import (
    Classifier,
    Density,
    Gaussianizer,
    PriceAnalyser,
    Separator,
    SourceDistribution,
    Whitener,
)

BLOCK = 4096
TRAINING_FRAMES = 4096
CLASSES = ("low", "high")
# In the order of gaussline_kind.
COMMANDS: dict[Any, str] = {
    Gaussianizer: "gaussianize",
    Whitener: "whiten",
    Separator: "separate",
    PriceAnalyser: "price",
    Density: "score",
    Classifier: "classify",
}


@dataclass(frozen=True)
class Model:
    name: str
    kind: Any
    settings: dict[str, Any] = field(default_factory=dict)
    signal: Callable[[int, int], np.ndarray] = signals.noise
    fitted: bool = False
    blames: bool = False
    removes: bool = False

    def new(self, channels: int, **changes: Any) -> Any:
        settings = self.settings | changes
        return self.kind(channels // 2 if settings.get("complex") else channels, **settings)

    def start(self, channels: int = 8, **changes: Any) -> "Stage":
        stage, x = self.new(channels, **changes), self.signal(TRAINING_FRAMES, channels)
        if self.kind is Classifier:
            stage.fit(x, (x[:, 0] > 0).astype(int))
        elif self.fitted:
            stage.fit(x)
        elif self.removes:
            stage.remove([0])
        # After one frame of floats, the state is one that C++ can load.
        first = self.process(stage)(self.typed(x[:1]))
        return Stage(self, stage.save(), first.view(np.float32).shape[1])

    def process(self, stage: Any) -> Callable[..., np.ndarray]:
        return stage.process_with_blame if self.blames else stage.process

    def typed(self, x: np.ndarray) -> np.ndarray:
        """As Python takes it."""
        return x.view(np.result_type(x, np.complex64)) if self.settings.get("complex") else x


@dataclass(frozen=True)
class Stage:
    model: Model
    state: bytes
    outputs: int

    def replay(self, x: np.ndarray, block: int = BLOCK, passes: int = 1, **way: Any) -> native.Replay:
        if way.get("planar"):
            samples = x.reshape(-1, block, x.shape[1]).transpose(0, 2, 1).copy()
        else:
            samples = np.ascontiguousarray(x)
        kind = list(COMMANDS).index(self.model.kind)
        job = native.Replay(
            kind,
            self.state,
            len(self.state),
            samples.ctypes.data,
            *x.shape,
            self.outputs,
            block,
            passes,
            **way,
        )
        if x.dtype != np.float32 or len(x) % block or not native.replay(job):
            raise ValueError(f"{self.model.name} cannot take these samples")
        return job

    def compiled(self, x: np.ndarray, block: int = BLOCK, **way: Any) -> Run:
        return lambda: self.replay(x, block, **way).cpu_seconds

    def block_seconds(self, x: np.ndarray, block: int) -> np.ndarray:
        ends = np.zeros(len(x) // block)
        self.replay(x, block, block_ends=ends.ctypes.data)
        return np.diff(ends, prepend=0)

    def python(self, x: np.ndarray, block: int = BLOCK) -> Run:
        blocks = np.split(self.model.typed(x), len(x) // block)
        out = self.model.typed(np.zeros((block, self.outputs), x.dtype))

        def feed(process: Callable[..., np.ndarray]) -> None:
            for part in blocks:
                process(part, out)

        return lambda: timed(feed, self.model.process(self.model.kind.load(self.state)))()

    def command(self, wav: Path) -> Run:
        state, out = wav.with_name("state"), wav.with_name("out.wav")
        options = ["--device", "clip:1"] if self.model.kind is PriceAnalyser else ["-o", str(out)]
        options += ["--blame"] * self.model.blames + ["--remove", "0"] * self.model.removes
        state.write_bytes(self.state)

        def run() -> float:
            out.unlink(missing_ok=True)
            return timed(native.command, COMMANDS[self.model.kind], wav, "--load", state, *options)()

        return run


GAUSSIANIZER = Model("Gaussianizer", Gaussianizer)
WHITENER = Model("Whitener", Whitener)
SEPARATOR = Model("Separator", Separator)
POST_NONLINEAR = Model("Separator, post-nonlinear", Separator, {"model": "post-nonlinear"})
COMPLEX = Model("Separator, complex", Separator, {"complex": True, "rate_hz": 2e7}, signals.radio)
PRICE = Model("Price analyser", PriceAnalyser)
DENSITY = Model("Density", Density)
FROZEN_DENSITY = Model("Density, frozen", Density, fitted=True)
CLASSIFIER = Model("Classifier", Classifier, {"labels": CLASSES})
LAPLACE = SourceDistribution.from_sample(signals.laplace(TRAINING_FRAMES, 1)[:, 0])

STAGES = (GAUSSIANIZER, WHITENER, SEPARATOR, PRICE, DENSITY, CLASSIFIER)
MODELS = (
    GAUSSIANIZER,
    WHITENER,
    SEPARATOR,
    Model("Separator, homomorphic", Separator, {"model": "homomorphic"}),
    POST_NONLINEAR,
    COMPLEX,
    Model("Separator, known sources", Separator, {"sources": [LAPLACE]}),
    Model("Separator, removing", Separator, removes=True),
    PRICE,
    Model("Price analyser, theorem", PriceAnalyser, {"method": "theorem"}),
    DENSITY,
    FROZEN_DENSITY,
    Model("Density, blame", Density, blames=True),
    Model("Density, 4 taps", Density, {"taps": 4}),
    Model("Density, layers", Density, {"layers": 4}, fitted=True),
    Model("Density, 4 components", Density, {"components": 4}, fitted=True),
    CLASSIFIER,
)
