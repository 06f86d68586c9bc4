// The coordinates of the places that were clicked, ready to paste into the site file.

function pickerView({ picture }, { frame, decimals, fields }, picked) {
  if (picked.length === 0) {
    const hint = "Click the map for coordinates; shift-click to add the points of a route.";
    return [html("span", {}, hint)];
  }
  const list = (items) => `[${items.join(", ")}]`;
  const written = picked.map((point) =>
    list(apply(frame.site, point).map((number) => number.toFixed(decimals))),
  );
  const last = picked.at(-1);
  const degrees = frame.earth && apply(frame.earth, last).map((number) => number.toFixed(6));
  const cell = Math.floor(last.y) * picture.width + Math.floor(last.x);
  const look = picture.looks[picture.cells[cell]];
  const values = fields.flatMap((field) => {
    const value = fieldAt(field, last.x, last.y);
    if (Number.isNaN(value)) return [];
    return `${field.label}: ${value === Infinity ? NEVER_SEEN : amount(value, field.unit)}`;
  });
  return [
    copyable("Site file", written.length > 1 ? list(written) : written[0]),
    degrees && copyable("Latitude, longitude", degrees.reverse().join(", ")),
    html("span", {}, [look?.name, ...values].filter(Boolean).join(" · ")),
  ].filter(Boolean);
}

/** `text`, with a button for each place in it, such as `[12.5, 3.0]`. */
function linkPlaces(text, { toCells }, onFind) {
  return text.split(/(\[-?\d+\.\d+, -?\d+\.\d+\])/).map((part, index) => {
    if (index % 2 === 0) return part;
    const [across, down] = part.slice(1, -1).split(",").map(Number);
    const [x, y] = apply(toCells, { x: across, y: down });
    return html("button", { title: "Show on the map", click: () => onFind({ x, y }) }, part);
  });
}

function apply([a, b, c, d, e, f], { x, y }) {
  return [a * x + b * y + c, d * x + e * y + f];
}

function copyable(label, value) {
  const size = Math.min(value.length, 60);
  const input = html("input", { readonly: "", value, size, focus: () => input.select() });
  const button = html("button", { click: copy }, "Copy");
  async function copy() {
    // Where the browser refuses, the text is selected for the reader to copy.
    input.select();
    const copied = await navigator.clipboard?.writeText(value).then(
      () => true,
      () => false,
    );
    button.textContent = copied ? "Copied" : "Press Ctrl-C";
  }
  return html("div", {}, html("label", {}, label, input), button);
}
