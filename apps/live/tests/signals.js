// Known mixtures, as interleaved samples.

/**
 * Independent noises, flat and peaky by turns, and a mixture in which every channel hears all of them.
 * @param {number} channels
 * @param {number} frames
 */
export function knownMixture(channels, frames) {
  let state = 1;
  const uniform = () => (state = (state * 48271) % 2147483647) / 1073741823.5 - 1;
  const sources = Float32Array.from({ length: channels * frames }, (_, k) => uniform() ** (k % 2 ? 5 : 1));
  const matrix = Array.from({ length: channels ** 2 }, (_, k) =>
    k % (channels + 1) === 0 ? 0.3 : (0.8 * uniform()) / channels,
  );
  const mixture = sources.map((_, k) => {
    const channel = k % channels;
    let sum = 0;
    for (let s = 0; s < channels; s += 1) sum += matrix[channel * channels + s] * sources[k - channel + s];
    return sum;
  });
  return { sources, mixture };
}

/**
 * Each source's signal-to-distortion ratio in its cleanest channel, in dB. Both have zero mean.
 * @param {Float32Array} sources
 * @param {Float32Array} outputs
 * @param {number} channels
 */
export function bestDb(sources, outputs, channels) {
  const indices = [...Array(channels).keys()];
  /** @type {(a: Float32Array, i: number, b: Float32Array, j: number) => number} */
  const dot = (a, i, b, j) => {
    let sum = 0;
    for (let k = 0; k < sources.length; k += channels) sum += a[k + i] * b[k + j];
    return sum;
  };
  return indices.map((s) => {
    const shares = indices.map(
      (o) => dot(sources, s, outputs, o) ** 2 / dot(sources, s, sources, s) / dot(outputs, o, outputs, o),
    );
    const best = Math.max(...shares);
    return 10 * Math.log10(best / (1 - best));
  });
}

/** @param {Float32Array} samples */
export const rms = (samples) => Math.sqrt(samples.reduce((sum, x) => sum + x * x, 0) / samples.length);
