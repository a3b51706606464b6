import { el, panel, setText, upTo } from "../dom.js";
import { STEPS } from "../frame.js";
import { Plot, ink, seriesInk } from "../plot.js";

/** @import {Cloud, Frame} from "../frame.js" */

/**
 * @param {Plot} plot
 * @param {Cloud} cloud
 * @param {string} colour
 */
function drawConstellation(plot, { i, q }, colour) {
  plot.begin([0, STEPS], [0, STEPS], { left: -2, right: -2, top: -2, bottom: -2 });
  plot.crosshair(STEPS / 2, STEPS / 2);
  Object.assign(plot.pen, { fillStyle: colour, globalAlpha: 0.7 });
  i.forEach((across, k) => {
    const up = q[k];
    if (across !== null && up !== null) plot.pen.fillRect(plot.x(across) - 1.2, plot.y(up) - 1.2, 2.4, 2.4);
  });
}

/**
 * @param {Frame} first
 * @param {"inputs" | "outputs"} side
 * @param {(frame: Frame, pair: number) => {name: string, detail: string, colour: string}} label
 */
function constellations(first, side, label) {
  const cells = upTo(first.shown / 2).map(() => {
    const [plot, name, detail] = [new Plot(`The constellation of one of the ${side}`), el("b"), el("div")];
    return { plot, name, detail, element: el("figure", {}, plot.canvas, el("figcaption", {}, name, detail)) };
  });
  return {
    body: [el("div", { className: "clouds fours" }, ...cells.map((cell) => cell.element))],
    /** @param {Frame} frame */
    draw(frame) {
      frame.constellations[side].forEach((cloud, index) => {
        const { name, detail, colour } = label(frame, Math.floor(frame.firstShown / 2) + index);
        setText(cells[index].name, name);
        setText(cells[index].detail, detail);
        drawConstellation(cells[index].plot, cloud, colour);
      });
    },
  };
}

/** @param {Frame} first */
export function antennasPanel(first) {
  return panel({
    id: "antennas",
    title: "As heard",
    note: "each input's latest samples, I across and Q up",
    ...constellations(first, "inputs", ({ stream: { names } }, pair) => ({
      name: `${names[2 * pair]}, ${names[2 * pair + 1]}`,
      detail: "mixed",
      colour: ink.input,
    })),
  });
}

/** @param {Frame} first */
export function transmittersPanel(first) {
  return panel({
    id: "transmitters",
    title: "As separated",
    note: "each output's phase is arbitrary, but steady",
    ...constellations(first, "outputs", ({ stream, settings, separator, trend }, pair) => {
      if (settings.removed.length > 0)
        return {
          name: `${stream.names[2 * pair]}, ${stream.names[2 * pair + 1]}`,
          detail: "after removal",
          colour: ink.text,
        };
      const state = separator.outputs[2 * pair].active ? "in use" : "spare";
      return {
        name: `outputs ${2 * pair}, ${2 * pair + 1}`,
        detail: stream.truth[trend.outputOfSource.indexOf(pair)] ?? state,
        colour: seriesInk(pair),
      };
    }),
  });
}
