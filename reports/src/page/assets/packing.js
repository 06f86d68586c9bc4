// Reads the columns that packing.rs and scene.rs write.

const LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

function readStudy() {
  return JSON.parse(document.getElementById("data").textContent);
}

function unpack(text, steps = 1) {
  const values = [];
  eachValue(text, (value) => values.push(value / steps));
  return values;
}

function eachValue(text, take) {
  let at = 0;
  function next() {
    let number = 0;
    for (let weight = 1; ; weight *= 32) {
      const digit = LETTERS.indexOf(text[at++]);
      number += (digit % 32) * weight;
      if (digit < 32) return number;
    }
  }
  let value = 0;
  while (at < text.length) {
    const run = next();
    const zigzag = Math.floor(run / 2);
    const difference = zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
    for (let left = run % 2 ? next() : 1; left > 0; left--) {
      value += difference;
      take(value);
    }
  }
}

/** A record's picture, or null. */
function unpackPicture(record, data) {
  const packed = data.pictures[record.picture];
  if (!packed?.cells) return null;
  const { width, height } = packed;
  const cells = new Uint8Array(width * height);
  let at = 0;
  eachValue(packed.cells, (look) => (cells[at++] = look));
  return { width, height, cells, looks: data.palettes[packed.palette] };
}

/** One entry for each cell, with the shares of its causes added up, coolest first. */
function unpackHeat(figure, { steps }) {
  const [xs, ys, causes] = [figure.x, figure.y, figure.cause].map((text) => unpack(text));
  const cells = new Map();
  unpack(figure.share, steps.share).forEach((share, index) => {
    const [x, y] = [xs[index], ys[index]];
    const cell = cells.get(`${x},${y}`) ?? { x, y, share: 0, causes: [] };
    cell.share += share;
    cell.causes.push(figure.causes[causes[index]]);
    cells.set(`${x},${y}`, cell);
  });
  return [...cells.values()].sort((one, other) => one.share - other.share);
}

function unpackReplay(figure, { steps }) {
  const time = unpack(figure.time, steps.second);
  const actors = time.map(() => []);
  const looks = unpack(figure.actors.look);
  const [xs, ys] = [figure.actors.x, figure.actors.y].map((text) => unpack(text, steps.cell));
  unpack(figure.actors.row).forEach((row, index) => {
    actors[row]?.push({ look: looks[index], x: xs[index], y: ys[index] });
  });
  return {
    succeeded: figure.succeeded,
    time,
    x: unpack(figure.x, steps.cell),
    y: unpack(figure.y, steps.cell),
    height: unpack(figure.height ?? "", steps.cell),
    actions: figure.actions.map(([name, held]) => ({ name, held: unpack(held) })),
    events: figure.events.map(([row, name]) => ({ row, name })),
    actors,
  };
}
