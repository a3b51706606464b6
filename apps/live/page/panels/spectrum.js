import { channelChoices, choice, slider } from "../controls.js";
import { el, frequency, legend, panel, setText } from "../dom.js";
import { Plot, ink } from "../plot.js";

/** @import {Frame, Levels} from "../frame.js" */

const OCTAVES = 8;
const [FLOOR_DB, TOP_DB] = [-50, 30];

/**
 * On an axis of octaves below half the rate.
 * @param {Levels} levels
 * @returns {[number, number | null][]}
 */
function byOctave(levels) {
  /** @type {[number, number | null][]} */
  const points = levels.map((db, k) => [Math.log2(k / (levels.length - 1)), db]);
  return points.filter(([octave]) => octave >= -OCTAVES);
}

/** @param {number | null} db */
const decibels = (db) => (db === null ? "none" : `${db.toFixed(2)} dB`);

/** @param {Frame} first */
export function spectrumPanel(first) {
  const plot = new Plot("The predicted and the measured spectrum of the device's output", "chart");
  const key = legend([
    ["input", ink.input],
    ["measured", ink.accent],
    ["predicted", ink.warn],
    ["its distortion", ink.bad],
  ]);
  const figures = el("p", { className: "legend" });
  /** @type {[number, string][]} */
  const frequencies = [-8, -6, -4, -2, 0].map((octave) => [
    octave,
    frequency((first.stream.rate / 2) * 2 ** octave),
  ]);
  return panel({
    id: "spectrum",
    title: "Through a device",
    note: "the output's spectrum, predicted from statistics and then measured",
    tools: [
      choice("Input", "spectrum-channel", channelChoices(first), (frame) => frame.spectrum.channel),
      choice(
        "Device",
        "device",
        first.spectrum.devices.map((device) => [device, device]),
        (frame) => frame.spectrum.device,
      ),
      slider("Drive", "drive", { min: -20, max: 20, unit: "dB" }, (frame) => frame.spectrum.drive),
    ],
    body: [figures, plot.canvas, key.element],
    draw({ spectrum: { result } }) {
      plot.begin([-OCTAVES, 0], [FLOOR_DB, TOP_DB], { left: 46, top: 7, bottom: 18 });
      plot.axes(
        frequencies,
        [-40, -20, 0, 20].map((db) => [db, `${db} dB`]),
      );
      if (!result) return setText(figures, "Waiting for a stretch of signal");
      plot.line(byOctave(result.input), ink.input, { width: 1 });
      plot.line(byOctave(result.distortion), ink.bad, { width: 1, dash: [4, 3] });
      plot.line(byOctave(result.measured), `${ink.accent}b0`, { width: 4.5 });
      plot.line(byOctave(result.predicted), ink.warn);
      setText(
        figures,
        `Signal to distortion: ${decibels(result.predictedSdr)} predicted, ${decibels(result.measuredSdr)} measured. ` +
          `The spectra differ by ${decibels(result.error)} rms.`,
      );
    },
  });
}
