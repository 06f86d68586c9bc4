// All about the chosen level. Only now is its data unpacked.

function levelView(level, data) {
  const picture = level.picture?.cells ? unpackPicture(level.picture, data) : null;
  const figuresOf = (...kinds) => level.figures.filter(({ kind }) => kinds.includes(kind));
  const figure = ({ heading }, content) =>
    html("figure", {}, caption(data.headings[heading]), content);

  const maps = [];
  const replays = [];
  if (picture) {
    for (const one of figuresOf("heat")) {
      maps.push(
        figure(one, levelMap(picture, unpackHeat(one, data), one.hotspots, level.furthest)),
      );
    }
    if (maps.length === 0) maps.push(levelMap(picture, [], [], level.furthest));
    for (const one of figuresOf("replay").filter(({ time }) => time)) {
      replays.push(figure(one, player(picture, unpackReplay(one, data))));
    }
  }
  const charts = figuresOf("curve", "timeline").map((one) => figure(one, chart(one)));
  const notes = level.notes.map((note) => html("p", { class: "note" }, note));
  const section = (name, content) =>
    content.length > 0 && html("section", { class: `card ${name}` }, content);
  return html(
    "div",
    {},
    section("overview", [levelTitle(level), ...notes, ...maps]),
    section("replays", replays),
    section("charts", charts),
    section("scalars", scalarList(level, data.columns)),
  );
}

function levelTitle(level) {
  const ties = level.ties ? `, too close to tell among ranks ${level.ties.join(" to ")}` : "";
  return html(
    "div",
    { class: "title" },
    html("h2", {}, level.name),
    html("span", {}, level.rank === null ? level.status : `rank ${level.rank}${ties}`),
    html("code", {}, level.path),
  );
}

function scalarList(level, columns) {
  return columns.flatMap(({ family, label, meaning }, index) => {
    const scalar = level.scalars[index];
    if (!scalar) return [];
    const interval = scalar.interval && html("small", {}, ` ${scalar.interval}`);
    const value = html("p", {}, scalar.text, interval);
    const title = family ? `${family}: ${label}` : label;
    return html("figure", {}, value, caption({ label: title, meaning }));
  });
}
