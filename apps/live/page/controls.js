// Controls. Each sends a name and a value, and shows what the server then reports, so that all tabs agree.

import { el, find, setText } from "./dom.js";

/** @import {Frame, Widget} from "./frame.js" */

let queue = Promise.resolve();
let pending = 0;

/**
 * One at a time, so that the last one made is the last one applied.
 * @param {string} name
 * @param {string | number} value
 */
export function send(name, value = "") {
  pending += 1;
  queue = queue.then(async () => {
    const body = new URLSearchParams({ name, value: String(value) });
    const problem = await fetch("control", { method: "POST", body }).then(
      (response) => response.text(),
      String,
    );
    setText(find("#problem"), `Could not set ${name}: ${problem}`);
    find("#problem").hidden = problem === "";
    pending -= 1;
  });
}

/** Resolves once the server has every control made so far. */
export const sent = () => queue;

/** Whether a frame that arrives now may be older than a control. */
export const sending = () => pending > 0;

/**
 * @param {string} label
 * @param {string} name
 * @param {[string | number, string][]} choices Each one's value and text.
 * @param {(frame: Frame) => string | number} current
 * @returns {Widget}
 */
export function choice(label, name, choices, current) {
  const options = choices.map(([value, text]) => el("option", { value: String(value) }, text));
  const select = el("select", { name, onchange: () => send(name, select.value) }, ...options);
  return {
    element: el("label", {}, label, select),
    draw(frame) {
      const value = String(current(frame));
      if (!sending() && select.value !== value) select.value = value;
    },
  };
}

/**
 * @param {string} label
 * @param {string} name
 * @param {{min: number, max: number, unit: string}} range
 * @param {(frame: Frame) => number} current
 * @returns {Widget}
 */
export function slider(label, name, { min, max, unit }, current) {
  const input = el("input", { type: "range", name, min: String(min), max: String(max) });
  input.oninput = () => send(name, input.value);
  const output = el("output");
  return {
    element: el("label", {}, label, input, output),
    draw(frame) {
      if (!sending()) input.value = String(current(frame));
      setText(output, `${input.value} ${unit}`);
    },
  };
}

/**
 * @param {string} label
 * @param {string} name
 * @param {Partial<HTMLButtonElement>} properties
 * @returns {Widget}
 */
export function action(label, name, properties) {
  return { element: el("button", { ...properties, onclick: () => send(name) }, label), draw() {} };
}

/**
 * @param {string} label
 * @param {string} name
 * @param {(frame: Frame) => boolean} current
 * @returns {Widget}
 */
export function toggle(label, name, current) {
  const button = el("button", { onclick: () => send(name, button.ariaPressed === "true" ? 0 : 1) }, label);
  return { element: button, draw: (frame) => void (button.ariaPressed = String(current(frame))) };
}

/**
 * Windows of 2^least to 2^most frames, and the one in force.
 * @param {number} least
 * @param {number} most
 * @param {number} current
 * @returns {[number, string][]}
 */
export function windowChoices(least, most, current) {
  const sizes = new Set([current]);
  for (let power = least; power <= most; power += 1) sizes.add(2 ** power);
  return [...sizes].sort((a, b) => a - b).map((size) => [size, size.toLocaleString("en")]);
}

/**
 * @param {Frame} frame
 * @returns {[number, string][]}
 */
export const channelChoices = (frame) => [...frame.stream.names.entries()];
