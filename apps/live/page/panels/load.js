import { brief, el, panel, setText } from "../dom.js";
import { Plot, ink } from "../plot.js";

/** @import {Frame} from "../frame.js" */

/** @param {number} share */
const percent = (share) => `${Number((100 * share).toPrecision(2))}%`;

/** @type {{name: string, text: (frame: Frame) => string, fault?: boolean}[]} */
const FIGURES = [
  { name: "Callback, 99.9%", text: ({ load }) => `${brief(load.p999Us)} µs` },
  {
    name: "of its period",
    text: ({ load, stream }) => percent((1e-6 * load.p999Us * stream.rate) / stream.block),
  },
  { name: "Worker load", text: ({ load }) => percent(load.points.at(-1)?.worker ?? 0) },
  { name: "Overruns", text: ({ load }) => String(load.overruns), fault: true },
  { name: "Device gaps", text: ({ load }) => String(load.sourceGaps), fault: true },
  { name: "Playback gaps", text: ({ load }) => String(load.underruns), fault: true },
];

export function loadPanel() {
  const values = FIGURES.map(() => el("dd"));
  const plot = new Plot("The worker's load over time", "chart");
  const figures = FIGURES.map(({ name }, k) => el("div", {}, el("dt", {}, name), values[k]));
  return panel({
    id: "load",
    title: "Real time",
    note: "the callback hands each block to a worker",
    body: [el("dl", {}, ...figures), plot.canvas],
    draw(frame) {
      FIGURES.forEach(({ text, fault = false }, k) => {
        setText(values[k], text(frame));
        values[k].classList.toggle("bad", fault && text(frame) !== "0");
      });
      const { points } = frame.load;
      const peak = Math.max(...points.map((point) => point.worker));
      const top = [0.02, 0.05, 0.1, 0.2, 0.5, 1].find((share) => share >= peak) ?? 2;
      plot.beginHistory(
        frame.load,
        [0, top],
        [
          [0, "0%"],
          [top, percent(top)],
        ],
      );
      for (const { t, gap } of points)
        if (gap)
          plot.line(
            [
              [t, 0],
              [t, top],
            ],
            ink.bad,
          );
      plot.line(
        points.map((point) => [point.t, point.worker]),
        ink.good,
      );
    },
  });
}
