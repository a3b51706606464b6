import { inked, legend, panel, setText } from "../dom.js";
import { Plot, ink, seriesInk } from "../plot.js";

/** @import {Frame} from "../frame.js" */

const LEAST_DEPENDENCE = 1e-4;

/** @param {Frame} first */
export function trendPanel({ stream: { truth } }) {
  const scored = truth.length > 0;
  const scores = new Plot("Each source's signal-to-distortion ratio over time", "chart tall");
  const dependence = new Plot(
    "Dependence left between the outputs over time",
    scored ? "chart short" : "chart",
  );
  const key = legend([...truth, ""].map((name) => [name, ink.text]));
  return panel({
    id: "trend",
    title: "Separation",
    note: scored
      ? "true signal-to-distortion ratio, and the dependence left"
      : "dependence left between the outputs",
    body: [...(scored ? [scores.canvas] : []), dependence.canvas, key.element],
    draw({ trend, separator }) {
      if (scored) {
        scores.beginHistory(
          trend,
          [-10, 90],
          [0, 30, 60, 90].map((db) => [db, `${db} dB`]),
          false,
        );
        scores.markEvents(trend.points, true);
      }
      truth.forEach((name, source) => {
        const colour = seriesInk(trend.outputOfSource[source] ?? source);
        const db = trend.points.at(-1)?.db[source];
        scores.line(
          trend.points.map((point) => [point.t, point.db[source]]),
          colour,
        );
        setText(inked(key.items[source], colour), db === undefined ? name : `${name} ${Math.round(db)} dB`);
      });
      dependence.beginHistory(
        trend,
        [Math.log10(LEAST_DEPENDENCE), 0],
        [
          [0, "100%"],
          [-2, "1%"],
          [-4, "0.01%"],
        ],
      );
      dependence.markEvents(trend.points, !scored);
      dependence.line(
        trend.points.map((point) => [
          point.t,
          point.dependence === null ? null : Math.log10(point.dependence),
        ]),
        ink.text,
      );
      const left = separator.dependence;
      setText(
        key.items[truth.length],
        left === null ? "dependence" : `dependence ${(100 * left).toFixed(2)}%`,
      );
    },
  });
}
