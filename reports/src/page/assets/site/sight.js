// What a guard or camera sees: a cone, cut by whatever stops sight.

const DEGREES_PER_RAY = 1;

/** The corners of the cone, in cells. A watcher who has not moved keeps the last one. */
function coneOf(ground, watcher, pose, metres) {
  const key = `${pose.x} ${pose.y} ${pose.facing}`;
  if (watcher.cone?.key === key) return watcher.cone.corners;
  const fov = Math.min(watcher.fov ?? 360, 360);
  const rays = Math.max(1, Math.ceil(fov / DEGREES_PER_RAY));
  const corners = fov < 360 ? [[pose.x, pose.y]] : [];
  for (let ray = 0; ray <= rays; ray++) {
    // Facing is clockwise from the top.
    const angle = ((pose.facing + fov * (ray / rays - 0.5)) * Math.PI) / 180;
    const [across, down] = [Math.sin(angle), -Math.cos(angle)];
    const length = sightLine(ground, pose, [across, down], (watcher.range ?? 0) / metres);
    corners.push([pose.x + across * length, pose.y + down * length]);
  }
  watcher.cone = { key, corners };
  return corners;
}

/** How far a ray gets, cell by cell (Amanatides and Woo). Its own cell never stops it. */
function sightLine({ picture, opaque }, { x, y }, [across, down], range) {
  let [column, row] = [Math.floor(x), Math.floor(y)];
  const [perColumn, perRow] = [Math.abs(1 / across), Math.abs(1 / down)];
  let nextColumn = across === 0 ? Infinity : (across > 0 ? column + 1 - x : x - column) * perColumn;
  let nextRow = down === 0 ? Infinity : (down > 0 ? row + 1 - y : y - row) * perRow;
  for (;;) {
    const length = Math.min(nextColumn, nextRow);
    if (!(length < range)) return range;
    if (nextColumn < nextRow) {
      column += Math.sign(across);
      nextColumn += perColumn;
    } else {
      row += Math.sign(down);
      nextRow += perRow;
    }
    const inside = column >= 0 && column < picture.width && row >= 0 && row < picture.height;
    if (!inside || opaque[picture.cells[row * picture.width + column]]) return length;
  }
}
