// Runs a JavaScript function of the user's, as usercode/protocol.py describes.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const { fileURLToPath } = require("node:url");
const { Worker } = require("node:worker_threads");
const { isObject, plain, kept, revived } = require("./values.cjs");
const { badLineIn, exportsOf, isOwn } = require("./loading.cjs");

const MOST_EVENTS = 60000;
const MOST_LINES = 2000;
const LINES_BETWEEN_LOOKS = 2048;
const { stringify, parse } = JSON;
const { Buffer, Map } = globalThis; // A game may take these names for itself.
const clock = performance.now.bind(performance);
const finish = process.exit.bind(process);

// The pipes

/** So that nothing that the user's code starts can read or write it. Windows has no way. */
function takenOver(descriptor, mode) {
  if (process.platform === "win32") return descriptor;
  const copy = fs.openSync(`/dev/fd/${descriptor}`, mode);
  fs.closeSync(descriptor);
  fs.openSync(os.devNull, mode);
  return copy;
}

const [requests, replies] = [takenOver(0, "r"), takenOver(1, "w")];
const chunk = Buffer.alloc(1 << 16);

/** The host sends nothing more until it has had our replies, so a line ends a chunk. */
function receive() {
  for (const parts = []; ; ) {
    const size = fs.readSync(requests, chunk) || finish();
    parts.push(Buffer.from(chunk.subarray(0, size)));
    if (chunk[size - 1] === 10) return parse(Buffer.concat(parts));
  }
}

function send(reply) {
  const bytes = Buffer.from(`${stringify(reply)}\n`);
  for (let sent = 0; sent < bytes.length; ) sent += fs.writeSync(replies, bytes, sent);
}

// What the rewritten code calls

let [deadline, countdown, linesLeft] = [Infinity, 0, 0];
let events, ids;

function logged(value) {
  if (!isObject(value)) return plain(value, 0);
  if (!ids.has(value)) ids.set(value, ids.size);
  return [ids.get(value)];
}

function note(site, values) {
  cv.on = events.push([site, ...values]) < MOST_EVENTS;
}

function attempt(thunk) {
  try {
    return thunk();
  } catch {
    return []; // It may use a name that is not set yet, or the very thing that a test guards against.
  }
}

const cv = {
  on: false,
  log(site, ...values) {
    if (cv.on) note(site, values.map(logged));
    return values[0];
  },
  all: (site, value) => cv.log(site, value),
  stored(site, value, targets) {
    if (targets) cv.log(site, ...attempt(targets));
    return value;
  },
  line(site, variables) {
    if (--countdown < 0) {
      countdown = LINES_BETWEEN_LOOKS;
      if (clock() > deadline) finish(send({ failure: { kind: "hung", site } }));
    }
    if (!variables) return;
    cv.on = false; // Their getters may run as we look.
    note(site, linesLeft-- > 0 ? attempt(variables).map((value) => plain(value, 2)) : []);
  },
  test(site, outcome, skips) {
    if (skips) skips.forEach(attempt);
    return cv.log(site, Boolean(outcome));
  },
};

// Requests

class Exit extends Error {}
const sources = new Map();
let move, takesState;

function failureOf(error) {
  const places = String(error?.stack).matchAll(/^(?:\s+at (?:.*? \()?)?(.+?):(\d+)(?::\d+\)?)?$/gm);
  const pathOf = (name) => (name.startsWith("file:") ? fileURLToPath(name) : name);
  const place = [...places].find(([, file]) => isOwn(pathOf(file)));
  const at = place && { file: pathOf(place[1]), number: Number(place[2]) };
  const message = String(error?.message ?? (isObject(error) ? stringify(plain(error, 1)) : error)).split("\n")[0].slice(0, 500);
  const isForABrowser = /^(document|window|requestAnimationFrame) is not defined/.test(message);
  return {
    kind: error instanceof Exit ? "exited" : "raised",
    error: error instanceof Exit ? "process.exit" : String(error?.name ?? "an error"),
    message: message + (isForABrowser ? ". There is no browser here, so give the function a file of its own" : ""),
    at: at ?? (error instanceof SyntaxError ? badLineIn(sources) : undefined),
  };
}

async function load({ file, name, role }) {
  if (role !== "judged") process.stderr.write = () => true;
  const [first, ...rest] = name.split(".");
  file = fs.realpathSync(file);
  sources.delete(file); // It may be loaded again, with an edit.
  const exports = await exportsOf(file, (path) => {
    if (!sources.has(path)) {
      send({ imports: path });
      sources.set(path, receive());
    }
    // A plain script exports nothing, so we add a way to its own names.
    return sources.get(path) + (path === file ? "\n;__cv.top = (__name) => eval(__name)" : "");
  });
  const whole = exports.default;
  let holder = [exports, whole].find((each) => Object(each)[first] !== undefined);
  let found = holder ? holder[first] : attempt(() => cv.top(first));
  if (typeof found !== "function" && typeof whole === "function" && name === "move") found = whole;
  for (const part of rest) [holder, found] = [found, found?.[part]];
  if (typeof found !== "function") {
    const declared = [...sources.get(file).matchAll(/^function\s+([\w$]+)/gm)].map((m) => m[1]);
    return { failure: { kind: "missing", names: [...Object.keys({ ...exports, ...whole }), ...declared] } };
  }
  if (found.constructor.name === "AsyncFunction") return { failure: { kind: "async" } };
  // A fourth parameter with a default is the user's own, unless it is called `state`.
  takesState = found.length > 3 || /^[^)]*,\s*state\s*=/.test(found);
  move = found.bind(holder);
  return { takes_state: takesState };
}

const boxOf = ([x, y, w, h]) => ({ x, y, w, h, one_way: null, corners: null });

function moved(request) {
  const [x, y, w, h] = request.box;
  const given = [{ x, y, w, h }, { x: request.step[0], y: request.step[1] }, request.solids.map(boxOf)];
  for (const [index, one_way, corners] of request.shapes) {
    const points = corners && corners.map(([x, y]) => Object.assign([x, y], { x, y }));
    Object.assign(given[2][index], { one_way, corners: points });
  }
  if (takesState) given.push(request.state ? revived(parse(request.state)) : {});
  if (request.is_watched) {
    [events, ids, linesLeft, cv.on] = [[], new Map(), MOST_LINES, true];
    given.slice(0, 3).flat().forEach(logged);
  }
  const result = cv.log(null, move(...given));
  cv.on = false;
  const isNamed = isObject(result) && "x" in result;
  const value = plain(isNamed ? [result.x, result.y].concat(result.sides ? [result.sides] : []) : result, 2);
  try {
    return { value, state: takesState ? stringify(kept(given[3])) : "" };
  } catch (what) {
    return { failure: { kind: "state", message: String(what) } };
  }
}

async function serve() {
  Object.defineProperty(globalThis, "__cv", { value: cv });
  Object.defineProperty(process, "stdout", { value: process.stderr });
  // If the host is killed while the user's code is in a loop, nothing else would end us.
  const watch = `setInterval(() => process.ppid === ${process.ppid} || process.kill(0, "SIGKILL"), 200)`;
  if (process.platform !== "win32") new Worker(watch, { eval: true }).unref();
  process.exit = () => {
    throw new Exit();
  };
  for (;;) {
    for (const request of receive()) {
      [deadline, events] = [clock() + request.seconds * 1000, undefined];
      let reply;
      try {
        reply = request.do === "load" ? await load(request) : moved(request);
      } catch (error) {
        reply = { failure: failureOf(error) };
      }
      cv.on = false;
      send({ ...reply, events });
    }
  }
}

serve();
