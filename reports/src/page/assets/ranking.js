// The table of records: sort it by a column, search it, and choose a row by mouse or arrow keys.

/**
 * Fills the page with the table, and with `view(record)` of the chosen row. A study's `layout` has
 * the `noun` for a record, whether it is `unranked`, and the headings of the `status` and of the
 * `worst` place, if they have columns.
 */
function showRanking(study, view) {
  const show = (record) => document.getElementById("record").replaceChildren(view(record));
  const table = rankingTable(study, show);
  document.getElementById("ranking").append(table.element);
  return table;
}

function rankingTable({ records, columns, layout }, onChoose) {
  const rows = records.map((record) => {
    const element = recordRow(record, columns, layout);
    element.addEventListener("click", () => choose(row));
    const row = { record, element };
    return row;
  });
  const body = html(
    "tbody",
    { keydown: step },
    rows.map((row) => row.element),
  );
  const nothing = html("p", { class: "nothing" }, `No ${layout.noun.toLowerCase()} to show.`);
  nothing.hidden = rows.length > 0;
  const head = tableHead(columns, layout, sort);
  const element = html("div", {}, html("table", {}, head, body), nothing);
  let order = rows;
  let chosen = null;

  function choose(row) {
    if (row === chosen) return;
    chosen?.element.removeAttribute("aria-current");
    row.element.setAttribute("aria-current", "true");
    chosen = row;
    onChoose(row.record);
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

  /** Records without a `key` come last in either direction. */
  function sort(key, direction) {
    const collator = new Intl.Collator(undefined, { numeric: true });
    order = [...rows].sort((one, other) => {
      const [first, second] = [key(one.record), key(other.record)];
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
    for (const { record, element } of rows) {
      const fields = [record.name, record.status, record.worst];
      element.hidden = !fields.some((field) => field.toLowerCase().includes(wanted));
    }
    nothing.hidden = rows.some((row) => !row.element.hidden);
  }

  if (rows.length > 0) choose(rows[0]);
  return { element, search };
}

function tableHead(columns, { noun, unranked, status, worst }, sort) {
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
    const sortable = (scalar) => (!scalar || scalar.unknown ? null : (scalar.value ?? scalar.low));
    const key = ({ scalars }) => sortable(scalars[index]);
    return heading(column, key, column.ranks ? { colspan: 2 } : { class: "number" });
  });
  const text = (label, key) => label && heading({ label }, (record) => record[key] || null);
  const byRank = { class: "rank", "aria-sort": "ascending" };
  const row = html(
    "tr",
    {},
    !unranked && heading({ label: "Rank" }, (record) => record.rank, byRank),
    heading({ label: noun }, (record) => record.name),
    text(status, "status"),
    scalars,
    text(worst, "worst"),
  );
  return html("thead", {}, row);
}

function recordRow(record, columns, { unranked, status, worst }) {
  const text = (key) => html("td", { class: `text ${key}` }, html("div", {}, record[key]));
  const number = (scalar) => {
    const title = scalar?.interval && `95% interval: ${scalar.interval}`;
    const kind = scalar?.unknown ? "number unknown" : "number";
    return html("td", { class: kind, title }, scalar?.text);
  };
  const lead = record.rank !== null && columns[0]?.ranks && record.scalars[0];
  const leadCells = lead
    ? [number(lead), html("td", { class: "interval" }, intervalBar(lead, columns[0].extent))]
    : html("td", { class: "status", colspan: 2 }, record.status);
  const ties = record.ties && `Too close to tell among ranks ${record.ties.join(" to ")}`;
  return html(
    "tr",
    { "data-status": record.status },
    !unranked && html("td", { class: "rank", title: ties }, record.rankText),
    html("td", { class: "name" }, html("button", { title: record.path }, record.name)),
    status && text("status"),
    columns[0]?.ranks && leadCells,
    record.scalars.filter((_, index) => !columns[index].ranks).map(number),
    worst && text("worst"),
  );
}

/** An interval without an upper end fades out at the edge. */
function intervalBar({ value, low, high, interval, unknown }, extent) {
  const at = (number) => clamp((100 * number) / extent, 0, 100);
  const style = `left: ${at(low)}%; right: ${100 - at(high ?? extent)}%`;
  return html(
    "div",
    { class: unknown ? "bar unknown" : "bar", title: interval && `95% interval: ${interval}` },
    html("i", { style: `width: ${at(value ?? low)}%` }),
    html("span", { class: high === null ? "open" : null, style }),
    value !== null && html("b", { style: `left: ${at(value)}%` }),
  );
}
