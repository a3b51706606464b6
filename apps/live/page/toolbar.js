import { action, choice, toggle, windowChoices } from "./controls.js";
import { upTo } from "./dom.js";

/** @import {Frame, Widget} from "./frame.js" */

/**
 * @param {Frame} first
 * @returns {Widget[]}
 */
export function toolbar({ stream: { names, controls: feedControls }, settings, shown }) {
  /** @type {[string, string][]} */
  const sounds = [["off", "off"]];
  names.forEach((_, index) => sounds.push([`output:${index}`, `output ${index}`]));
  names.forEach((name, index) => sounds.push([`input:${index}`, name]));
  const controls = [
    choice(
      "Model",
      "model",
      settings.models.map((model) => [model, model]),
      (frame) => frame.settings.model,
    ),
    choice("Window", "window", windowChoices(11, 17, settings.window), (frame) => frame.settings.window),
    choice("Listen", "play", sounds, (frame) => frame.settings.play),
    toggle("Freeze", "freeze", (frame) => frame.settings.frozen),
    action("Reset", "reset", { title: "Forget all that has been learned" }),
  ];
  if (names.length > shown) {
    const firsts = upTo(Math.ceil(names.length / shown)).map((bank) =>
      Math.min(bank * shown, names.length - shown),
    );
    /** @type {[number, string][]} */
    const banks = firsts.map((first) => [first, `${first} to ${first + shown - 1}`]);
    controls.unshift(choice("Channels", "first-shown", banks, (frame) => frame.firstShown));
  }
  if (feedControls.includes("stir")) {
    controls.push(
      action("Stir the mixture", "stir", { className: "primary", title: "Change the mixing matrix" }),
    );
  }
  return controls;
}
