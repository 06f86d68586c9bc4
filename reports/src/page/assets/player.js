// Plays a recorded episode over its level, with a camera that follows the agent.

const PLAYER_HEIGHT = 256;
const TALLEST_PLAYER = 320;
/** In cells. */
const AGENT_WIDTH = 0.6;

function player(picture, trace) {
  const last = trace.time.length - 1;
  // A failure opens on the moment that it is shown for.
  let row = trace.succeeded ? 0 : last;
  let animation = null;

  const canvas = html("canvas", { role: "img", "aria-label": "The replay", click: toggle });
  const button = html("button", { class: "play", click: toggle }, "Play");
  const slider = html("input", { type: "range", max: last, "aria-label": "Time", input: scrub });
  const clock = html("output");
  const event = html("span", { class: "event" });
  const keys = trace.actions.map(({ name }) => html("kbd", {}, name));
  const element = html(
    "div",
    { class: "player" },
    canvas,
    html("div", { class: "controls" }, button, slider, clock),
    html("div", { class: "keys" }, keys, event),
    legend(
      picture,
      trace.actors.flat().map((actor) => actor.look),
    ),
  );
  onWidth(element, draw);

  function draw() {
    paintReplay(canvas, element.clientWidth, picture, trace, row);
    slider.value = row;
    clock.textContent = `${trace.time[row].toFixed(1)} / ${trace.time[last].toFixed(1)} s`;
    keys.forEach((key, index) => key.classList.toggle("held", trace.actions[index].held[row] > 0));
    const latest = trace.events.findLast((one) => one.row <= row);
    event.textContent = latest ? `${latest.name} at ${trace.time[latest.row]?.toFixed(1)} s` : "";
  }

  function pause() {
    cancelAnimationFrame(animation);
    animation = null;
    button.textContent = "Play";
  }

  function play() {
    if (row === last) row = 0;
    let now = trace.time[row];
    let before = performance.now();
    function advance(stamp) {
      if (!element.isConnected) return;
      // A hidden tab gets no frames; it must not skip ahead when it is shown again.
      now += clamp((stamp - before) / 1000, 0, 0.25);
      before = stamp;
      while (row < last && trace.time[row + 1] <= now) row++;
      draw();
      if (row === last) pause();
      else animation = requestAnimationFrame(advance);
    }
    button.textContent = "Pause";
    animation = requestAnimationFrame(advance);
  }

  function toggle() {
    if (animation === null) play();
    else pause();
  }

  function scrub() {
    pause();
    row = slider.valueAsNumber;
    draw();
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
