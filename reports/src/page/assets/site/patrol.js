// The chosen patrol: its map and animation, beside its notes and weak routes.

/** Seconds between two places of the time slider. */
const MOMENT = 0.05;
const SPEEDS = [1, 2, 5, 10, 20, 50, 100];
/** An animation starts at the lowest speed that ends it within about these seconds. */
const PATIENCE = 25;

function patrolView(patrol, ground, study, choices) {
  const plan = unpackPlan(patrol.plan, study);
  const rounds = plan.scenery.filter(looksAround);
  const scene = { ground, plan, key: study.key, choices, route: null, watchers: rounds };
  let time = 0;
  /** All that time does not change. */
  const still = html("canvas");

  const map = viewport(ground.picture, choices, redraw, pick);
  const timeline = html("div");
  const picker = html("div", { class: "picker" }, pickerView(ground, plan, choices.picked));
  const keys = html("div", { class: "map-key" });
  const routes = routeList(plan, select);

  function draw() {
    const view = map.view();
    if (!view) return;
    const context = freshContext(map.canvas, view.width, view.height);
    context.drawImage(still, 0, 0, view.width, view.height);
    paintMoment(context, scene, view, time);
  }

  function redraw() {
    const view = map.view();
    if (view) paintStill(freshContext(still, view.width, view.height), scene, view);
    draw();
  }

  function relayer() {
    keys.replaceChildren(...mapKey(scene));
    redraw();
  }

  function pick(place, event) {
    const { width, height } = ground.picture;
    const inside = place.x >= 0 && place.x < width && place.y >= 0 && place.y < height;
    mark([...(event.shiftKey ? choices.picked : []), ...(inside ? [place] : [])]);
  }

  function find(place) {
    map.centre(place);
    mark([place]);
  }

  function mark(places) {
    choices.picked = places;
    picker.replaceChildren(...pickerView(ground, plan, choices.picked));
    draw();
  }

  function select(route) {
    scene.route = route;
    scene.watchers = route?.watchers.length > 0 ? route.watchers.filter(looksAround) : rounds;
    const times = route?.intruder.time ?? [0, longestRound(rounds)];
    const controls = timeControls(times[0] ?? 0, times.at(-1) ?? 0, (now) => {
      time = now;
      draw();
    });
    timeline.replaceChildren(controls.element);
    controls.show();
    relayer();
  }

  const switches = layerSwitches(plan, choices, relayer);
  const marks = plan.scenery.filter(({ role, words }) => role === "mark" && words);
  const remark = ({ name, words }) => html("figure", {}, caption({ label: name, meaning: words }));
  const notes = noteList(patrol, (note) => linkPlaces(note, plan, find));
  const side = [...notes, ...routes, ...marks.map(remark)];
  return html(
    "div",
    { class: "plan" },
    html("div", { class: "stage" }, switches, map.element, timeline, picker, keys),
    side.length > 0 && html("aside", {}, side),
  );
}

/** Buttons for the routes and for none. It selects the first at once. */
function routeList({ routes }, onSelect) {
  const rounds = { label: "Guards alone", meaning: "One round, without an intruder." };
  const buttons = [...routes, null].map((route) => {
    const { label, meaning } = route ?? rounds;
    const usual = route?.watchers.length === 0 && " The guards are shown on their usual rounds.";
    const button = html(
      "button",
      { class: "route", click: () => choose(button, route) },
      html("b", {}, label),
      html("small", {}, route?.figures.join(" · ")),
      html("p", { class: "words" }, route?.intruder.words.replaceAll("; ", ";\n")),
      html("p", { class: "meaning" }, meaning, usual),
    );
    return button;
  });
  function choose(chosen, route) {
    for (const button of buttons) button.setAttribute("aria-pressed", button === chosen);
    onSelect(route);
  }
  choose(buttons[0], routes[0] ?? null);
  return routes.length > 0 ? [html("h3", {}, "Where and when it leaks"), ...buttons] : [];
}

/** The player's controls for the seconds from `start` to `end`, with a choice of speed. */
function timeControls(start, end, draw) {
  const usual = SPEEDS.find((speed) => (end - start) / speed <= PATIENCE) ?? SPEEDS.at(-1);
  const option = (value) =>
    html("option", { value, selected: value === usual ? "" : null }, `${value}×`);
  const speeds = html("select", { "aria-label": "Speed" }, SPEEDS.map(option));
  const timeOf = (row) => Math.min(start + row * MOMENT, end);
  const last = Math.ceil((end - start) / MOMENT);
  const speed = () => Number(speeds.value);
  const tell = (...times) => times.map(inMinutes).join(" / ");
  const controls = playerControls({ last, timeOf, speed, tell }, (row) => draw(timeOf(row)));
  controls.element.append(speeds);
  controls.element.hidden = last === 0;
  return controls;
}

/** Such as 7:05, as the words of a route give times. */
function inMinutes(time) {
  const seconds = Math.round(time);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}
