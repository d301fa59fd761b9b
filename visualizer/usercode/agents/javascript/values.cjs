// The user's values, as JSON can hold them.
"use strict";

const MOST_PARTS = 12;
const DEEPEST_STATE = 50;
const PLACE = ["x", "y", "w", "h", "width", "height"];

const isObject = (value) => typeof value === "object" && value !== null;

/** The first few parts of it, to be shown. */
function plain(value, depth) {
  if (Number.isFinite(value) || typeof value === "boolean" || value === null) return value;
  if (typeof value === "function") return "function";
  if (!isObject(value)) return String(value).slice(0, 48);
  if (depth === 0) return "...";
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    return Array.prototype.slice.call(value, 0, 5).map((part) => plain(part, depth - 1));
  }
  const fields = {};
  for (const key of [...PLACE.filter((key) => key in value), ...Object.keys(value).slice(0, MOST_PARTS)]) {
    try {
      fields[key] = plain(value[key], depth - 1);
    } catch {
      // A getter of theirs may throw anything.
    }
  }
  return fields;
}

/** All of it, so that `revived` gives the same again. It throws what it could not keep. */
function kept(value, depth = 0) {
  const each = (parts) => Array.from(parts, (part) => kept(part, depth + 1));
  if (depth > DEEPEST_STATE) throw "an object that holds itself";
  if (Object.is(value, -0)) return { "!": ["number", "-0"] };
  if (typeof value === "number" && !Number.isFinite(value)) return { "!": ["number", `${value}`] };
  if (value === undefined) return { "!": ["undefined"] };
  if (value === null || ["number", "string", "boolean"].includes(typeof value)) return value;
  if (Array.isArray(value)) return each(value);
  if (value instanceof Map || value instanceof Set) return { "!": [value.constructor.name, each(value)] };
  if (![Object.prototype, null].includes(Object.getPrototypeOf(value))) throw `a ${value.constructor.name}`;
  const pairs = each(Object.entries(value));
  return "!" in value ? { "!": ["pairs", pairs] } : Object.fromEntries(pairs);
}

const MAKERS = {
  number: Number,
  undefined: () => undefined,
  Map: (pairs) => new Map(pairs),
  Set: (parts) => new Set(parts),
  pairs: Object.fromEntries,
};

function revived(value) {
  if (Array.isArray(value)) return value.map(revived);
  if (!isObject(value)) return value;
  if ("!" in value) return MAKERS[value["!"][0]](revived(value["!"][1]));
  return Object.fromEntries(revived(Object.entries(value)));
}

module.exports = { isObject, plain, kept, revived };
