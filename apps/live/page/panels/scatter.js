import { choice } from "../controls.js";
import { el, panel, setText, upTo } from "../dom.js";
import { STEPS } from "../frame.js";
import { Plot, seriesInk } from "../plot.js";

/** @import {Frame} from "../frame.js" */

/**
 * Each frame takes the colour of the output that is stronger in it, so that it can be followed from plot to plot.
 * @param {Plot} plot
 * @param {Frame["scatter"]} scatter
 * @param {number[]} matrix From the outputs to this plot's axes.
 */
function drawCloud(plot, { pair, sigmas, x, y }, [a, b, c, d]) {
  plot.begin([-sigmas, sigmas], [-sigmas, sigmas], { left: -2, right: -2, top: -2, bottom: -2 });
  plot.pen.globalAlpha = 0.6;
  const [us, vs] = [x, y].map((steps) => steps.map((step) => sigmas * ((2 * step) / STEPS - 1)));
  pair.forEach((output, side) => {
    plot.pen.fillStyle = seriesInk(output);
    us.forEach((u, k) => {
      const v = vs[k];
      if (side !== (Math.abs(u) > Math.abs(v) ? 0 : 1)) return;
      plot.pen.fillRect(plot.x(a * u + b * v) - 0.8, plot.y(c * u + d * v) - 0.8, 1.6, 1.6);
    });
  });
  [
    [a, c],
    [b, d],
  ].forEach(([across, up], k) => {
    const reach = sigmas / Math.max(Math.abs(across), Math.abs(up));
    plot.line(
      [-reach, reach].map((end) => [end * across, end * up]),
      seriesInk(pair[k]),
      { width: 1 },
    );
  });
}

/** @param {Frame} first */
export function scatterPanel({ stream: { names } }) {
  const stages = ["Mixed", "→ Whitened", "→ Rotated"].map((title) => {
    const [plot, detail] = [new Plot(`Scatter plot: ${title}`), el("div")];
    return {
      plot,
      detail,
      element: el("figure", {}, plot.canvas, el("figcaption", {}, el("b", {}, title), detail)),
    };
  });
  /** @type {[number, string][]} */
  const numbers = upTo(names.length).map((index) => [index, String(index)]);
  return panel({
    id: "scatter",
    title: "Geometry",
    note:
      names.length > 2
        ? "two sources at each step, with the others taken out"
        : "the same frames at each step",
    tools: ["x", "y"].map((axis, k) =>
      choice(axis, `scatter-${axis}`, numbers, (frame) => frame.scatter.pair[k]),
    ),
    body: [el("div", { className: "clouds" }, ...stages.map((stage) => stage.element))],
    draw({ scatter, settings }) {
      const details = [
        scatter.pair.map((index) => names[index]).join(" and "),
        "uncorrelated",
        settings.removed.length > 0 ? "after removal" : `outputs ${scatter.pair.join(" and ")}`,
      ];
      [...scatter.matrices, [1, 0, 0, 1]].forEach((matrix, stage) => {
        setText(stages[stage].detail, details[stage]);
        drawCloud(stages[stage].plot, scatter, matrix);
      });
    },
  });
}
