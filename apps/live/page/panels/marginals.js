import { choice, windowChoices } from "../controls.js";
import { brief, el, legend, panel, setText, upTo } from "../dom.js";
import { STEPS } from "../frame.js";
import { Plot, ink } from "../plot.js";

/** @import {Frame, Steps} from "../frame.js" */

/**
 * @param {Plot} plot
 * @param {[number, number]} range
 * @param {Steps} bars
 * @param {string} colour
 */
function drawHistogram(plot, [low, high], bars, colour) {
  plot.begin([low, high], [0, STEPS], { top: 1, bottom: 17 });
  plot.axes(
    [low, high].map((edge) => [edge, brief(edge)]),
    [[0, ""]],
  );
  const width = (high - low) / bars.length;
  bars.forEach((bar, k) =>
    plot.rectangle([low + k * width, low + (k + 0.85) * width], [0, bar ?? 0], colour),
  );
}

/** @param {Frame} first */
export function marginalsPanel(first) {
  const { sigmas, normalTop } = first.marginals;
  const normal = upTo(81).map((k) => {
    const z = sigmas * (k / 40 - 1);
    return (STEPS / normalTop / Math.sqrt(2 * Math.PI)) * Math.exp((-z * z) / 2);
  });
  const cells = upTo(first.shown).map(() => {
    const [name, kernel] = [el("b"), el("span")];
    const [before, after] = [new Plot("An input's histogram"), new Plot("Its histogram once Gaussianized")];
    const caption = el("figcaption", {}, name, kernel);
    const element = el("figure", { className: "marginal" }, caption, before.canvas, after.canvas);
    return { name, kernel, before, after, element };
  });
  const key = legend([
    ["input", ink.input],
    ["Parzen estimate", ink.warn],
    ["Gaussianized", ink.accent],
    ["N(0, 1)", ink.text],
  ]);
  const windows = windowChoices(8, 18, first.marginals.window);
  return panel({
    id: "marginals",
    title: "Gaussianization",
    note: "each input, before and after",
    tools: [choice("Parzen window", "parzen-window", windows, (frame) => frame.marginals.window)],
    body: [el("div", { className: "marginals" }, ...cells.map((cell) => cell.element)), key.element],
    draw(frame) {
      frame.marginals.channels.forEach((channel, index) => {
        const { name, kernel, before, after } = cells[index];
        setText(name, frame.stream.names[frame.firstShown + index]);
        setText(kernel, `kernel size ${brief(channel.kernel)}`);
        drawHistogram(before, [channel.low, channel.high], channel.bars, `${ink.input}a0`);
        before.curve(channel.curve, ink.warn);
        drawHistogram(after, [-sigmas, sigmas], channel.gaussianized, `${ink.accent}a0`);
        after.curve(normal, ink.text, { width: 1.2 });
      });
    },
  });
}
