// Hooks that have Node.js load the user's own files from the text that the host gives.
"use strict";

const fs = require("node:fs");
const Module = require("node:module");
const { fileURLToPath, pathToFileURL } = require("node:url");
const vm = require("node:vm");

const isLibrary = (file) => /[/\\]node_modules[/\\]/.test(file) || file.startsWith(__dirname);
const isOwn = (file) => file === entry || (/\.[cm]?js$/i.test(file) && !isLibrary(file));
const isImported = (context) => ![...(context.conditions ?? [])].includes("require");
let entry, textOf, loads = 0;

/** A browser game's files have no package.json to say so. */
function isModule(text) {
  try {
    vm.compileFunction(text);
  } catch {
    return /\b(import|export|await)\b/.test(text);
  }
}

/** Node.js says where a module's syntax is wrong only when that ends a process. */
function badLineIn(sources) {
  for (const [file, input] of [...sources].filter(([, text]) => isModule(text))) {
    const { stderr } = require("node:child_process").spawnSync(process.execPath, ["--check", "--input-type=module"], { input });
    const number = /^\[stdin\]:(\d+)/.exec(stderr)?.[1];
    if (number) return { file, number: Number(number) };
  }
}

/** A bundler's imports leave their endings out. */
function resolve(specifier, context, next) {
  const isFile = (name) => fs.statSync(new URL(name, context.parentURL), { throwIfNoEntry: false })?.isFile();
  const endings = specifier[0] === "." && isImported(context) ? ["", ".js", ".json", "/index.js"] : [];
  return next(endings.map((ending) => specifier + ending).find(isFile) ?? specifier, context);
}

function load(url, context, next) {
  const file = url.startsWith("file:") && isImported(context) ? fileURLToPath(url) : "";
  if (file.endsWith(".json")) return next(url, { ...context, importAttributes: { type: "json" } });
  if (!isOwn(file)) return next(url, context);
  const loaded = (source) =>
    context.format === "module" || isModule(source)
      ? { format: "module", source, shortCircuit: true }
      : next(url, { ...context, format: "commonjs" });
  const text = textOf(file);
  return text.then ? text.then(loaded) : loaded(text);
}

/** Before Node.js 22.15, hooks run in a thread of their own. */
function initialize(agent) {
  textOf = (file) => {
    const { port1, port2 } = new MessageChannel();
    agent.postMessage([file, port2], [port2]);
    return new Promise((give) => port1.once("message", give));
  };
}

async function exportsOf(file, sourceOf) {
  const compile = Module.prototype._compile, isFirst = !loads++;
  [entry, textOf] = [file, sourceOf];
  delete require.cache[file];
  if (isFirst) {
    Module.prototype._compile = function (text, name, ...rest) {
      return compile.call(this, isOwn(name) ? sourceOf(name) : text, name, ...rest);
    };
    Module.registerHooks?.({ resolve, load });
  }
  try {
    // Importing takes much longer to start.
    if (!isModule(sourceOf(file))) return { default: require(file) };
  } catch (error) {
    if (error?.code !== "ERR_REQUIRE_ESM") throw error;
  }
  if (isFirst && !Module.registerHooks) {
    const { port1, port2 } = new MessageChannel();
    port1.on("message", ([name, asker]) => asker.postMessage(sourceOf(name)));
    Module.register?.(pathToFileURL(__filename), { data: port2, transferList: [port2] });
  }
  const namespace = await import(pathToFileURL(file) + (isFirst ? "" : `?${loads}`));
  return require.cache[file] ? { default: require.cache[file].exports } : namespace;
}

module.exports = { badLineIn, exportsOf, isOwn, initialize, resolve, load };
