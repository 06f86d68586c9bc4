// Painting on a canvas. A `view` is { left, top, width, height, cell }, all in CSS pixels.

const SKY = "#f1f6fc";
const INK = "#1f2530";
const ACCENT = "#2b5cc4";
/** The side of a picture in a legend. */
const SWATCH = 13;

/** Each paints in units of a cell, around the middle of the bottom edge. */
const SHAPES = {
  block(context) {
    context.fillRect(-0.5, -1, 1, 1);
    context.fillStyle = "#ffffff30";
    context.fillRect(-0.5, -1, 1, 0.07);
    context.fillRect(-0.5, -1, 0.07, 1);
  },
  outline(context) {
    context.lineWidth = 0.1;
    context.strokeRect(-0.42, -0.92, 0.84, 0.84);
  },
  ledge(context) {
    context.fillRect(-0.5, -1, 1, 0.3);
  },
  dot(context, height) {
    context.beginPath();
    context.arc(0, -height / 2, 0.26, 0, 2 * Math.PI);
    context.fill();
  },
  flag(context, height) {
    context.fillRect(-0.35, -height, 0.12, height);
    polygon(context, [-0.3, -height], [0.5, 0.3 - height], [-0.3, 0.6 - height]);
  },
  creature(context, height) {
    context.beginPath();
    context.roundRect(-0.42, -height, 0.84, height, [0.42, 0.42, 0.1, 0.1]);
    context.fill();
    eyes(context, 0.3 - height, 0);
  },
  spike(context, height) {
    polygon(context, [-0.5, 0], [0, -height], [0.5, 0]);
  },
  ladder(context) {
    for (const x of [-0.38, 0.24]) context.fillRect(x, -1, 0.14, 1);
    for (const y of [-1, -0.67, -0.33]) context.fillRect(-0.3, y, 0.6, 0.12);
  },
  thorns(context) {
    for (const x of [-1 / 3, 0, 1 / 3]) polygon(context, [x - 1 / 6, 0], [x, -0.7], [x + 1 / 6, 0]);
  },
  slab(context) {
    context.fillRect(-0.5, -0.5, 1, 0.5);
  },
  rise(context) {
    polygon(context, [-0.5, 0], [0.5, -1], [0.5, 0]);
  },
  descent(context) {
    polygon(context, [-0.5, 0], [-0.5, -1], [0.5, 0]);
  },
  key(context) {
    context.lineWidth = 0.15;
    context.beginPath();
    context.arc(-0.22, -0.5, 0.18, 0, 2 * Math.PI);
    context.lineTo(0.4, -0.5);
    context.lineTo(0.4, -0.28);
    context.stroke();
  },
};

function polygon(context, ...corners) {
  context.beginPath();
  corners.forEach(([x, y]) => context.lineTo(x, y));
  context.fill();
}

function eyes(context, y, glance) {
  context.fillStyle = "#fff";
  context.fillRect(glance - 0.19, y, 0.13, 0.18);
  context.fillRect(glance + 0.06, y, 0.13, 0.18);
}

function paintLook(context, look, x, y) {
  const paint = SHAPES[look?.shape];
  if (!paint) return;
  context.save();
  context.translate(x, y);
  context.fillStyle = context.strokeStyle = look.colour;
  paint(context, look.height);
  context.restore();
}

/** Whether a look in a cell only marks where an actor starts. */
function isStart(look) {
  return look?.shape === "creature" || look?.shape === "spike";
}

/** Pixels a cell, so that a picture is about `height` pixels high but stays legible. */
function cellSize(picture, height) {
  return clamp(Math.floor(height / picture.height), 10, 32);
}

/** Paints all that stands still, and leaves the context in units of a cell. */
function paintScenery(context, picture, view) {
  context.translate(-view.left, -view.top);
  context.scale(view.cell, view.cell);
  context.fillStyle = SKY;
  context.fillRect(0, 0, picture.width, picture.height);
  paintCells(context, picture, view, (look) => !isStart(look));
}

function paintCells(context, picture, view, wanted) {
  const { cell } = view;
  const left = Math.max(0, Math.floor(view.left / cell));
  const right = Math.min(picture.width, (view.left + view.width) / cell);
  // Tall looks reach up from the rows below.
  const bottom = Math.min(picture.height, (view.top + view.height) / cell + 2);
  for (let y = Math.max(0, Math.floor(view.top / cell)); y < bottom; y++) {
    for (let x = left; x < right; x++) {
      const look = picture.looks[picture.cells[y * picture.width + x]];
      if (wanted(look)) paintLook(context, look, x + 0.5, y + 1);
    }
  }
}

/** A glow whose `strength`, from 0 to 1, takes it from faint yellow to deep red. */
function paintGlow(context, x, y, radius, strength) {
  const colour = (alpha) => `hsl(${48 - 54 * strength} 95% ${54 - 8 * strength}% / ${alpha})`;
  const alpha = 0.4 + 0.5 * strength;
  const glow = context.createRadialGradient(x, y, 0, x, y, radius);
  glow.addColorStop(0, colour(alpha));
  glow.addColorStop(0.35, colour(0.75 * alpha));
  glow.addColorStop(1, colour(0));
  context.fillStyle = glow;
  context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
}

/** A label on a stalk that points at `x`, `y`, and stays left of `edge`; all in pixels. */
function paintPin(context, { text, colour }, [x, y], stalk, edge) {
  context.font = "600 11px system-ui, sans-serif";
  const width = Math.max(17, context.measureText(text).width + 11);
  // It hangs below only where it would hide what it points at.
  const top = y < 21 ? y + 6 : Math.max(0, y - stalk - 17);
  const left = clamp(x - width / 2, 0, edge - width);
  context.fillStyle = colour;
  context.fillRect(x - 0.75, Math.min(top, y), 1.5, Math.abs(top - y));
  context.beginPath();
  context.roundRect(left, top, width, 17, 8.5);
  context.fill();
  context.fillStyle = "#fff";
  context.textAlign = "center";
  context.fillText(text, left + width / 2, top + 12.5);
}

/** The looks with these indices, each beside its name. Those that look alike share a place. */
function legend(picture, indices) {
  const looks = [...new Set(indices)].sort((one, other) => one - other);
  const shown = looks.map((index) => picture.looks[index]).filter((look) => SHAPES[look?.shape]);
  const face = ({ shape, colour }) => `${shape} ${colour}`;
  const items = [...new Set(shown.map(face))].map((one) => {
    const alike = shown.filter((look) => face(look) === one);
    const names = alike.slice(0, 3).map(({ name }) => name);
    const more = alike.length > names.length ? ` and ${alike.length - names.length} more` : "";
    return legendItem(names.join(", ") + more, (context) => {
      context.scale(SWATCH, SWATCH);
      paintLook(context, { ...alike[0], height: 1 }, 0.5, 1);
    });
  });
  return html("ul", { class: "legend" }, items);
}

function legendItem(name, paint) {
  const swatch = html("canvas");
  paint(freshContext(swatch, SWATCH, SWATCH));
  return html("li", {}, swatch, name);
}

/** A strip of evenly spaced colours between the words for its ends. */
function colourScale(low, colours, high) {
  const style = `background: linear-gradient(to right, ${colours.join(", ")})`;
  return html("span", { class: "scale" }, low, html("i", { style }), high);
}
