// What GET /frame gives. A "step" runs from 0 to STEPS across its plot, and is null for a missing sample.

export const STEPS = 1000;

/**
 * The channels that make one signal: I and Q, or just one.
 * @param {Frame} frame
 */
export const partsOf = (frame) => (frame.stream.complex ? 2 : 1);

/** @typedef {(number | null)[]} Steps */
/** @typedef {(number | null)[]} Levels In dB, at equal steps from 0 to half the rate. */
/** @typedef {{range: number, edges: Steps}} Lane The low and the high edge of each column in turn. */
/** @typedef {{x: number[], y: number[]}} Curve In steps: the linear mixture, and what a sensor reads. */
/** @typedef {{i: Steps, q: Steps}} Cloud */
/**
 * @template Point
 * @typedef {{now: number, seconds: number, points: (Point & {t: number})[]}} History
 */
/**
 * A complex stream has `constellations`, and a real one `scatter` and `curves`.
 * @typedef {object} Frame
 * @property {{label: string, rate: number, block: number, names: string[], complex: boolean,
 *   truth: string[], controls: string[]}} stream
 * @property {{model: string, models: string[], window: number, frozen: boolean, removed: number[],
 *   play: string}} settings
 * @property {{locked: boolean, separated: boolean, dependence: number | null,
 *   outputs: {active: boolean, share: number}[]}} separator
 * @property {number} firstShown
 * @property {number} shown
 * @property {{columns: number, seconds: number, inputs: Lane[], outputs: Lane[]}} scope
 * @property {{window: number, sigmas: number, normalTop: number, channels: {low: number, high: number,
 *   kernel: number, bars: Steps, curve: Steps, gaussianized: Steps}[]}} marginals
 * @property {{pair: number[], sigmas: number, x: number[], y: number[], matrices: number[][]}} scatter
 * @property {{bend: number, sensors: {truth?: Curve, learned?: Curve, error?: number}[]}} curves
 * @property {{inputs: Cloud[], outputs: Cloud[]}} constellations
 * @property {History<{dependence: number | null, db: number[], event?: string}> &
 *   {outputOfSource: number[]}} trend
 * @property {History<{nats?: number, channel?: number}>} surprise
 * @property {{device: string, devices: string[], drive: number, channel: number, result: null | {
 *   input: Levels, predicted: Levels, measured: Levels, distortion: Levels,
 *   predictedSdr: number | null, measuredSdr: number | null, error: number | null}}} spectrum
 * @property {History<{worker: number, gap: boolean}> & {frames: number, overruns: number, sourceGaps: number,
 *   lostFrames: number, underruns: number, peakBacklog: number, callbacks: number, medianUs: number,
 *   p999Us: number, maxUs: number}} load
 */

/** @typedef {{element: HTMLElement, draw: (frame: Frame) => void}} Widget A panel or a control. */
