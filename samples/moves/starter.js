// A move function for Collision Visualizer. Put your game's collision code in its place.
// It runs in Node.js, and may import or require your other files.

const MARGIN = 1e-6; // So that a rounding error is not taken for an overlap.

function overlaps(x, y, w, h, solid) {
  const across = Math.min(x + w, solid.x + solid.w) - Math.max(x, solid.x);
  const down = Math.min(y + h, solid.y + solid.h) - Math.max(y, solid.y);
  return across > MARGIN && down > MARGIN;
}

// box and each solid have x, y, w and h, and step has x and y, with y down.
// A solid also has one_way, such as "top", and corners if it is a slope.
// Return the body's new [x, y].
// To remember things between ticks, take a fourth argument, state. It is an object.
function move(box, step, solids) {
  let { x, y, w, h } = box;
  x += step.x;
  for (const solid of solids) {
    if (step.x !== 0 && overlaps(x, y, w, h, solid)) {
      x = step.x > 0 ? solid.x - w : solid.x + solid.w;
    }
  }
  y += step.y;
  for (const solid of solids) {
    if (step.y !== 0 && overlaps(x, y, w, h, solid)) {
      y = step.y > 0 ? solid.y - h : solid.y + solid.h;
    }
  }
  return [x, y];
}
