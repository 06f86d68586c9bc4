// The play button, time slider and clock of an animation.

/**
 * Steps through the rows from 0 to `last`, and calls `draw` with each that is to be shown.
 * `timeOf` gives a row's time in seconds, and `speed` how many of those pass in a real one.
 * `tell` words the time now and at the end.
 */
function playerControls({ last, timeOf, row = 0, speed = () => 1, tell = inSeconds }, draw) {
  let animation = null;
  const button = html("button", { class: "play", click: toggle }, "Play");
  const slider = html("input", { type: "range", max: last, "aria-label": "Time", input: scrub });
  const clock = html("output");
  const element = html("div", { class: "controls" }, button, slider, clock);

  function show() {
    slider.value = row;
    clock.textContent = tell(timeOf(row), timeOf(last));
    draw(row);
  }

  function pause() {
    cancelAnimationFrame(animation);
    animation = null;
    button.textContent = "Play";
  }

  function play() {
    if (row === last) row = 0;
    let now = timeOf(row);
    let before = performance.now();
    function advance(stamp) {
      if (!element.isConnected) return;
      // A hidden tab gets no frames; it must not skip ahead when it is shown again.
      now += clamp((stamp - before) / 1000, 0, 0.25) * speed();
      before = stamp;
      while (row < last && timeOf(row + 1) <= now) row++;
      show();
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
    show();
  }

  return { element, show, toggle };
}

function inSeconds(now, end) {
  return `${now.toFixed(1)} / ${end.toFixed(1)} s`;
}
