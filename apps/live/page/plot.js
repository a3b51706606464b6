// Drawing on a canvas in the units of the data.

import { el } from "./dom.js";

/** @param {string} name */
const themed = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

export const ink = {
  text: themed("text"),
  quiet: themed("quiet"),
  rule: themed("rule"),
  input: themed("input"),
  accent: themed("accent"),
  good: themed("good"),
  warn: themed("warn"),
  bad: themed("bad"),
};

const SERIES = ["#5cc8ff", "#ffc45c", "#5fdba0", "#ff8fb8", "#b79cff", "#ff9c6b", "#c6e06a", "#6fe3e1"];

/** @param {number} index */
export const seriesInk = (index) => SERIES[index % SERIES.length];

/** @typedef {[number, number]} Range */
/** @typedef {[number, string][]} Ticks */

export class Plot {
  /** @type {Range} */ #xs = [0, 1];
  /** @type {Range} */ #ys = [0, 1];
  box = { left: 0, top: 0, width: 0, height: 0 };

  /**
   * @param {string} description For those who cannot see it.
   * @param {string} className
   */
  constructor(description, className = "") {
    this.canvas = el("canvas", { className, role: "img", ariaLabel: description });
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
  }

  /**
   * Clears it and sets the axes. The margins are in pixels.
   * @param {Range} xs
   * @param {Range} ys
   */
  begin(xs, ys, { left = 0, right = 0, top = 0, bottom = 0 } = {}) {
    const { canvas, pen } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const pixels = {
      width: Math.round(width * devicePixelRatio),
      height: Math.round(height * devicePixelRatio),
    };
    if (canvas.width !== pixels.width || canvas.height !== pixels.height) Object.assign(canvas, pixels);
    pen.reset();
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    pen.textBaseline = "middle";
    pen.lineJoin = "round";
    [this.#xs, this.#ys] = [xs, ys];
    this.box = { left, top, width: width - left - right, height: height - top - bottom };
  }

  /** @param {number} value */
  x(value) {
    return this.box.left + this.box.width * within(value, this.#xs);
  }

  /** @param {number} value */
  y(value) {
    return this.box.top + this.box.height * (1 - within(value, this.#ys));
  }

  /**
   * @param {Ticks} xTicks
   * @param {Ticks} yTicks
   */
  axes(xTicks, yTicks) {
    const { left, top, width, height } = this.box;
    for (const [value, text] of yTicks) {
      this.pen.fillStyle = ink.rule;
      this.pen.fillRect(left, Math.round(this.y(value)), width, 1);
      this.text(text, left - 6, this.y(value), "right");
    }
    for (const [value, text] of xTicks) {
      const share = within(value, this.#xs);
      this.text(
        text,
        this.x(value),
        top + height + 10,
        share === 0 ? "left" : share === 1 ? "right" : "center",
      );
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  crosshair(x, y) {
    const { left, top, width, height } = this.box;
    this.pen.fillStyle = ink.rule;
    this.pen.fillRect(left, Math.round(this.y(y)), width, 1);
    this.pen.fillRect(Math.round(this.x(x)), top, 1, height);
  }

  /**
   * At a place in pixels.
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {CanvasTextAlign} align
   */
  text(text, x, y, align, colour = ink.quiet) {
    Object.assign(this.pen, { fillStyle: colour, textAlign: align });
    this.pen.fillText(text, x, y);
  }

  /**
   * A value that is not there breaks the line.
   * @param {[number, number | null | undefined][]} points
   * @param {string} colour
   */
  line(points, colour, { width = 1.5, dash = /** @type {number[]} */ ([]) } = {}) {
    const path = new Path2D();
    let joined = false;
    for (const [x, y] of points) {
      if (y != null) path[joined ? "lineTo" : "moveTo"](this.x(x), this.y(y));
      joined = y != null;
    }
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: width });
    this.pen.setLineDash(dash);
    this.pen.stroke(path);
    return path;
  }

  /**
   * It is outlined too, so it shows even where it has no height.
   * @param {[number, number][]} points
   * @param {string} colour
   */
  polygon(points, colour) {
    this.pen.fillStyle = colour;
    this.pen.fill(this.line(points, colour, { width: 1 }));
  }

  /**
   * Values at equal steps from the left edge to the right.
   * @param {(number | null)[]} values
   * @param {string} colour
   * @param {Parameters<Plot["line"]>[2]} [style]
   */
  curve(values, colour, style) {
    const [low, high] = this.#xs;
    this.line(
      values.map((value, k) => [low + ((high - low) * k) / (values.length - 1), value]),
      colour,
      style,
    );
  }

  /**
   * @param {Range} xs
   * @param {Range} ys
   * @param {string} colour
   */
  rectangle([x0, x1], [y0, y1], colour) {
    this.pen.fillStyle = colour;
    this.pen.fillRect(this.x(x0), this.y(y1), this.x(x1) - this.x(x0), this.y(y0) - this.y(y1));
  }

  /**
   * Starts a plot of the last seconds, with now at the right.
   * @param {{now: number, seconds: number}} history
   * @param {Range} ys
   * @param {Ticks} yTicks
   */
  beginHistory({ now, seconds }, ys, yTicks, labelled = true) {
    this.begin([now - seconds, now], ys, { left: 46, top: 7, bottom: labelled ? 18 : 7 });
    /** @type {Ticks} */
    const times = [4, 3, 2, 1].map((k) => [now - (seconds * k) / 4, `−${Math.round((seconds * k) / 4)} s`]);
    this.axes(labelled ? [...times, [now, "now"]] : [], yTicks);
  }

  /**
   * A line at each event. Names that would overlap are left out.
   * @param {{t: number, event?: string}[]} points
   * @param {boolean} named
   */
  markEvents(points, named) {
    let free = -Infinity;
    for (const { t, event } of points) {
      if (!event) continue;
      this.line(
        [
          [t, -Infinity],
          [t, Infinity],
        ],
        ink.quiet,
        { width: 1, dash: [3, 3] },
      );
      if (!named || this.x(t) - 8 - this.pen.measureText(event).width < free) continue;
      this.text(event, this.x(t) - 4, this.box.top + 8, "right", ink.text);
      free = this.x(t);
    }
  }
}

/**
 * From 0 to 1; what lies beyond the range is drawn at its edge.
 * @param {number} value
 * @param {Range} range
 */
function within(value, [low, high]) {
  return Math.min(1, Math.max(0, (value - low) / (high - low)));
}
