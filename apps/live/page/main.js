import { sent } from "./controls.js";
import { find, frequency, setText } from "./dom.js";
import { antennasPanel, transmittersPanel } from "./panels/constellations.js";
import { curvesPanel } from "./panels/curves.js";
import { loadPanel } from "./panels/load.js";
import { marginalsPanel } from "./panels/marginals.js";
import { scatterPanel } from "./panels/scatter.js";
import { inputsPanel, outputsPanel } from "./panels/scope.js";
import { spectrumPanel } from "./panels/spectrum.js";
import { surprisePanel } from "./panels/surprise.js";
import { trendPanel } from "./panels/trend.js";
import { toolbar } from "./toolbar.js";

/** @import {Frame, Widget} from "./frame.js" */

const FRAME_MS = 50;
const RETRY_MS = 1000;

/** @param {number} ms */
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * @param {Frame} first
 * @returns {((first: Frame) => Widget)[]}
 */
function panelsFor({ stream, settings }) {
  const last = [marginalsPanel, spectrumPanel, loadPanel];
  if (stream.complex)
    return [antennasPanel, transmittersPanel, trendPanel, surprisePanel, inputsPanel, outputsPanel, ...last];
  const curves = settings.models.includes("post-nonlinear") ? [curvesPanel] : [];
  return [inputsPanel, outputsPanel, trendPanel, scatterPanel, ...curves, surprisePanel, ...last];
}

/** @param {Frame} first */
function build(first) {
  const { label, names, rate, block } = first.stream;
  setText(find("#stream"), `${label} · ${names.length} ch · ${frequency(rate)} · blocks of ${block}`);
  const controls = toolbar(first);
  const panels = panelsFor(first).map((make) => make(first));
  find("#controls").replaceChildren(...controls.map((control) => control.element));
  find("main").replaceChildren(...panels.map((panel) => panel.element));
  return [...controls, ...panels];
}

/** @param {Frame | null} frame */
function stateOf(frame) {
  if (!frame) return "Stopped";
  if (frame.settings.frozen) return "Frozen";
  if (frame.separator.separated) return "Separated";
  return frame.separator.locked ? "Locked" : "Searching";
}

// The next frame is asked for only once this one is drawn, so a slow or hidden page just asks less often.
/** @type {Widget[] | null} */
let widgets = null;
for (;;) {
  const due = pause(FRAME_MS);
  await sent();
  /** @type {Frame | null} */
  const frame = await fetch("frame")
    .then((response) => response.json())
    .catch(() => null);
  await new Promise(requestAnimationFrame);
  const state = stateOf(frame);
  setText(find("#state"), state);
  find("#state").dataset.state = state;
  document.body.classList.toggle("stopped", !frame);
  if (frame) {
    widgets ??= build(frame);
    for (const widget of widgets) widget.draw(frame);
  } else {
    widgets = null; // Another stream may start at this address.
  }
  await (frame ? due : pause(RETRY_MS));
}
