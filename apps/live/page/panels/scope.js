import { send, sending } from "../controls.js";
import { brief, el, inked, panel, setText, upTo } from "../dom.js";
import { STEPS, partsOf } from "../frame.js";
import { Plot, ink, seriesInk } from "../plot.js";

/** @import {Frame, Lane, Widget} from "../frame.js" */

/**
 * @param {Plot} plot
 * @param {Lane} lane
 * @param {number} columns
 * @param {string} colour
 */
function drawLane(plot, { edges }, columns, colour) {
  const filled = edges.length / 2;
  plot.begin([filled - columns, filled], [0, STEPS], { top: 1, bottom: 1 });
  /** @type {[number, number][][]} */
  let [tops, bottoms] = [[], []];
  for (let column = 0; column <= filled; column += 1) {
    const [low, high] = [edges[2 * column], edges[2 * column + 1]];
    if (low != null && high != null) {
      tops.push([column + 1, high]);
      bottoms.push([column + 1, low]);
      continue;
    }
    plot.polygon([...tops, ...bottoms.reverse()], colour);
    [tops, bottoms] = [[], []];
    plot.rectangle([column, column + 1], [0, STEPS], `${ink.bad}40`);
  }
}

/**
 * @param {Frame} first
 * @param {"inputs" | "outputs"} side
 * @param {(frame: Frame, channel: number, lane: Lane) => {name: string, detail: string, colour: string}} label
 */
function lanes(first, side, label) {
  const rows = upTo(first.shown).map(() => {
    const [name, detail, plot] = [el("b"), el("small"), new Plot(`Recent samples of one of the ${side}`)];
    return {
      name,
      detail,
      plot,
      element: el("div", { className: "lane" }, el("div", {}, name, detail), plot.canvas),
    };
  });
  return {
    body: [el("div", { className: "lanes" }, ...rows.map((row) => row.element))],
    /** @param {Frame} frame */
    draw(frame) {
      frame.scope[side].forEach((lane, index) => {
        const row = rows[index];
        const { name, detail, colour } = label(frame, frame.firstShown + index, lane);
        setText(row.name, name);
        setText(row.detail, detail);
        inked(row.element, colour).title = name;
        drawLane(row.plot, lane, frame.scope.columns, colour);
      });
    },
  };
}

/**
 * @param {Frame} first
 * @returns {Widget}
 */
function removal(first) {
  let latest = first;
  const parts = partsOf(first);
  /** @param {number} button */
  const outputsOf = (button) => upTo(parts).map((part) => latest.firstShown + parts * button + part);
  const buttons = upTo(first.shown / parts).map((index) =>
    el("button", {
      onclick() {
        const outputs = outputsOf(index);
        const { removed } = latest.settings;
        latest.settings.removed = removed.includes(outputs[0])
          ? removed.filter((k) => !outputs.includes(k))
          : [...removed, ...outputs];
        send("remove", latest.settings.removed.join());
      },
    }),
  );
  return {
    element: el("div", { className: "tools" }, el("label", {}, "Remove"), ...buttons),
    draw(frame) {
      if (!sending()) latest = frame;
      buttons.forEach((button, index) => {
        const outputs = outputsOf(index);
        setText(button, outputs.join(", "));
        button.ariaLabel = `Remove output ${outputs.join(" and ")}`;
        button.ariaPressed = String(latest.settings.removed.includes(outputs[0]));
        button.disabled = latest.settings.model !== "linear";
        button.title = button.disabled
          ? "Only the linear model can remove"
          : "Give the inputs less this output";
      });
    },
  };
}

/** @param {Frame} first */
export function inputsPanel(first) {
  return panel({
    id: "inputs",
    title: "Inputs",
    note: `the mixture, over the last ${brief(first.scope.seconds)} s`,
    ...lanes(first, "inputs", (frame, channel, lane) => ({
      name: frame.stream.names[channel],
      detail: `${brief(lane.range)} p-p`,
      colour: ink.input,
    })),
  });
}

/** @param {Frame} first */
export function outputsPanel(first) {
  return panel({
    id: "outputs",
    title: "Outputs",
    note: "separated blindly, as the samples arrive",
    tools: [removal(first)],
    ...lanes(first, "outputs", ({ stream, settings, separator, trend }, channel) => {
      if (settings.removed.length > 0) {
        return {
          name: stream.names[channel],
          detail: `less ${settings.removed.join(", ")}`,
          colour: ink.text,
        };
      }
      const { active, share } = separator.outputs[channel];
      const power = active ? `${Math.round(100 * share)}% of power` : "spare";
      const signal = Math.floor(channel / partsOf(first));
      const source = stream.truth[trend.outputOfSource.indexOf(signal)];
      return { name: `output ${channel}`, detail: source ?? power, colour: seriesInk(signal) };
    }),
  });
}
