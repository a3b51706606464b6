// Building elements. Strings only ever become text nodes, so a channel's name is never read as markup.

/** @import {Frame, Widget} from "./frame.js" */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function el(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (element);
}

/** @param {string} selector */
export const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/**
 * Unchanged text is left alone, so that it can be selected and is not announced again.
 * @param {HTMLElement} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * @param {HTMLElement} element
 * @param {string} colour
 */
export function inked(element, colour) {
  element.style.setProperty("--ink", colour);
  return element;
}

/** @param {[string, string][]} entries Each one's text and colour. */
export function legend(entries) {
  const items = entries.map(([text, colour]) => inked(el("span", {}, text), colour));
  return { element: el("div", { className: "legend" }, ...items), items };
}

/**
 * @param {{id: string, title: string, note: string, tools?: Widget[], body: HTMLElement[],
 *   draw: (frame: Frame) => void}} parts
 * @returns {Widget}
 */
export function panel({ id, title, note, tools = [], body, draw }) {
  const toolbar = el("div", { className: "tools" }, ...tools.map((tool) => tool.element));
  const heading = el("div", { className: "heading" }, el("h2", {}, title), el("p", {}, note), toolbar);
  return {
    element: el("section", { id }, heading, ...body),
    draw(frame) {
      for (const tool of tools) tool.draw(frame);
      draw(frame);
    },
  };
}

/** @param {number} count */
export const upTo = (count) => Array.from({ length: count }, (_, index) => index);

/**
 * Three digits, in any units.
 * @param {number} value
 */
export function brief(value) {
  const size = Math.abs(value);
  return size !== 0 && (size < 1e-3 || size >= 1e6)
    ? value.toExponential(1)
    : String(Number(value.toPrecision(3)));
}

/** @param {number} hz */
export const frequency = (hz) => (hz >= 1000 ? `${brief(hz / 1000)} kHz` : `${brief(hz)} Hz`);
