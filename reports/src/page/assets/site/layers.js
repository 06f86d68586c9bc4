// The switches for what a map shows, and the key to its colours and symbols.

const NEVER_SEEN = "never seen";

function layerSwitches(plan, choices, onChange) {
  function option(attributes, checked, label, meaning, choose) {
    function change(event) {
      choose(event.target.checked);
      onChange();
    }
    const input = html("input", { ...attributes, checked: checked ? "" : null, change });
    return html("label", { title: meaning }, input, label);
  }
  const box = (name, label, meaning) =>
    option({ type: "checkbox" }, choices[name], label, meaning, (on) => (choices[name] = on));
  const radio = ({ label, meaning }, index) =>
    option({ type: "radio", name: "field" }, choices.field === index, label, meaning, () => {
      choices.field = index;
    });
  return html(
    "div",
    { class: "layers" },
    plan.population.length > 0 && box("intruders", "Intruders", plan.crowd.meaning),
    box("cones", "Cones", "What each guard and camera sees at this moment."),
    box("names", "Names", "The names of places, guards and cameras. More show as you zoom in."),
    plan.fields.length > 0 &&
      html(
        "div",
        { role: "radiogroup", "aria-label": "Ground" },
        radio({ label: "Plain" }, -1),
        plan.fields.map(radio),
      ),
  );
}

function mapKey({ ground, plan, key, choices, route }) {
  const roles = new Set([route?.intruder, ...plan.scenery].map((track) => track?.role));
  const symbols = Object.keys(SYMBOLS)
    .filter((role) => roles.has(role))
    .map((role) =>
      legendItem(role, (context) => {
        paintSymbol(context, role, key.roles[role], [SWATCH / 2, SWATCH / 2]);
      }),
    );
  const list = legend(ground.picture, ground.looks);
  list.prepend(...symbols);
  const field = plan.fields[choices.field];
  const crowd = choices.intruders && plan.population.length > 0;
  return [list, crowd && stressKey(plan, key), field && fieldKey(field)].filter(Boolean);
}

function stressKey({ stressEnds, crowd }, { stress }) {
  const scale = stressEnds
    ? colourScale(`near the guards, ${stressEnds[0]}`, stress, `${stressEnds[1]}, far`)
    : html("span", { class: "scale" }, "Grey: there are no guards to be near.");
  return html("figure", { class: "key" }, scale, caption(crowd));
}

function fieldKey(field) {
  const shade = (_, step) => `rgb(${fieldShade(field, step / 10).join(" ")})`;
  const shades = Array.from({ length: 11 }, shade);
  const scale = colourScale(amount(0, field.unit), shades, amount(field.extent, field.unit));
  if (field.values.includes(Infinity)) {
    const stripes = `${HATCHING[0]} 0 4px, ${HATCHING[1]} 4px 6px`;
    const style = `width: 18px; background: repeating-linear-gradient(135deg, ${stripes})`;
    scale.append(html("i", { style }), NEVER_SEEN);
  }
  return html("figure", { class: "key" }, scale, caption(field));
}
