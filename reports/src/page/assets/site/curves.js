// Each kind of curve, with a line for each patrol.

function curveFigures({ records, headings }, chosen) {
  const curvesOf = (patrol) => patrol.figures.filter(({ kind }) => kind === "curve");
  const kinds = new Map(records.flatMap(curvesOf).map((curve) => [curve.heading, curve]));
  return [...kinds.values()].map((kind) => {
    const all = records.map((patrol) => ({
      name: patrol.name,
      colour: patrol.colour,
      faint: patrol !== chosen && curvesOf(chosen).length > 0,
      points: curvesOf(patrol).find(({ heading }) => heading === kind.heading)?.points,
    }));
    const lines = all.filter(({ points }) => points);
    const missing = all.filter(({ points }) => !points).map(({ name }) => name);
    const items = lines.map(({ name, colour }) =>
      legendItem(name, (context) => {
        context.fillStyle = colour;
        context.fillRect(0, 5, SWATCH, 3);
      }),
    );
    const rest = missing.length > 0 && html("li", {}, `No intruder to test: ${missing.join(", ")}`);
    // The chosen patrol's line lies on top.
    lines.sort((one, other) => other.faint - one.faint);
    const key = html("ul", { class: "legend" }, items, rest);
    const content = html("div", {}, chart(kind, lines), key);
    return html("figure", {}, caption(headings[kind.heading]), content);
  });
}
