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

/** Writes each `{ text, colour, at, beside }`, unless an earlier one is in its way. */
function paintNames(context, names, view) {
  const taken = [];
  for (const { text, colour, at, beside } of names) {
    context.font = `${beside ? "600 11px" : "10px"} system-ui, sans-serif`;
    const width = context.measureText(text).width;
    const [x, y] = at;
    const sides = beside ? [x + 10, x - 10 - width] : [x - width / 2];
    const isFree = (left) =>
      (!beside || left + width < view.width) &&
      !taken.some((box) => Math.abs(box.y - y) < 13 && left < box.right && box.left < left + width);
    const left = sides.find(isFree);
    if (left === undefined) continue;
    taken.push({ left: left - 4, right: left + width + 4, y });
    haloText(context, text, colour, left, y + 4);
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
