import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Workspace, until } from "./harness.js";
import { bestDb, knownMixture, rms } from "./signals.js";

const CHANNELS = 4;
const RATE = 48_000;

/** @param {import("node:test").TestContext} t */
async function studio(t) {
  const workspace = new Workspace(t);
  return { workspace, server: await workspace.soundServer({ studio: CHANNELS, speakers: 1 }) };
}

test("a mixture played into a null sink is captured and separated", async (t) => {
  const { workspace } = await studio(t);
  assert.match(
    await workspace.gaussline("live", "--list-devices"),
    /pulse:\d +4 +0 +48000 +Monitor of studio/,
  );
  await assert.rejects(workspace.gaussline("live", "--device", "absent"), {
    code: 1,
    stderr: /no sound input called/,
  });

  const { sources, mixture } = knownMixture(CHANNELS, 4 * RATE);
  writeFileSync(join(workspace.folder, "mixture.f32"), mixture);
  const live = await workspace.live(["--device", "studio", "--record", "in.wav", "-o", "out.wav"]);
  const captured = async () => (await live.frame()).load.frames;
  await until(async () => (await captured()) > RATE / 2);
  await workspace.play("studio", CHANNELS, "mixture.f32").ended;
  await until(async () =>
    (await live.frame()).scope.inputs[0].edges.slice(-40).every((edge, _, all) => edge === all[0]),
  );
  live.child.kill("SIGINT");
  await live.ended;

  // A busy machine can make the player pause, which the sink fills with silence.
  const [recorded, outputs] = [await workspace.samples("in.wav"), await workspace.samples("out.wav")];
  /** @type {(sample: number, index: number) => boolean} */
  const sounding = (_, index) => recorded[index - (index % CHANNELS)] !== 0;
  assert.ok(Buffer.from(recorded.filter(sounding).buffer).equals(Buffer.from(mixture.buffer)));
  const half = sources.length / 2;
  const before = bestDb(sources.subarray(half), mixture.subarray(half), CHANNELS);
  const after = bestDb(sources.subarray(half), outputs.filter(sounding).subarray(half), CHANNELS);
  t.diagnostic(`${before.map(Math.round)} dB before, and ${after.map(Math.round)} dB after`);
  assert.ok(Math.max(...before) < 15 && Math.min(...after) > 30);

  await workspace.gaussline("separate", "in.wav", "-o", "replay.wav");
  assert.ok(
    readFileSync(join(workspace.folder, "replay.wav")).equals(
      readFileSync(join(workspace.folder, "out.wav")),
    ),
  );
});

test("a device that vanishes is reported, and the recording is kept", async (t) => {
  const { workspace, server } = await studio(t);
  const live = await workspace.live(["--device", "default", "--channels", "1,3", "--record", "in.wav"]);
  await until(async () => (await live.frame()).load.frames > RATE);
  server.child.kill("SIGKILL");
  assert.equal(await live.ended, 1);
  assert.match(live.messages, /the sound device '.*studio' has gone away/);
  const { channels, frames } = JSON.parse(await workspace.gaussline("info", "in.wav", "--json"));
  assert.ok(channels === 2 && frames > RATE);
});

test("an output of unit variance is played at the input's level", async (t) => {
  const { workspace, server } = await studio(t);
  const quiet = knownMixture(CHANNELS, 10 * RATE).mixture.map((sample) => sample / 10);
  const args =
    "--input - --input-channels 4 --rate 48000 --model homomorphic --play 0 --play-device speakers";
  const live = await workspace.live(args.split(" "), quiet);
  await until(async () => (await live.frame()).load.frames > RATE);
  const path = join(workspace.folder, "heard.f32");
  writeFileSync(path, "");
  workspace.start(
    "parec",
    "-d",
    "speakers.monitor",
    "--format=float32le",
    "--channels=1",
    "--latency-msec=50",
    path,
  );
  const heard = await until(() => {
    const bytes = new Uint8Array(readFileSync(path));
    const sound = new Float32Array(bytes.buffer, 0, bytes.length >> 2).filter((sample) => sample !== 0);
    return sound.length > RATE ? sound : null;
  });
  assert.ok(Math.abs(20 * Math.log10(rms(heard) / rms(quiet))) < 3);

  server.child.kill("SIGKILL");
  await until(async () => (await live.frame()).settings.play === "off");
  await until(() => /gone away, so nothing is played/.test(live.messages));
});
