// Loads the user's own files as the host has rewritten them, and packages as Node.js would.
"use strict";

const Module = require("node:module");
const path = require("node:path");
const url = require("node:url");
const vm = require("node:vm");

const isOwn = (file) => /\.[cm]?js$/i.test(file) && !file.split(path.sep).includes("node_modules");

/** `sourceOf` asks the host for a file. Returns a function that loads one, and gives its exports. */
module.exports = function loader(sourceOf) {
  const modules = new Map();

  function compiled(file, compile) {
    const { text, plain, ending = "" } = sourceOf(file);
    try {
      return compile(text + ending);
    } catch {
      return compile(plain + ending);
    }
  }

  const asUsual = Module._extensions[".js"];
  Module._extensions[".js"] = (module, file) => {
    if (!isOwn(file)) return asUsual(module, file);
    const names = ["exports", "require", "module", "__filename", "__dirname"];
    const run = compiled(file, (text) => vm.compileFunction(text, names, { filename: file }));
    run.call(module.exports, module.exports, Module.createRequire(file), module, file, path.dirname(file));
  };

  // We link modules ourselves, since a browser game's `.js` files have no package.json to say
  // that they are modules, and a bundler's imports leave their endings out.
  async function moduleAt(specifier, from) {
    const require = Module.createRequire(from);
    const file = /^[.#/]/.test(specifier) || path.isAbsolute(specifier) ? require.resolve(specifier) : "";
    if (!modules.has(file || specifier)) modules.set(file || specifier, made(specifier, file, from));
    return modules.get(file || specifier);
  }

  async function made(specifier, file, from) {
    if (isOwn(file) && (/\.mjs$/i.test(file) || sourceOf(file).is_module)) {
      const initializeImportMeta = (meta) => (meta.url = url.pathToFileURL(file).href);
      const importModuleDynamically = (name) => evaluated(name, file);
      const options = { identifier: file, initializeImportMeta, importModuleDynamically };
      return compiled(file, (text) => new vm.SourceTextModule(text, options));
    }
    const beside = new Module(from);
    beside._compile("module.exports = (name) => import(name)", `${from}.cjs`);
    const required = file && Module.createRequire(from)(file);
    const exports = file ? { ...required, default: required } : await beside.exports(specifier);
    return new vm.SyntheticModule(Object.keys(exports), function () {
      for (const [name, value] of Object.entries(exports)) this.setExport(name, value);
    });
  }

  async function evaluated(specifier, from) {
    const module = await moduleAt(specifier, from);
    if (module.status === "unlinked") await module.link((name, by) => moduleAt(name, by.identifier));
    await module.evaluate();
    return module;
  }

  return async (file) => (await evaluated(file, file)).namespace;
};
