// A canvas that zooms and pans over a picture, by mouse, touch, keys or buttons.

/** Pixels around the whole picture. */
const MAP_MARGIN = 14;
/** Pixels a cell. */
const CLOSEST_ZOOM = 64;
/** A pointer that moves fewer pixels than this has clicked. */
const DRAG = 4;

/**
 * Keeps its zoom and centre in `choices.view`. It calls `onChange` when they or its size change,
 * and `onClick` with a place in cells.
 */
function viewport(picture, choices, onChange, onClick) {
  const whole = { zoom: 1, x: picture.width / 2, y: picture.height / 2 };
  let size = null;
  let press = null;
  choices.view ??= whole;

  const canvas = html("canvas", {
    role: "img",
    "aria-label": "The site. Arrow keys move it; plus and minus zoom.",
    tabindex: 0,
    pointerdown: grab,
    pointermove: drag,
    pointerup: release,
    pointercancel: () => (press = null),
    wheel,
    keydown,
  });
  const button = (text, label, click) =>
    html("button", { "aria-label": label, title: label, click }, text);
  const buttons = html(
    "div",
    { class: "zoom" },
    button("+", "Zoom in", () => zoom(2)),
    button("−", "Zoom out", () => zoom(0.5)),
    button("□", "Show the whole site", () => move(whole)),
  );
  const element = html("div", { class: "viewport" }, canvas, buttons);
  onWidth(element, (width) => {
    const natural = Math.round((width * picture.height) / picture.width);
    size = { width, height: clamp(natural, 320, Math.max(420, window.innerHeight - 190)) };
    onChange();
  });

  /** Pixels a cell, when the whole picture shows. */
  function fitted() {
    const fit = (pixels, cells) => Math.max(1, pixels - 2 * MAP_MARGIN) / cells;
    return Math.min(fit(size.width, picture.width), fit(size.height, picture.height));
  }

  /** Null until the canvas has a size. */
  function view() {
    if (!size) return null;
    const { zoom, x, y } = choices.view;
    const cell = fitted() * zoom;
    return { ...size, cell, left: x * cell - size.width / 2, top: y * cell - size.height / 2 };
  }

  function placeOf(event) {
    const { left, top, cell } = view();
    const box = canvas.getBoundingClientRect();
    return {
      x: (event.clientX - box.left + left) / cell,
      y: (event.clientY - box.top + top) / cell,
    };
  }

  function move({ zoom, x, y }) {
    choices.view = { zoom, x: clamp(x, 0, picture.width), y: clamp(y, 0, picture.height) };
    onChange();
  }

  /** The place `around` stays where it is. */
  function zoom(factor, around = choices.view) {
    const old = choices.view;
    const zoom = clamp(old.zoom * factor, 1, CLOSEST_ZOOM / fitted());
    const towards = (axis) => around[axis] + ((old[axis] - around[axis]) * old.zoom) / zoom;
    move(zoom === 1 ? whole : { zoom, x: towards("x"), y: towards("y") });
  }

  function pan(from, across, down) {
    const { cell } = view();
    move({ zoom: choices.view.zoom, x: from.x + across / cell, y: from.y + down / cell });
  }

  function grab(event) {
    if (event.button !== 0 || !size) return;
    press = { x: event.clientX, y: event.clientY, from: choices.view, dragged: false };
    canvas.setPointerCapture(event.pointerId);
  }

  function drag(event) {
    if (!press) return;
    const [across, down] = [press.x - event.clientX, press.y - event.clientY];
    press.dragged ||= Math.hypot(across, down) >= DRAG;
    if (press.dragged) pan(press.from, across, down);
  }

  function release(event) {
    if (press && !press.dragged) onClick(placeOf(event), event);
    press = null;
  }

  function wheel(event) {
    // With nothing more to show, the wheel scrolls the page.
    if (!size || (event.deltaY > 0 && choices.view.zoom === 1)) return;
    event.preventDefault();
    zoom(2 ** clamp(-event.deltaY / 300, -1, 1), placeOf(event));
  }

  function keydown(event) {
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
    const factor = { "+": 2, "=": 2, "-": 0.5 };
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (way[event.key]) pan(choices.view, ...way[event.key].map((sign) => 60 * sign));
    else if (factor[event.key]) zoom(factor[event.key]);
    else return;
    event.preventDefault();
  }

  function centre(place) {
    if (choices.view.zoom > 1) move({ ...choices.view, ...place });
  }

  return { element, canvas, view, centre };
}
