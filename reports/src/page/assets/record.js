// The parts that every record's view has.

/** There is none without content. */
function card(name, content) {
  return content.length > 0 && html("section", { class: `card ${name}` }, content);
}

/** `content` gives the children for a note's text. */
function noteList(record, content = (note) => note) {
  return record.notes.map((note) => html("p", { class: "note" }, content(note)));
}

function recordTitle(record) {
  const ties = record.ties ? `, too close to tell among ranks ${record.ties.join(" to ")}` : "";
  return html(
    "div",
    { class: "title" },
    html("h2", {}, record.name),
    html("span", {}, record.rank === null ? record.status : `rank ${record.rank}${ties}`),
    html("code", {}, record.path),
  );
}

function scalarList(record, columns) {
  return columns.flatMap(({ family, label, meaning }, index) => {
    const scalar = record.scalars[index];
    if (!scalar) return [];
    const interval = scalar.interval && html("small", {}, ` ${scalar.interval}`);
    const value = html("p", {}, scalar.text, interval);
    const title = family ? `${family}: ${label}` : label;
    return html("figure", {}, value, caption({ label: title, meaning }));
  });
}
