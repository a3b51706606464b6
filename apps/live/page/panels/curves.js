import { send, slider } from "../controls.js";
import { el, legend, panel, setText, upTo } from "../dom.js";
import { STEPS } from "../frame.js";
import { Plot, ink } from "../plot.js";

/** @import {Curve, Frame, Widget} from "../frame.js" */

const MODEL = "post-nonlinear";

/**
 * @param {Curve | undefined} curve
 * @returns {[number, number][]}
 */
const pointsOf = (curve) => curve?.x.map((x, k) => [x, curve.y[k]]) ?? [];

/** @returns {Widget} */
function learning() {
  const button = el("button", { title: `Use the ${MODEL} model` }, "Learn the curves");
  button.onclick = () => send("model", button.ariaPressed === "true" ? "linear" : MODEL);
  return {
    element: button,
    draw: ({ settings }) => void (button.ariaPressed = String(settings.model === MODEL)),
  };
}

/** @param {Frame} first */
export function curvesPanel(first) {
  const bendable = first.stream.controls.includes("bend");
  const cells = upTo(first.shown).map(() => {
    const [plot, name, detail] = [new Plot("A sensor's reading against its input"), el("b"), el("div")];
    return { plot, name, detail, element: el("figure", {}, plot.canvas, el("figcaption", {}, name, detail)) };
  });
  const truthInk = `${ink.input}90`;
  const key = legend([
    ["true curve", truthInk],
    ["learned blindly", ink.warn],
  ]);
  const bend = slider("Bend", "bend", { min: 0, max: 100, unit: "%" }, (frame) => frame.curves.bend);
  return panel({
    id: "curves",
    title: "Sensors",
    note: "reading against input",
    tools: [...(bendable ? [bend] : []), learning()],
    body: [
      el("div", { className: "clouds fours" }, ...cells.map((cell) => cell.element)),
      ...(bendable ? [key.element] : []),
    ],
    draw(frame) {
      frame.curves.sensors.forEach(({ truth, learned, error }, index) => {
        const { plot, name, detail } = cells[index];
        const state = learned ? "learned" : "not learned";
        setText(name, frame.stream.names[frame.firstShown + index]);
        setText(detail, error === undefined ? state : `off by ${(100 * error).toFixed(1)}%`);
        plot.begin([-0.1 * STEPS, 1.1 * STEPS], [-0.1 * STEPS, 1.1 * STEPS]);
        plot.line(pointsOf(truth), truthInk, { width: 6 });
        plot.line(pointsOf(learned), ink.warn);
      });
    },
  });
}
