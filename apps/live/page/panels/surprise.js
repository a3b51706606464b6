import { action } from "../controls.js";
import { brief, el, inked, legend, panel, setText, upTo } from "../dom.js";
import { Plot, ink, seriesInk } from "../plot.js";

/** @import {Frame} from "../frame.js" */

/** In nats. An ordinary stream averages 1, and only above NOTABLE is a channel blamed. */
const [LEAST, NOTABLE, MOST] = [0.3, 4, 100];

/** @param {Frame} first */
export function surprisePanel(first) {
  const plot = new Plot("The inputs' surprise over time, coloured by the one most to blame", "chart");
  const key = legend(upTo(first.shown).map(() => ["", ink.text]));
  const verdict = el("p", { className: "legend" });
  const glitch = action("Glitch a sensor", "glitch", { title: "Make the next sensor crackle for a moment" });
  return panel({
    id: "surprise",
    title: "Surprise",
    note: "how unlikely the inputs are, given their recent past",
    tools: first.stream.controls.includes("glitch") ? [glitch] : [],
    body: [verdict, plot.canvas, key.element],
    draw({ surprise, trend, stream, firstShown }) {
      const { points, now } = surprise;
      plot.beginHistory(
        surprise,
        [Math.log(LEAST), Math.log(MOST)],
        [1, 10, MOST].map((nats) => [Math.log(nats), nats === 1 ? "usual" : `${nats}×`]),
      );
      plot.markEvents(
        trend.points.filter(({ event = "" }) => stream.controls.includes(event)),
        true,
      );
      points.forEach(({ t, nats, channel = 0 }, k) => {
        if (nats === undefined) return;
        const colour = nats > NOTABLE ? seriesInk(channel) : `${ink.input}80`;
        plot.rectangle([points[k - 1]?.t ?? t, t], [Math.log(LEAST), Math.log(nats)], colour);
      });
      key.items.forEach((item, index) =>
        setText(inked(item, seriesInk(firstShown + index)), stream.names[firstShown + index]),
      );
      setText(verdict, verdictOn(points, now, stream.names));
    },
  });
}

/**
 * Tells of the peak of the latest run of notable points.
 * @param {Frame["surprise"]["points"]} points
 * @param {number} now
 * @param {string[]} names
 */
function verdictOn(points, now, names) {
  let peak = { t: 0, nats: 0, channel: 0 };
  for (const { t, nats = 0, channel = 0 } of [...points].reverse()) {
    if (nats > Math.max(NOTABLE, peak.nats)) peak = { t, nats, channel };
    if (nats <= NOTABLE && peak.nats > 0) break;
  }
  return peak.nats > 0
    ? `${brief(peak.nats)} times the usual, ${Math.round(now - peak.t)} s ago: ${names[peak.channel]} was most to blame.`
    : "Nothing unusual.";
}
