// Starts the built command, a browser and a private sound server. Tests wait for conditions, never for a time.

import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { chromium } from "playwright-core";

/** @import {Frame} from "../page/frame.js" */

const COMMAND =
  process.env.GAUSSLINE ?? fileURLToPath(new URL("../../../build/release/bin/gaussline", import.meta.url));
const GIVE_UP_MS = 120_000;

/**
 * The positions that the capture will ask for, so that PulseAudio remixes nothing: its own up to 4 channels,
 * and ALSA's for 8.
 * @param {number} channels
 */
const channelMap = (channels) =>
  ({
    1: "mono",
    4: "front-left,front-center,front-right,rear-center",
    8: "front-left,front-right,rear-left,rear-right,front-center,lfe,side-left,side-right",
  })[channels];

/**
 * Polls until `probe` gives something truthy, and returns that.
 * @template T
 * @param {() => T | Promise<T>} probe
 */
export async function until(probe) {
  for (const start = Date.now(); Date.now() - start < GIVE_UP_MS; await pause(100)) {
    const result = await probe();
    if (result) return /** @type {NonNullable<T>} */ (result);
  }
  throw new Error(`gave up waiting for ${probe}`);
}

/**
 * Writes the samples to a program's standard input, over and over until it ends.
 * @param {import("node:child_process").ChildProcessWithoutNullStreams} child
 * @param {Float32Array} samples
 */
export function feedForever({ stdin }, samples) {
  const write = () => stdin.write(new Uint8Array(samples.buffer));
  stdin.on("drain", write).on("error", () => {});
  write();
}

/** An empty folder, and all that is started in it. It hears no sound server but its own. */
export class Workspace {
  folder = mkdtempSync(join(tmpdir(), "gaussline-live-"));
  #options = {
    cwd: this.folder,
    env: {
      ...process.env,
      HOME: this.folder,
      XDG_RUNTIME_DIR: this.folder,
      PULSE_SERVER: `unix:${this.folder}/socket`,
    },
  };
  /** @type {(() => unknown)[]} */
  #cleanups = [() => rmSync(this.folder, { recursive: true })];

  /** @param {import("node:test").TestContext} [test] Closes it when it ends. */
  constructor(test) {
    test?.after(() => this.close());
  }

  async close() {
    for (const cleanup of this.#cleanups.reverse()) await cleanup();
  }

  /**
   * @param {string} program
   * @param {string[]} args
   */
  start(program, ...args) {
    const child = spawn(program, args, this.#options);
    const started = {
      child,
      messages: "",
      ended: once(child, "close").then(([code, signal]) => code ?? signal),
    };
    child.stderr.on("data", (text) => (started.messages += text));
    this.#cleanups.push(() => child.kill("SIGKILL") && started.ended);
    return started;
  }

  /**
   * Gives its standard output, and throws if it fails.
   * @param {string} program
   * @param {string[]} args
   */
  async run(program, ...args) {
    return (await promisify(execFile)(program, args, this.#options)).stdout;
  }

  /** @param {string[]} args */
  gaussline(...args) {
    return this.run(COMMAND, ...args);
  }

  /**
   * @param {string[]} args
   * @param {Float32Array} [input] Looped on its standard input.
   */
  async live(args = [], input) {
    const started = this.start(COMMAND, "live", "--no-browser", ...args);
    if (input) feedForever(started.child, input);
    const url = await until(() => {
      const address = /http:\S+/.exec(started.messages)?.[0];
      if (!address && started.child.exitCode !== null) throw new Error(started.messages);
      return address;
    });
    return Object.assign(started, {
      url: String(url),
      frame: async () => /** @type {Frame} */ (await (await fetch(`${url}frame`)).json()),
      /** @param {string} name */
      control: (name, value = "") =>
        fetch(`${url}control`, { method: "POST", body: new URLSearchParams({ name, value }) }),
    });
  }

  /**
   * PulseAudio with a null sink for each entry. The first one's monitor is the default input.
   * @param {Record<string, number>} channelsOfSinks
   */
  async soundServer(channelsOfSinks) {
    const sinks = Object.entries(channelsOfSinks).map(
      ([name, channels]) =>
        `module-null-sink sink_name=${name} sink_properties=device.description=${name} ` +
        `format=float32le rate=48000 channels=${channels} channel_map=${channelMap(channels)} norewinds=1`,
    );
    const modules = [...sinks, `module-native-protocol-unix socket=${this.folder}/socket auth-anonymous=1`];
    const server = this.start(
      "pulseaudio",
      "-n",
      "--exit-idle-time=-1",
      ...modules.flatMap((module) => ["-L", module]),
    );
    await until(() => this.run("pactl", "info").catch(() => false));
    return server;
  }

  /**
   * Plays a file of raw samples into a sink.
   * @param {string} sink
   * @param {number} channels
   * @param {string[]} file Without one, standard input.
   */
  play(sink, channels, ...file) {
    return this.start(
      "pacat",
      "-d",
      sink,
      "--raw",
      "--format=float32le",
      "--rate=48000",
      `--channels=${channels}`,
      `--channel-map=${channelMap(channels)}`,
      ...file,
    );
  }

  /**
   * A recording's samples, interleaved.
   * @param {string} name
   */
  async samples(name) {
    await this.gaussline("convert", name, "-o", "samples.f32");
    return new Float32Array(new Uint8Array(readFileSync(join(this.folder, "samples.f32"))).buffer);
  }

  /** @param {string} url */
  async browse(url, viewport = { width: 1440, height: 1000 }) {
    const executablePath =
      process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
    const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
    this.#cleanups.push(() => browser.close());
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(GIVE_UP_MS);
    /** @type {string[]} */
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on(
      "request",
      (request) => request.url().startsWith(url) || faults.push(`asked for ${request.url()}`),
    );
    await page.goto(url);
    await page.waitForSelector("#inputs canvas");
    return { page, faults };
  }
}
