// All about the chosen level. Only now is its data unpacked.

function levelView(level, data) {
  const picture = unpackPicture(level, data);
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
  const charts = figuresOf("curve", "timeline").map((one) => figure(one, chart(one, [one])));
  return html(
    "div",
    {},
    card("overview", [recordTitle(level), ...noteList(level), ...maps]),
    card("replays", replays),
    card("charts", charts),
    card("scalars", scalarList(level, data.columns)),
  );
}
