// Logs a game's collision code for Collision Visualizer. Copy this file into your game.
// A script tag, import "./trace_logger.js" and require all define the global TraceLogger.
//
//   const trace = new TraceLogger("trace.jsonl", { scenery: { floor: [0, 160, 320, 24] } });
//   trace.nextTick();                             // each frame
//   trace.wish("hero", box, [dx, dy]);            // before a body moves
//   trace.log("walls", { boxes: { hero: box } }); // after each phase
//
// A box is [left, top, width, height] in pixels, with y down, or anything that has x, y, and
// w and h or width and height. No value and no disk error throws.
// Node writes the file. A browser keeps the lines, and shows a button that downloads them.
(() => {
  "use strict";
  const PLACES = ["tick", "boxes", "vectors", "points", "camera_offset", "scenery"];
  // In characters. The reader takes a million in a line.
  const LONGEST_LINE = 990000, LONGEST_STATE = 20000, MOST_KEPT = 200e6;
  const DEEPEST = 8;

  function attempt(work, fallback) {
    try {
      return work();
    } catch {
      return fallback;
    }
  }

  const text = (value) => attempt(() => String(value), typeof value).replace(/\p{Cs}/gu, "?");
  const quoted = (value) => JSON.stringify(text(value));
  const namesIn = (object) => attempt(() => Object.keys(object), []);
  const copyOf = (object) => object instanceof Map
    ? Object.fromEntries([...object].map(([key, item]) => [text(key), item]))
    : Object.fromEntries(namesIn(object).map((key) => [key, attempt(() => object[key], "?")]));

  function numbersOf(it) {
    if (typeof it?.x !== "number") return it;
    const width = it.width ?? it.w;
    return width === undefined ? [it.x, it.y] : [it.x, it.y, width, it.height ?? it.h];
  }

  // Throws when `copy.room` is used up.
  function json(value, copy, holders) {
    if (--copy.room < 0) throw new RangeError();
    if (value === null || value === undefined) return "null";
    if (typeof value === "boolean" || Number.isFinite(value)) return String(value);
    if (typeof value === "bigint") return json(Number(value), copy, holders);
    if (typeof value !== "object") {
      const words = quoted(value);
      copy.room -= words.length;
      return words;
    }
    if (holders.length > DEEPEST || holders.includes(value)) return '"..."';
    const inside = [...holders, value], inner = (item) => json(item, copy, inside);
    try {
      const it = copy.isPlace ? numbersOf(value) : value;
      if (Array.isArray(it) || it instanceof Set || ArrayBuffer.isView(it)) {
        return `[${Array.from(it, inner)}]`;
      }
      return `{${Object.entries(copyOf(it)).map(([key, item]) => `${quoted(key)}:${inner(item)}`)}}`;
    } catch (error) {
      if (copy.room < 0) throw error;
      return quoted(value);
    }
  }

  class TraceLogger {
    // The heading may have title, background (an image), terrain (an image or a level),
    // scenery (by name or in a list: boxes, and polygons such as [[0, 9], [9, 0], [9, 9]]),
    // inset (pixels of overlap that are meant), velocities: "per second", ticks_per_second,
    // and lists of names: solid, one_way, bodies, ignore.
    constructor(path = "trace.jsonl", heading = {}) {
      Object.assign(this, { tick: 0, _path: path, _said: new Set(), _kept: [], _size: 0 });
      this._write({ version: 1, ...attempt(() => copyOf(heading)) });
      if (globalThis.process?.versions?.node) this._findFiles();
      else attempt(() => this._showButton());
    }

    nextTick() {
      this.tick += 1;
    }

    // facts: boxes: { name: box }, points: { name: [x, y] }, vectors: { name: [x, y, dx, dy] },
    // note: "...", alert: true, camera_offset: [x, y], dt: seconds, source: "player.js:42",
    // scenery: { ... } when the level changes, and any state of your own, such as onGround: true
    log(phase, facts) {
      this._write({ tick: this.tick, phase, ...attempt(() => copyOf(facts)) });
    }

    // Call before moving a body. Its wish is what tells a snag from a stop.
    wish(name, box, velocity, facts) {
      const line = { ...attempt(() => copyOf(facts)) };
      line.boxes = { [text(name)]: box, ...attempt(() => copyOf(line.boxes)) };
      attempt(() => {
        const [left, top, width, height] = numbersOf(box), [dx, dy] = numbersOf(velocity);
        const arrow = [left + width / 2, top + height / 2, dx, dy];
        line.vectors = { velocity: arrow, ...copyOf(line.vectors) };
      });
      this.log("input", line);
    }

    // In a browser, saves all that is logged so far.
    download() {
      attempt(() => {
        const link = document.createElement("a");
        link.href = URL.createObjectURL(new Blob(this._kept, { type: "application/x-ndjson" }));
        link.download = this._path;
        link.click();
        setTimeout(() => URL.revokeObjectURL(link.href), 60000);
      });
    }

    close() {
      if (this._file !== undefined) attempt(() => this._files.closeSync(this._file));
      Object.assign(this, { _isClosed: true, _file: undefined });
    }

    _write(line) {
      if (this._isClosed) return;
      const fields = [];
      let room = LONGEST_LINE;
      // The places go first, so that nothing can crowd them out.
      for (const key of new Set([...PLACES.filter((key) => key in line), ...Object.keys(line)])) {
        const isPlace = PLACES.includes(key), most = isPlace ? room : Math.min(room, LONGEST_STATE);
        const field = attempt(() => `${quoted(key)}:${json(line[key], { room: most, isPlace }, [])}`);
        if (field?.length <= most) {
          fields.push(field);
          room -= field.length + 1;
        } else {
          this._say(`${key} is left out: it is too long`);
          // Or the old scenery would pass for the new.
          if (key === "scenery") fields.push('"scenery":{"overlong list":true}');
        }
      }
      this._put(`{${fields}}\n`);
    }

    _put(lines) {
      try {
        // At once, so that the window can follow the file, and a crash loses at most a line.
        if (this._file !== undefined) return this._files.writeFileSync(this._file, lines);
        if ((this._size += lines.length) > MOST_KEPT) throw new Error("the trace is too long");
        this._kept.push(lines);
      } catch (error) {
        this._say(`nothing more is logged: ${error.message}`);
        this.close();
      }
    }

    // A plain require or import would stop a bundler from building the game for a browser.
    _findFiles() {
      const name = "node:fs";
      const files = process.getBuiltinModule?.(name) ?? attempt(() => module.require(name));
      if (files) return this._open(files);
      import(/* webpackIgnore: true */ /* @vite-ignore */ name).then(
        (found) => this._open(found),
        (error) => this._say(`nothing is logged: ${error.message}`),
      );
    }

    _open(files) {
      try {
        Object.assign(this, { _files: files, _file: files.openSync(this._path, "w") });
        this._put(this._kept.splice(0).join(""));
        if (this._isClosed) this.close();
      } catch (error) {
        this._say(`nothing is logged: ${error.message}`);
        this.close();
      }
    }

    _showButton() {
      const button = document.createElement("button");
      button.textContent = "Download the trace";
      button.style.cssText = "position:fixed;top:8px;right:8px;z-index:2147483647";
      button.onclick = () => this.download();
      button.onmousedown = (event) => event.preventDefault(); // The game keeps the keyboard.
      document.documentElement.append(button);
    }

    _say(words) {
      if (!this._said.has(words)) console.warn(`Trace logger: ${words}`);
      this._said.add(words);
    }
  }

  globalThis.TraceLogger = TraceLogger;
  if (typeof module === "object") module.exports = TraceLogger;
})();
