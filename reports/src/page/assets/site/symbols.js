// Symbols, names and the scale bar of a site's map, all in CSS pixels.

const disc = (radius) => (context) => context.arc(0, 0, radius, 0, 2 * Math.PI);
const outline = (corners) => (context) => corners.forEach(([x, y]) => context.lineTo(x, y));

/** The path of each role, around its place. A label has none. */
const SYMBOLS = {
  intruder: disc(5.5),
  guard: disc(5.5),
  camera: (context) => context.rect(-4.5, -4.5, 9, 9),
  sensor: (context) => context.rect(-5.5, -3, 11, 6),
  entry: outline([
    [0, -6],
    [6, 5],
    [-6, 5],
  ]),
  exit: outline([
    [0, 6],
    [6, -5],
    [-6, -5],
  ]),
  target: outline(
    Array.from({ length: 10 }, (_, tip) => {
      const [radius, angle] = [tip % 2 ? 3.6 : 8, (tip * Math.PI) / 5];
      return [radius * Math.sin(angle), -radius * Math.cos(angle)];
    }),
  ),
  mark: outline([
    [0, -6.5],
    [6.5, 0],
    [0, 6.5],
    [-6.5, 0],
  ]),
};

function paintSymbol(context, role, colour, [x, y]) {
  if (!SYMBOLS[role]) return;
  context.save();
  context.translate(x, y);
  context.beginPath();
  SYMBOLS[role](context);
  context.closePath();
  stroke(context, "#fff", 3);
  context.fillStyle = colour;
  context.fill();
  context.restore();
}

function stroke(context, colour, width) {
  context.lineJoin = context.lineCap = "round";
  context.strokeStyle = colour;
  context.lineWidth = width;
  context.stroke();
}

/**
 * Writes each `{ text, colour, at, beside }` on a plate, at the first of its places that is clear of
 * earlier names and of the symbols at `spots`.
 */
function paintNames(context, names, spots, view) {
  const height = 14;
  const taken = spots.map(([x, y]) => ({ left: x - 6, top: y - 6, width: 12, height: 12 }));
  for (const { text, colour, at, beside } of names) {
    context.font = `${beside ? "600 11px" : "10px"} system-ui, sans-serif`;
    const width = context.measureText(text).width + 4;
    const [x, y] = at;
    const [middle, level] = [x - width / 2, y - height / 2];
    const sides = [
      [x + 8, level],
      [x - 8 - width, level],
    ];
    const places = [...(beside ? sides : [[middle, level]]), [middle, y + 8], [middle, y - 22]];
    const overlaps = ([left, top], box) =>
      left < box.left + box.width &&
      box.left < left + width &&
      top < box.top + box.height &&
      box.top < top + height;
    const place = places.find(
      (own) =>
        (!beside || (own[0] >= 0 && own[0] + width < view.width)) &&
        !taken.some((box) => overlaps(own, box)),
    );
    if (!place) continue;
    const [left, top] = place;
    taken.push({ left, top, width, height });
    context.beginPath();
    context.roundRect(left, top, width, height, 3);
    context.fillStyle = "#ffffffd8";
    context.fill();
    context.fillStyle = colour;
    context.fillText(text, left + 2, top + 11);
  }
}

function haloText(context, text, colour, x, y) {
  context.lineJoin = "round";
  context.lineWidth = 3;
  context.strokeStyle = "#ffffffe0";
  context.strokeText(text, x, y);
  context.fillStyle = colour;
  context.fillText(text, x, y);
}

function paintScaleBar(context, view, metresPerCell) {
  const metresPerPixel = metresPerCell / view.cell;
  const metres = ticks(0, 300 * metresPerPixel)[1];
  const [left, right, bottom] = [12, 12 + metres / metresPerPixel, view.height - 12];
  context.beginPath();
  context.moveTo(left, bottom - 5);
  context.lineTo(left, bottom);
  context.lineTo(right, bottom);
  context.lineTo(right, bottom - 5);
  stroke(context, "#fff", 4);
  stroke(context, INK, 1.5);
  context.font = "600 11px system-ui, sans-serif";
  haloText(context, amount(metres, "m"), INK, left + 5, bottom - 5);
}
