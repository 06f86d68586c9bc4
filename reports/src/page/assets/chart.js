// Curves with their intervals, or timelines. Each point is [x, y] or [x, y, low, high].

const CHART = { width: 380, height: 190, left: 58, right: 356, top: 10, bottom: 166 };

/** Each of `lines` has `points`, and may have a `name` and a `colour`, and be `faint`. */
function chart({ kind, units }, lines) {
  const points = lines.flatMap((line) => line.points);
  const xs = ticks(0, maximum(points.map(([x]) => x)));
  const values = points.map(([, y]) => y);
  const least = -maximum([0, ...values.map((y) => -y)]);
  const ys = kind === "curve" ? [0, 25, 50, 75, 100] : ticks(least, maximum(values));
  const across = linear(xs, CHART.left, CHART.right);
  const up = linear(ys, CHART.bottom, CHART.top);

  const grid = ys.flatMap((y) => [
    svg("line", { x1: CHART.left, x2: CHART.right, y1: up(y), y2: up(y) }),
    svg("text", { x: CHART.left - 6, y: up(y) + 4, "text-anchor": "end" }, amount(y, units[1])),
  ]);
  const labels = xs.map((x) =>
    svg(
      "text",
      { x: across(x), y: CHART.bottom + 17, "text-anchor": "middle" },
      amount(x, units[0]),
    ),
  );
  function line({ points, name, colour, faint }) {
    const path = (column) => points.map((point) => `${across(point[0])},${up(point[column])}`);
    const marks = [svg("polyline", { points: path(1).join(" ") })];
    if (kind === "curve") {
      marks.unshift(svg("polygon", { points: [...path(3), ...path(2).reverse()].join(" ") }));
      for (const [x, y, low, high] of points) {
        const interval = `${amount(low, "")} to ${amount(high, "")}`;
        const figures = `${amount(x, units[0])}: ${amount(y, "%")} (${interval})`;
        const tip = svg("title", {}, name ? `${name}, ${figures}` : figures);
        marks.push(svg("circle", { cx: across(x), cy: up(y), r: 3 }, tip));
      }
    }
    return svg("g", { class: faint ? "faint" : null, style: colour && `color: ${colour}` }, marks);
  }
  const viewBox = `0 0 ${CHART.width} ${CHART.height}`;
  return svg("svg", { class: "chart", viewBox }, grid, labels, lines.map(line));
}

/** A few round numbers that span `low` to `high`. */
function ticks(low, high) {
  if (!(high > low)) return [low, low + 1];
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(low / step);
  const count = Math.ceil(high / step - 1e-9) - first + 1;
  return Array.from({ length: count }, (_, index) => (first + index) * step);
}

function linear(span, start, end) {
  return (value) => start + ((value - span[0]) / (span.at(-1) - span[0])) * (end - start);
}

function amount(value, unit) {
  const number = Number(value.toPrecision(3));
  return unit === "%" || unit === "" ? `${number}${unit}` : `${number} ${unit}`;
}
