const scenery = { floor: [0, 20, 99, 5], ramp: [[50, 20], { x: 60, y: 10 }, [60, 20]] };
const trace = new TraceLogger(globalThis.process?.env.TRACE ?? "t.jsonl", { scenery });
const hero = { x: 2, y: 2, width: 3, height: 4 };
hero.self = hero;
const { proxy, revoke } = Proxy.revocable({}, {});
revoke();
const odd = {
  boxes: new Map([["coin", [9n, 2, 1, 1]]]),
  loop: hero,
  keys: new Set([Symbol("left")]),
  grid: new Map([[Object.create(null), () => 1]]),
  far: Infinity,
  broken: "\udc80",
  proxy,
  get hostile() { throw new Error(); },
  huge: new Uint8Array(2e6),
};
for (const _ of [1, 2]) {
  trace.nextTick();
  trace.wish("hero", new Float32Array([1.5, 2, 3, 4]), { x: 0.5, y: 0 }, odd);
  trace.log("move", { boxes: { hero }, note: 'a "b"\n\\é', on_ground: true });
}
for (const left of [NaN, Infinity]) {
  trace.nextTick();
  trace.wish("hero", [left, 2, 3, 4], [0, 0]);
}
trace.wish("nobody", null);
trace.log("level", { scenery: ["x".repeat(1e6)] });
trace.close();
trace.log("late");
trace.close();
console.log("The game went on.");
