import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Workspace, until } from "./harness.js";
import { knownMixture } from "./signals.js";

/** @import {Page} from "playwright-core" */

/**
 * @param {Page} page
 * @param {string} selector
 */
const pictures = (page, selector) =>
  page.$$eval(selector, (canvases) =>
    canvases.map((canvas) => /** @type {HTMLCanvasElement} */ (canvas).toDataURL()),
  );

/**
 * The worst of the sources' scores as the page shows them; NaN while there are none.
 * @param {Page} page
 */
async function worstScore(page) {
  const scores = (await page.innerText("#trend .legend")).match(/-?\d+(?= dB)/g);
  return scores?.length === 4 ? Math.min(...scores.map(Number)) : NaN;
}

test("the built-in scene", async (t) => {
  const workspace = new Workspace(t);
  const live = await workspace.live();
  const { page, faults } = await workspace.browse(live.url);
  /** @param {string} name */
  const press = (name) => page.getByRole("button", { name }).click();
  const separated = () => until(async () => (await worstScore(page)) > 30);

  await t.test("moves every plot", async () => {
    const moving = "section:not(#curves) canvas";
    const before = await pictures(page, moving);
    assert.ok(before.length >= 22);
    await until(async () => (await pictures(page, moving)).every((picture, k) => picture !== before[k]));
  });

  await t.test("loses its score when stirred, and recovers by itself", async () => {
    await separated();
    await press("Stir the mixture");
    await until(async () => {
      const { points } = (await live.frame()).trend;
      const since = points.slice(points.findIndex((point) => point.event === "stir"));
      const drop = since.findIndex((point) => Math.max(...point.db) < 25);
      return drop >= 0 && since.slice(drop).some((point) => Math.min(...point.db) > 30);
    });
    await separated();
  });

  await t.test("is surprised by the stir, and blames a sensor that glitches", async () => {
    /** @param {string} event */
    const peakAfter = async (event) => {
      const { trend, surprise } = await live.frame();
      const start = trend.points.find((point) => point.event === event)?.t ?? Infinity;
      return Math.max(
        ...surprise.points.filter(({ t }) => t >= start && t < start + 1).map(({ nats = 0 }) => nats),
      );
    };
    assert.ok((await peakAfter("stir")) > 5);
    await until(async () => (await live.frame()).surprise.points.slice(-4).every(({ nats = 0 }) => nats < 4));
    await press("Glitch a sensor");
    await until(async () => (await peakAfter("glitch")) > 5);
    await page.locator("#surprise").getByText("mic0 was most to blame").waitFor();
  });

  await t.test("stays mixed when stirred while frozen, until it is reset", async () => {
    await press("Freeze");
    await page.waitForSelector("#state[data-state=Frozen]");
    await press("Stir the mixture");
    await until(async () => (await worstScore(page)) < 10);
    const dropped = (await live.frame()).trend.now;
    await until(async () => (await live.frame()).trend.now > dropped + 2);
    assert.ok((await worstScore(page)) < 10);
    await press("Reset");
    await separated();
  });

  await t.test("removes a component, and changes model and window", async () => {
    await press("Remove output 2");
    await page.locator("#outputs").getByText("less 2").first().waitFor();
    await page.selectOption("[name=window]", "16384");
    await page.selectOption("[name=model]", "homomorphic");
    await page.waitForSelector("#outputs button:disabled");
    const { model, window, removed } = (await live.frame()).settings;
    assert.deepEqual({ model, window, removed }, { model: "homomorphic", window: 16384, removed: [] });
  });

  await t.test("fails on bent sensors, until it learns their curves", async () => {
    const straight = await pictures(page, "#curves canvas");
    await page.selectOption("[name=model]", "linear");
    await page.fill("[name=bend]", "100");
    const bentAt = (await live.frame()).trend.now;
    await until(async () => (await live.frame()).trend.now > bentAt + 2);
    assert.ok((await worstScore(page)) < 5);
    assert.ok((await pictures(page, "#curves canvas")).every((picture, k) => picture !== straight[k]));
    await press("Learn the curves");
    await until(async () => {
      const errors = (await page.innerText("#curves")).match(/(?<=off by )[\d.]+/g) ?? [];
      return errors.filter((percent) => Number(percent) < 8).length === 4 && (await worstScore(page)) > 12;
    });
  });

  await t.test("starts again when the bend changes", async () => {
    await press("Freeze");
    await page.waitForSelector("#state[data-state=Frozen]");
    await page.fill("[name=bend]", "0");
    await until(async () => {
      const { curves, settings } = await live.frame();
      return (
        curves.bend === 0 && !settings.frozen && curves.sensors.every(({ error }) => Number(error) < 0.1)
      );
    });
  });

  await t.test("predicts what it measures, at any drive", async () => {
    const ratios = async () =>
      ((await page.innerText("#spectrum")).match(/-?[\d.]+(?= dB (predicted|measured))/g) ?? []).map(Number);
    await page.selectOption("[name=device]", "tanh");
    await page.fill("[name=drive]", "-20");
    await until(async () => (await ratios()).filter((db) => db > 20).length === 2);
    await page.fill("[name=drive]", "20");
    const [predicted, measured] = await until(async () => {
      const both = await ratios();
      return both[0] < 10 ? both : null;
    });
    assert.ok(Math.abs(predicted - measured) < 0.5);
  });

  await t.test("fits a phone", async () => {
    await page.setViewportSize({ width: 360, height: 700 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });

  await t.test("says when the stream has stopped", async () => {
    live.child.kill("SIGINT");
    await page.waitForSelector("#state[data-state=Stopped]");
    assert.equal(await live.ended, "SIGINT");
    assert.deepEqual(faults, []);
  });
});

/**
 * The share of a cloud's plot that it touches, on a coarse grid.
 * @param {import("../page/frame.js").Cloud} cloud
 */
const coverage = ({ i, q }) =>
  new Set(i.map((x, k) => [x, q[k]].map((step) => Math.floor(Number(step) / 25)).join())).size / 1600;

test("the radio scene, and a recording of it", async (t) => {
  const workspace = new Workspace(t);
  const radio = await workspace.live(["--radio", "--record", "antennas.wav"]);
  const { page, faults } = await workspace.browse(radio.url, { width: 360, height: 700 });
  /** @param {typeof radio} live */
  const gathersIntoPoints = (live) =>
    until(async () => {
      const { inputs, outputs } = (await live.frame()).constellations;
      return (
        inputs.every((cloud) => coverage(cloud) > 0.1) && outputs.every((cloud) => coverage(cloud) < 0.05)
      );
    });

  await until(async () => (await worstScore(page)) > 30);
  await gathersIntoPoints(radio);
  const captions = await page.locator("#transmitters figcaption div").allTextContents();
  assert.deepEqual(captions.sort(), ["16-qam", "8-psk", "bpsk", "qpsk"]);
  assert.equal(new Set(await pictures(page, "#antennas canvas, #transmitters canvas")).size, 8);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await page.getByRole("button", { name: "Remove output 2 and 3" }).click();
  await page.locator("#outputs").getByText("less 2, 3").first().waitFor();
  assert.equal((await radio.control("bend", "50")).status, 400);
  assert.deepEqual(faults, []);

  radio.child.kill("SIGINT");
  await radio.ended;
  const format = ["--input-channels", "8", "--rate", "48000", "--complex"];
  await gathersIntoPoints(
    await workspace.live(["--input", "-", ...format], await workspace.samples("antennas.wav")),
  );
});

test("a dependence that has not been measured has no figure", async (t) => {
  const workspace = new Workspace(t);
  const silence = new Float32Array(2 * 48_000);
  const live = await workspace.live(["--input", "-", "--input-channels", "2", "--rate", "48000"], silence);
  const { page, faults } = await workspace.browse(live.url);
  await until(async () => (await live.frame()).trend.points.length > 1);
  const { separator, trend } = await live.frame();
  assert.equal(separator.dependence, null);
  assert.ok(trend.points.every((point) => point.dependence === null));
  await page.locator("#trend .legend").getByText("dependence", { exact: true }).waitFor();
  assert.deepEqual(faults, []);
});

test("a table's channel names stay text, and all its channels can be reached", async (t) => {
  const workspace = new Workspace(t);
  const names = ["<img src=x>", "<b>bold</b>", ..."cdefghij"];
  const { mixture } = knownMixture(names.length, 30_000);
  const rows = Array.from({ length: 30_000 }, (_, k) =>
    mixture.subarray(k * names.length, (k + 1) * names.length),
  );
  writeFileSync(join(workspace.folder, "in.csv"), [names, ...rows].map((row) => row.join()).join("\n"));
  const live = await workspace.live(["--input", "in.csv", "--rate", "100"]);
  const { page, faults } = await workspace.browse(live.url);

  assert.deepEqual(await page.locator("#inputs .lane b").allTextContents(), names.slice(0, 8));
  assert.equal(await page.locator("main img, #controls img").count(), 0);
  assert.equal(await page.getByRole("button", { name: "Stir" }).count(), 0);
  await page.selectOption("[name=first-shown]", "2");
  await page.locator("#marginals").getByText("j", { exact: true }).waitFor();
  assert.deepEqual(faults, []);
});
