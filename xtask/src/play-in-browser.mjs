// Plays the macroquad example in headless Chromium, first with its files and then without.
// Takes the browser, a folder with the whole site, and an empty one for the browser's profile.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const [program, site, profile] = process.argv.slice(2);

const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
const server = createServer(async (request, response) => {
  const path = new URL(request.url, "http://localhost").pathname;
  const body = await readFile(join(site, path)).catch(() => null);
  response.writeHead(body ? 200 : 404, {
    "content-type": types[extname(path)] ?? "text/plain",
    "cache-control": "no-store",
  });
  response.end(body);
});
await once(server.listen(0, "127.0.0.1"), "listening");

const flags = [
  "--headless",
  "--remote-debugging-pipe",
  `--user-data-dir=${profile}`,
  "--enable-unsafe-swiftshader", // WebGL without a graphics card
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--no-first-run",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];
const browser = spawn(program, flags, { stdio: ["ignore", "ignore", "pipe", "pipe", "pipe"] });
const closed = once(browser, "close");

// The DevTools protocol: JSON messages, each ended by a zero byte.
const [replies, log] = [new Map(), []];
let [lastId, unread, stderr, sessionId] = [0, "", ""];
browser.stderr.on("data", (text) => (stderr += text));
browser.stdio[4].setEncoding("utf8").on("data", (text) => {
  const messages = (unread + text).split("\0");
  unread = messages.pop();
  for (const { id, method, params, ...reply } of messages.map((it) => JSON.parse(it))) {
    if (id) replies.set(id, reply);
    if (method === "Runtime.consoleAPICalled") log.push(`${params.type}: ${params.args[0].value}`);
    if (method === "Runtime.exceptionThrown") {
      log.push(`exception: ${params.exceptionDetails.exception?.description}`);
    }
  }
});

async function until(what, find) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(20)) {
    assert.equal(browser.exitCode ?? browser.signalCode, null, `the browser ended:\n${stderr}`);
    const found = await find();
    if (found) return found;
  }
  assert.fail(`waited in vain for ${what}. The console has:\n${log.join("\n")}`);
}

async function call(method, params = {}) {
  const id = ++lastId;
  browser.stdio[3].write(JSON.stringify({ id, method, params, sessionId }) + "\0");
  const { result, error } = await until(method, () => replies.get(id));
  assert.ifError(error?.message);
  return result;
}

// Runs in the page, straight after the game has drawn a frame.
async function hasPixel(isWanted) {
  await new Promise(requestAnimationFrame);
  const canvas = document.querySelector("canvas");
  const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  copy.drawImage(canvas, 0, 0);
  const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
  return data.some((_, at) => at % 4 === 0 && isWanted(data[at], data[at + 1], data[at + 2]));
}

async function openAndSee(name, isWanted) {
  log.length = 0;
  await call("Page.navigate", { url: `http://127.0.0.1:${server.address().port}/index.html` });
  const look = { expression: `(${hasPixel})(${isWanted})`, awaitPromise: true };
  await until(`the ${name}`, async () => (await call("Runtime.evaluate", look)).result.value);
  const { data } = await call("Page.captureScreenshot");
  await writeFile(join(site, `${name}.png`), data, "base64");
}

const logged = (pattern) => until(pattern, () => log.map((it) => it.match(pattern)).find(Boolean));

try {
  const { targetId } = await call("Target.createTarget", { url: "about:blank" });
  ({ sessionId } = await call("Target.attachToTarget", { targetId, flatten: true }));
  await call("Runtime.enable");

  // Only the wiring makes anything blue, or ends the game.
  await openAndSee("ripple", (red, _, blue) => blue > red + 50);
  await call("Input.dispatchKeyEvent", { type: "keyDown", code: "Escape", key: "Escape" });
  const [ending, bounces, score] = await logged(/(\d+) bounces scored (\d+)/);
  assert.equal(Number(score), bounces * 10);
  console.log(`In the browser, ${ending}.`);

  await rm(join(site, "assets"), { recursive: true });
  await openAndSee("error", (red, green) => red > 150 && green < 60);
  const [error] = await logged(/^error: .*ball\.signals\.ron.*/);
  console.log(`Without its files it shows: ${error}\nScreenshots are in ${site}`);
} finally {
  browser.kill();
  await closed;
  server.close();
}
