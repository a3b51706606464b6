// The long benchmark: 8 channels at 48 kHz, captured from PulseAudio in 64-frame blocks, with the page open.
// Usage: node soak.js [SECONDS]

import { readFileSync } from "node:fs";
import { setTimeout as pause } from "node:timers/promises";
import { Workspace, feedForever } from "./harness.js";
import { knownMixture } from "./signals.js";

const CHANNELS = 8;
const REPORTS = 10;
const seconds = Number(process.argv[2] ?? 600);

/** @param {number | undefined} pid */
const residentMiB = (pid) =>
  Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;

/** @param {number} value */
const rounded = (value) => Number(value.toFixed(2));

const workspace = new Workspace();
try {
  await workspace.soundServer({ studio: CHANNELS });
  feedForever(workspace.play("studio", CHANNELS).child, knownMixture(CHANNELS, 480_000).mixture);

  // RtAudio opens at most 6 channels on PulseAudio itself, so these go through its ALSA plug-in.
  const [device] = /alsa:\d+(?=.* default)/.exec(await workspace.gaussline("live", "--list-devices")) ?? [
    "alsa",
  ];
  const live = await workspace.live(["--device", device, "--input-channels", "8", "--block", "64"]);
  const { page, faults } = await workspace.browse(live.url);
  let drawn = 0;
  page.on("response", () => (drawn += 1));
  const rows = [];
  while (rows.length < REPORTS) {
    await pause((1000 * seconds) / REPORTS);
    const { load, stream } = await live.frame();
    rows.push({
      seconds: Math.round(load.frames / stream.rate),
      callbacks: load.callbacks,
      overruns: load.overruns,
      "device gaps": load.sourceGaps,
      "peak backlog %": rounded(100 * load.peakBacklog),
      "median us": rounded(load.medianUs),
      "99.9% us": rounded(load.p999Us),
      "max us": rounded(load.maxUs),
      MiB: rounded(residentMiB(live.child.pid)),
      pictures: drawn,
      state: await page.textContent("#state"),
    });
  }
  console.table(rows);
  live.child.kill("SIGINT");
  await live.ended;
  console.log(live.messages, ...faults);
} finally {
  await workspace.close();
}
