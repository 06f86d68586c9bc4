// Building elements. Children that are strings become text nodes, so no user's text is parsed.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat()) {
    if (child) element.append(child);
  }
  return element;
}

/** An attribute whose value is a function is a listener. Children that are null are left out. */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function caption({ label, meaning }) {
  return html("figcaption", {}, html("h3", {}, label), " ", html("span", {}, meaning));
}

function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

function maximum(numbers) {
  return numbers.reduce((most, number) => Math.max(most, number), -Infinity);
}

/** Clears a canvas at a size in CSS pixels, sharp on any screen, and gives its context. */
function freshContext(canvas, width, height) {
  const ratio = window.devicePixelRatio;
  canvas.width = Math.round(width * ratio);
  canvas.height = Math.round(height * ratio);
  canvas.style.width = `${width}px`;
  canvas.style.height = `${height}px`;
  const context = canvas.getContext("2d");
  context.scale(ratio, ratio);
  return context;
}

/** Calls `draw` once the element has a width, and whenever that changes, until it is removed. */
function onWidth(element, draw) {
  let drawn = 0;
  const observer = new ResizeObserver(() => {
    if (!element.isConnected) {
      observer.disconnect();
    } else if (element.clientWidth !== drawn) {
      drawn = element.clientWidth;
      // Drawing resizes things, which is not allowed while the browser reports sizes.
      requestAnimationFrame(() => element.isConnected && draw(element.clientWidth));
    }
  });
  observer.observe(element);
}
