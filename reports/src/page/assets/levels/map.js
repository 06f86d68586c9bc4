// A level under its heat map: a strip with the whole of it, and a close-up that scrolls.

const CLOSE_UP_HEIGHT = 200;
const TALLEST_CLOSE_UP = 420;
const STRIP_HEIGHTS = [44, 64];
const HEAT = ["#f9cd1a66", "#f96a10", "#e5061c"];

/** `heat` and `hotspots` may be empty, and `furthest` null. */
function levelMap(picture, heat, hotspots, furthest) {
  const pins = hotspots.map((spot, index) => ({
    ...spot,
    mark: `${index + 1}`,
    text: `${index + 1}  ${spot.cause}`,
    detail: `${spot.cause} ${spot.share}`,
    colour: INK,
  }));
  if (furthest) {
    const [x, y] = furthest;
    pins.unshift({ x, y, mark: "!", text: "furthest", detail: "furthest point", colour: ACCENT });
  }
  const scene = { picture, heat, pins };
  const closeUp = closeUpOf(scene);
  const strip = stripOf(scene, closeUp);
  const buttons = pins.map((pin) =>
    html(
      "button",
      { class: "spot", click: () => closeUp.centre(pin.x, pin.y) },
      html("b", { style: `background: ${pin.colour}` }, pin.mark),
      pin.detail,
      html("span", {}, `at x ${pin.x}, y ${pin.y}`),
    ),
  );
  const scale = heat.length > 0 && colourScale("less", HEAT, "more");
  const map = html(
    "div",
    { class: "map" },
    strip.element,
    closeUp.element,
    html("div", { class: "spots" }, buttons, scale),
    legend(picture, picture.cells),
  );
  let opening = pins[0] ?? { x: 0, y: picture.height };
  onWidth(map, (width) => {
    strip.draw(width);
    if (opening) closeUp.centre(opening.x, opening.y);
    opening = null;
    closeUp.draw();
  });
  return map;
}

/** The middle of a cell, at `across` and `down` units a cell. A fall stays inside the picture. */
function middle({ x, y }, picture, [across, down]) {
  return [(x + 0.5) * across, (Math.min(y, picture.height - 1) + 0.5) * down];
}

/** Heat is scaled to the level's hottest cell, whose glow has twice the `radius`. */
function paintHeat(context, { picture, heat }, scale, radius) {
  const hottest = heat.at(-1)?.share || 1;
  for (const cell of heat) {
    const strength = Math.sqrt(cell.share / hottest);
    paintGlow(context, ...middle(cell, picture, scale), radius * (1 + strength), strength);
  }
}

/** The first pin lies on top. */
function paintPins(context, { picture, pins }, scale, label, stalk) {
  for (const pin of [...pins].reverse()) {
    const look = { text: label(pin), colour: pin.colour };
    paintPin(context, look, middle(pin, picture, scale), stalk, picture.width * scale[0]);
  }
}

/** Its canvas is only as large as what shows, however long the level. */
function closeUpOf(scene) {
  const { picture } = scene;
  const cell = cellSize(picture, CLOSE_UP_HEIGHT);
  const [width, height] = [picture.width * cell, picture.height * cell];
  const canvas = html("canvas", { role: "img", "aria-label": "The level", mousemove: describe });
  const extent = html("div", { style: `width: ${width}px; height: ${height}px` }, canvas);
  const style = `max-height: ${TALLEST_CLOSE_UP}px`;
  const element = html("div", { class: "close-up", style, tabindex: 0, scroll: draw }, extent);

  function view() {
    return {
      cell,
      left: element.scrollLeft,
      top: element.scrollTop,
      width: Math.min(width, element.clientWidth),
      height: Math.min(height, element.clientHeight),
    };
  }

  function draw() {
    const shown = view();
    const context = freshContext(canvas, shown.width, shown.height);
    paintScenery(context, picture, shown);
    paintHeat(context, scene, [1, 1], 1);
    paintCells(context, picture, shown, isStart);
    context.scale(1 / cell, 1 / cell);
    paintPins(context, scene, [cell, cell], (pin) => pin.text, 2 * cell);
  }

  function describe(event) {
    const x = Math.floor((event.offsetX + element.scrollLeft) / cell);
    const y = Math.floor((event.offsetY + element.scrollTop) / cell);
    const look = picture.looks[picture.cells[y * picture.width + x]];
    const hot = scene.heat.find((spot) => spot.x === x && spot.y === y);
    const heat = hot ? `\n${(100 * hot.share).toFixed(1)}%: ${hot.causes.join(", ")}` : "";
    canvas.title = `x ${x}, y ${y}: ${look?.name ?? ""}${heat}`;
  }

  function centre(x, y) {
    element.scrollTo(x * cell - element.clientWidth / 2, y * cell - element.clientHeight / 2);
  }

  return { element, width, height, view, draw, centre };
}

/** Shown only if the close-up cannot hold the level. Pointing at it moves the close-up. */
function stripOf(scene, closeUp) {
  const { picture } = scene;
  const canvas = html("canvas", { role: "img", "aria-label": "The whole level" });
  const frame = html("div", { class: "frame" });
  const element = html(
    "div",
    { class: "strip", pointerdown: aim, pointermove: aim },
    canvas,
    frame,
  );
  closeUp.element.addEventListener("scroll", moveFrame);

  function aim(event) {
    if (event.buttons !== 1) return;
    const box = canvas.getBoundingClientRect();
    const x = ((event.clientX - box.left) / box.width) * picture.width;
    const y = ((event.clientY - box.top) / box.height) * picture.height;
    closeUp.centre(x, y);
  }

  function moveFrame() {
    const { left, top, width, height } = closeUp.view();
    frame.style.left = `${(100 * left) / closeUp.width}%`;
    frame.style.width = `${(100 * width) / closeUp.width}%`;
    frame.style.top = `${(100 * top) / closeUp.height}%`;
    frame.style.height = `${(100 * height) / closeUp.height}%`;
  }

  function draw(width) {
    element.hidden = closeUp.width <= width && closeUp.height <= TALLEST_CLOSE_UP;
    if (element.hidden) return;
    const height = clamp(Math.round((width / picture.width) * picture.height), ...STRIP_HEIGHTS);
    const context = freshContext(canvas, width, height);
    context.imageSmoothingEnabled = width < picture.width;
    context.drawImage(thumbnail(picture), 0, 0, width, height);
    const scale = [width / picture.width, height / picture.height];
    paintHeat(context, scene, scale, 5);
    paintPins(context, scene, scale, (pin) => pin.mark, 10);
    moveFrame();
  }

  return { element, draw };
}

/** One pixel a cell. */
function thumbnail({ width, height, cells, looks }) {
  const canvas = html("canvas", { width, height });
  const context = canvas.getContext("2d");
  context.fillStyle = SKY;
  context.fillRect(0, 0, width, height);
  cells.forEach((index, at) => {
    if (!SHAPES[looks[index]?.shape]) return;
    context.fillStyle = looks[index].colour;
    context.fillRect(at % width, Math.floor(at / width), 1, 1);
  });
  return canvas;
}
