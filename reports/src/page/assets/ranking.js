// The table of levels: sort it by a column, search it, and choose a row by mouse or arrow keys.

function rankingTable({ levels, columns }, onChoose) {
  const rows = levels.map((level) => {
    const element = levelRow(level, columns);
    element.addEventListener("click", () => choose(row));
    const row = { level, element };
    return row;
  });
  const body = html(
    "tbody",
    { keydown: step },
    rows.map((row) => row.element),
  );
  const nothing = html("p", { class: "nothing" }, "No level to show.");
  nothing.hidden = rows.length > 0;
  const element = html("div", {}, html("table", {}, tableHead(columns, sort), body), nothing);
  let order = rows;
  let chosen = null;

  function choose(row) {
    if (row === chosen) return;
    chosen?.element.removeAttribute("aria-current");
    row.element.setAttribute("aria-current", "true");
    chosen = row;
    onChoose(row.level);
  }

  function step(event) {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const shown = order.filter((row) => !row.element.hidden);
    const next = shown[shown.indexOf(chosen) + direction];
    if (!next) return;
    choose(next);
    next.element.querySelector("button").focus();
  }

  /** Levels without a `key` come last in either direction. */
  function sort(key, direction) {
    const collator = new Intl.Collator(undefined, { numeric: true });
    order = [...rows].sort((one, other) => {
      const [first, second] = [key(one.level), key(other.level)];
      if (first === null || second === null) return (first === null) - (second === null);
      if (typeof first === "string") return direction * collator.compare(first, second);
      return direction * (first - second);
    });
    fill(
      body,
      {},
      order.map((row) => row.element),
    );
  }

  function search(text) {
    const wanted = text.trim().toLowerCase();
    for (const { level, element } of rows) {
      const fields = [level.name, level.status, level.worst];
      element.hidden = !fields.some((field) => field.toLowerCase().includes(wanted));
    }
    nothing.hidden = rows.some((row) => !row.element.hidden);
  }

  if (rows.length > 0) choose(rows[0]);
  return { element, search };
}

function tableHead(columns, sort) {
  function heading({ label, family, meaning }, key, attributes) {
    const button = html("button", { title: meaning }, family && html("small", {}, family), label);
    const cell = html("th", { scope: "col", click: resort, ...attributes }, button);
    function resort() {
      const descending = cell.ariaSort === "ascending";
      for (const other of cell.parentNode.children) other.removeAttribute("aria-sort");
      cell.setAttribute("aria-sort", descending ? "descending" : "ascending");
      sort(key, descending ? -1 : 1);
    }
    return cell;
  }
  const scalars = columns.map((column, index) => {
    const key = ({ scalars }) => scalars[index]?.value ?? scalars[index]?.low ?? null;
    return heading(column, key, column.ranks ? { colspan: 2 } : { class: "number" });
  });
  const row = html(
    "tr",
    {},
    heading({ label: "Rank" }, (level) => level.rank, { "aria-sort": "ascending" }),
    heading({ label: "Level" }, (level) => level.name),
    columns[0]?.ranks
      ? null
      : heading({ label: "Status" }, (level) => level.status, { colspan: 2 }),
    scalars,
    heading({ label: "Worst spot" }, (level) => level.worst || null),
  );
  return html("thead", {}, row);
}

function levelRow(level, columns) {
  const number = (scalar) => {
    const title = scalar?.interval && `95% interval: ${scalar.interval}`;
    return html("td", { class: "number", title }, scalar?.text);
  };
  const lead = level.rank !== null && columns[0]?.ranks && level.scalars[0];
  const leadCells = lead
    ? [number(lead), html("td", { class: "interval" }, intervalBar(lead, columns[0].extent))]
    : html("td", { class: "status", colspan: 2 }, level.status);
  const ties = level.ties && `Too close to tell among ranks ${level.ties.join(" to ")}`;
  return html(
    "tr",
    {},
    html("td", { class: "rank", title: ties }, level.rankText),
    html("td", { class: "name" }, html("button", { title: level.path }, level.name)),
    leadCells,
    level.scalars.filter((_, index) => !columns[index].ranks).map(number),
    html("td", { class: "worst" }, html("div", {}, level.worst)),
  );
}

/** An interval without an upper end fades out at the edge. */
function intervalBar({ value, low, high, interval }, extent) {
  const at = (number) => clamp((100 * number) / extent, 0, 100);
  const style = `left: ${at(low)}%; right: ${100 - at(high ?? extent)}%`;
  return html(
    "div",
    { class: "bar", title: interval && `95% interval: ${interval}` },
    html("i", { style: `width: ${at(value ?? low)}%` }),
    html("span", { class: high === null ? "open" : null, style }),
    value !== null && html("b", { style: `left: ${at(value)}%` }),
  );
}
