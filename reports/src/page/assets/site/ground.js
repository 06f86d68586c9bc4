// The site's cells under a field, painted pixel by pixel, so that their number costs nothing.

/** From little to much; a share is blue like the guards who cover it. */
const SHARE_RAMP = ["#eef3fc", "#8db0ee"];
const OTHER_RAMP = ["#f6f0fa", "#b48ad9"];
const HATCHING = ["#f1f2f4", "#c3c8d1"];
const OUTSIDE = "#e4e7ec";

/** What all patrols of a site share: its picture, and coarser copies of it. */
function groundOf(picture) {
  if (!picture) return null;
  const weights = new Float32Array(256);
  picture.looks.forEach((look, index) => {
    weights[index] = look.shape === "blank" ? 0 : 1 + look.height;
  });
  const copies = [picture];
  while (Math.max(copies.at(-1).width, copies.at(-1).height) > 256) {
    copies.push(halved(copies.at(-1), weights));
  }
  const used = new Uint8Array(256);
  for (let at = 0; at < picture.cells.length; at++) used[picture.cells[at]] = 1;
  const looks = [...used.keys()].filter((index) => used[index]);
  return { picture, copies, looks, opaque: picture.looks.map((look) => look.height >= 1) };
}

/** Each cell is the tallest of four, so that no thin wall is lost. */
function halved(source, weights) {
  const [width, height] = [source.width, source.height].map((cells) => Math.ceil(cells / 2));
  const cells = new Uint8Array(width * height);
  for (let y = 0; y < source.height; y++) {
    for (let x = 0; x < source.width; x++) {
      const look = source.cells[y * source.width + x];
      const at = (y >> 1) * width + (x >> 1);
      if ((x | y) % 2 === 0 || weights[look] > weights[cells[at]]) cells[at] = look;
    }
  }
  return { width, height, cells };
}

/** Fills the whole canvas. `field` may be missing. */
function paintGround(context, { picture, copies }, view, field, background) {
  const image = context.createImageData(context.canvas.width, context.canvas.height);
  const pixels = new Uint32Array(image.data.buffer).fill(pixelOf(OUTSIDE));
  const ratio = image.width / view.width;
  const level = clamp(Math.ceil(-Math.log2(view.cell * ratio)), 0, copies.length - 1);
  const { width, cells } = copies[level];
  const looks = picture.looks.map((look) => (look.shape === "blank" ? 0 : pixelOf(look.colour)));
  const plain = pixelOf(background);
  const hatching = HATCHING.map(pixelOf);
  const shades = field && fieldPixels(field, plain);
  const cellAt = (pixel, offset) => Math.floor(((pixel + 0.5) / ratio + offset) / view.cell);
  const columns = Int32Array.from({ length: image.width }, (_, x) => cellAt(x, view.left));
  const squares = columns.map((column) => column / (field?.stride ?? 1));
  for (let y = 0; y < image.height; y++) {
    const row = cellAt(y, view.top);
    if (row < 0 || row >= picture.height) continue;
    const firstCell = (row >> level) * width;
    const firstSquare = field ? Math.floor(row / field.stride) * field.width : 0;
    for (let x = 0; x < image.width; x++) {
      if (columns[x] < 0 || columns[x] >= picture.width) continue;
      const under = shades ? (shades[firstSquare + squares[x]] ?? plain) : plain;
      pixels[y * image.width + x] =
        looks[cells[firstCell + (columns[x] >> level)]] || under || hatching[+((x + y) % 8 < 2)];
    }
  }
  context.putImageData(image, 0, 0);
}

/** A pixel for each square, and 0 for never. */
function fieldPixels(field, plain) {
  field.pixels ??= Uint32Array.from(field.values, (value) => {
    if (Number.isNaN(value)) return plain;
    return value === Infinity ? 0 : pixelFrom(fieldShade(field, value / field.extent));
  });
  return field.pixels;
}

/** The root tells small values apart, which most are. */
function fieldShade({ unit }, part) {
  const [from, to] = (unit === "%" ? SHARE_RAMP : OTHER_RAMP).map(channels);
  const strength = Math.sqrt(clamp(part, 0, 1));
  return from.map((start, channel) => Math.round(start + (to[channel] - start) * strength));
}

function channels(colour) {
  return [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
}

function pixelOf(colour) {
  return pixelFrom(channels(colour));
}

function pixelFrom([red, green, blue]) {
  return (red | (green << 8) | (blue << 16) | (255 << 24)) >>> 0;
}
