// Paints a patrol on its site. A `scene` is { ground, plan, key, choices, route, watchers }.

const FEW_WATCHERS = 8;

/** All that time does not change. */
function paintStill(context, { ground, plan, key, choices, route }, view) {
  paintGround(context, ground, view, plan.fields[choices.field], key.ground);
  for (const track of plan.scenery.filter(({ role }) => role === "sensor")) {
    trace(context, track, view);
    context.closePath();
    context.fillStyle = `${key.roles.sensor}30`;
    context.fill();
    stroke(context, key.roles.sensor, 1.5);
  }
  if (choices.intruders) {
    // Many lines are thinner and fainter, so that crowds show.
    const few = plan.population.length < 40;
    for (const intruder of plan.population) {
      trace(context, intruder, view);
      stroke(context, `${intruder.colour}${few ? "e0" : "a0"}`, few ? 2 : 1.3);
    }
  }
  for (const track of plan.scenery.filter(looksAround)) {
    trace(context, track, view);
    stroke(context, key.roles[track.role], 2);
  }
  if (route) {
    trace(context, route.intruder, view);
    stroke(context, "#ffffffc0", 4.5);
    context.setLineDash([4, 4]);
    stroke(context, key.roles.intruder, 1.5);
    context.setLineDash([]);
  }
}

/** The cones, the chosen intruder's way so far, and every symbol and name. */
function paintMoment(context, { ground, plan, key, choices, route, watchers }, view, time) {
  const placed = (track) => ({ track, pose: poseAt(track, time) });
  const watching = watchers.map(placed);
  for (const { track, pose } of choices.cones ? watching : []) {
    context.beginPath();
    for (const [x, y] of coneOf(ground, track, pose, plan.frame.metres)) {
      context.lineTo(...onScreen({ x, y }, view));
    }
    context.closePath();
    context.fillStyle = `${key.roles[track.role]}2c`;
    context.fill();
    stroke(context, `${key.roles[track.role]}70`, 1);
  }
  const intruding = route ? [placed(route.intruder)] : [];
  for (const { track, pose } of intruding) {
    trace(context, track, view, pose.row + 1);
    context.lineTo(...onScreen(pose, view));
    stroke(context, key.roles.intruder, 3);
  }
  const isPlace = (track) => !looksAround(track) && (track.role !== "sensor" || track.x.length < 2);
  const places = plan.scenery.filter(isPlace).map(placed);
  // The names of many watchers would hide the site.
  const roomy = watching.length <= FEW_WATCHERS * choices.view.zoom ** 2;
  const names = [...places, ...(roomy ? watching : [])].map(({ track, pose }) => ({
    text: track.name,
    colour: key.roles[track.role],
    at: onScreen(pose, view),
    beside: track.role !== "label",
  }));
  const spots = names.filter(({ beside }) => beside).map(({ at }) => at);
  if (choices.names) paintNames(context, names, spots, view);
  for (const { track, pose } of [...places, ...watching, ...intruding]) {
    paintSymbol(context, track.role, key.roles[track.role], onScreen(pose, view));
  }
  paintPicked(context, choices.picked, view);
  paintScaleBar(context, view, plan.frame.metres);
}

function paintPicked(context, picked, view) {
  const points = picked.map((point) => onScreen(point, view));
  context.beginPath();
  points.forEach(([x, y]) => context.lineTo(x, y));
  stroke(context, INK, 1);
  context.beginPath();
  for (const [x, y] of points) {
    context.moveTo(x - 6, y);
    context.lineTo(x + 6, y);
    context.moveTo(x, y - 6);
    context.lineTo(x, y + 6);
    context.moveTo(x + 9, y);
    context.arc(x, y, 9, 0, 2 * Math.PI);
  }
  stroke(context, "#fff", 4);
  stroke(context, INK, 1.5);
}

/** Makes the first `rows` of a track the context's path. */
function trace(context, { x, y }, view, rows = x.length) {
  context.beginPath();
  for (let row = 0; row < rows; row++) context.lineTo(...onScreen({ x: x[row], y: y[row] }, view));
}

function onScreen({ x, y }, view) {
  return [x * view.cell - view.left, y * view.cell - view.top];
}
