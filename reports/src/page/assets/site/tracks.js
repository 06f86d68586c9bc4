// Reads what plan.rs writes, and finds where a track is at a time. Places are in cells.

/** In a field, before it is scaled. */
const NOWHERE = -1;
const NEVER = -2;

function unpackPlan(plan, { steps }) {
  const track = (packed) => ({
    ...packed,
    x: unpack(packed.x, steps.cell),
    y: unpack(packed.y, steps.cell),
    time: unpack(packed.time ?? "", steps.second),
    facing: unpack(packed.facing ?? "", steps.degree),
  });
  const tracks = (list) => list.map(track).filter(({ x }) => x.length > 0);
  const value = (step) => (step === NOWHERE ? NaN : step === NEVER ? Infinity : step / steps.unit);
  return {
    ...plan,
    scenery: tracks(plan.scenery),
    population: tracks(plan.population),
    routes: plan.routes.map((route) => ({
      ...route,
      intruder: track(route.intruder),
      watchers: tracks(route.watchers),
    })),
    fields: plan.fields.map((field) => ({ ...field, values: unpack(field.values).map(value) })),
  };
}

function looksAround(track) {
  return track.role === "guard" || track.role === "camera";
}

/** Before its first row and after its last, a track stands still, unless it repeats. */
function poseAt(track, time) {
  const now = track.period > 0 ? time % track.period : time;
  // The last row that is not later, by bisection.
  let [row, beyond] = [0, track.time.length];
  while (beyond - row > 1) {
    const middle = (row + beyond) >> 1;
    if (track.time[middle] <= now) row = middle;
    else beyond = middle;
  }
  const span = track.time[row + 1] - track.time[row];
  const part = span > 0 ? clamp((now - track.time[row]) / span, 0, 1) : 0;
  const between = (column) => {
    const from = column[row] ?? column[0] ?? 0;
    return from + part * ((column[row + 1] ?? from) - from);
  };
  return { row, x: between(track.x), y: between(track.y), facing: between(track.facing) };
}

/** The seconds in which every watcher finishes a round. */
function longestRound(watchers) {
  return maximum([0, ...watchers.map((track) => track.period ?? track.time.at(-1) ?? 0)]);
}

/** NaN where nobody can stand, and infinite for never. */
function fieldAt({ values, width, stride }, x, y) {
  const column = Math.floor(x / stride);
  return column < width ? (values[Math.floor(y / stride) * width + column] ?? NaN) : NaN;
}
