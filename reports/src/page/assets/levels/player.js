// Plays a recorded episode over its level, with a camera that follows the agent.

const PLAYER_HEIGHT = 256;
const TALLEST_PLAYER = 320;
/** In cells. */
const AGENT_WIDTH = 0.6;

function player(picture, trace) {
  const last = trace.time.length - 1;
  const timeOf = (row) => trace.time[row];
  // A failure opens on the moment that it is shown for.
  const controls = playerControls({ last, timeOf, row: trace.succeeded ? 0 : last }, draw);
  const click = controls.toggle;
  const canvas = html("canvas", { role: "img", "aria-label": "The replay", click });
  const event = html("span", { class: "event" });
  const keys = trace.actions.map(({ name }) => html("kbd", {}, name));
  const element = html(
    "div",
    { class: "player" },
    canvas,
    controls.element,
    html("div", { class: "keys" }, keys, event),
    legend(
      picture,
      trace.actors.flat().map((actor) => actor.look),
    ),
  );
  onWidth(element, controls.show);

  function draw(row) {
    paintReplay(canvas, element.clientWidth, picture, trace, row);
    keys.forEach((key, index) => key.classList.toggle("held", trace.actions[index].held[row] > 0));
    const latest = trace.events.findLast((one) => one.row <= row);
    event.textContent = latest ? `${latest.name} at ${trace.time[latest.row]?.toFixed(1)} s` : "";
  }

  return element;
}

function paintReplay(canvas, width, picture, trace, row) {
  const cell = cellSize(picture, PLAYER_HEIGHT);
  const height = Math.min(picture.height * cell, TALLEST_PLAYER);
  const [x, y] = [trace.x[row], trace.y[row]];
  const follow = (at, shown, cells) =>
    Math.round(clamp(at * cell - shown / 2, 0, cells * cell - shown));
  const left = follow(x, width, picture.width);
  const top = follow(y, height, picture.height);
  const context = freshContext(canvas, width, height);
  paintScenery(context, picture, { left, top, width, height, cell });

  context.beginPath();
  for (let past = 0; past <= row; past++) context.lineTo(trace.x[past], trace.y[past] - 0.3);
  context.strokeStyle = `${ACCENT}70`;
  context.lineWidth = 1.5 / cell;
  context.stroke();

  for (const actor of trace.actors[row]) {
    paintLook(context, picture.looks[actor.look], actor.x, actor.y);
  }
  const tall = trace.height[row] ?? 1;
  if (!trace.succeeded && row === trace.time.length - 1) {
    paintGlow(context, x, Math.min(y - tall / 2, picture.height - 0.5), 1.8, 1);
  }
  context.translate(x, y);
  context.fillStyle = ACCENT;
  context.beginPath();
  context.roundRect(-AGENT_WIDTH / 2, -tall, AGENT_WIDTH, tall, 0.18);
  context.fill();
  eyes(context, 0.16 - tall, 0.06 * Math.sign(x - (trace.x[row - 1] ?? x)));
}
