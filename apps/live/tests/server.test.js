import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { connect } from "node:net";
import { test } from "node:test";
import { Workspace, until } from "./harness.js";

test("the server", async (t) => {
  const workspace = new Workspace(t);
  const live = await workspace.live();
  const port = Number(new URL(live.url).port);

  await t.test("listens on loopback alone", () => {
    const hex = port.toString(16).toUpperCase().padStart(4, "0");
    const listeners = readFileSync("/proc/net/tcp", "utf8").match(new RegExp(`\\w+(?=:${hex} \\S+ 0A)`, "g"));
    assert.deepEqual(listeners, ["0100007F"]);
  });

  await t.test("refuses other origins and host names", async () => {
    /** @type {(method: string, path: string, headers: Record<string, string>) => Promise<number>} */
    const status = async (method, path, headers) => {
      const [response] = await once(request(live.url + path, { method, headers }).end(), "response");
      return response.resume().statusCode;
    };
    /** @type {Record<string, string>[]} */
    const foreign = [
      { Host: `example.test:${port}` },
      { Host: `localhost.example.test:${port}` },
      { Origin: "http://example.test" },
      { Origin: `http://127.0.0.1:${port + 1}` },
      { Origin: "null" },
      { "Sec-Fetch-Site": "cross-site" },
    ];
    for (const headers of foreign) {
      assert.equal(await status("GET", "", headers), 403);
      assert.equal(await status("GET", "frame", headers), 403);
      assert.equal(await status("POST", "control?name=freeze&value=1", headers), 403);
    }
    assert.equal((await live.frame()).settings.frozen, false);
    assert.equal(
      await status("GET", "", { Host: `localhost:${port}`, Origin: `http://localhost:${port}` }),
      200,
    );
    assert.equal(await status("GET", "missing.js", {}), 404);
  });

  await t.test("refuses bad controls, and changes nothing", async () => {
    const before = (await live.frame()).settings;
    const bad = {
      model: "cubic",
      window: "64",
      remove: "0,4",
      play: "output:9",
      "first-shown": "1",
      bend: "101",
      other: "",
    };
    for (const [name, value] of Object.entries(bad))
      assert.equal((await live.control(name, value)).status, 400, name);
    assert.deepEqual((await live.frame()).settings, before);
  });

  await t.test("does not share its port", async () => {
    const second = workspace.gaussline("live", "--no-browser", "--port", String(port));
    await assert.rejects(second, { code: 1, stderr: /cannot listen on port/ });
  });

  await t.test("keeps the stream whole while browsers hang or leave", async () => {
    const start = (await live.frame()).load.frames;
    const sockets = Array.from({ length: 12 }, (_, k) => {
      const socket = connect(port, "127.0.0.1").on("error", () => {});
      const unfinished = k % 3 === 0;
      socket.pause().write(`GET /frame HTTP/1.1\r\nHost: localhost\r\n${unfinished ? "" : "\r\n"}`, () => {
        if (k % 3 === 1) socket.resetAndDestroy();
      });
      return socket;
    });
    await until(async () => (await live.frame()).load.frames > start + 96_000);
    for (const socket of sockets) socket.destroy();
    assert.equal((await live.frame()).load.lostFrames, 0);
  });
});
