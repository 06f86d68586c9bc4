// Starts the page of a site.

const study = readStudy();
const preview = study.subject === "preview";
const verdict = { label: "Verdict", key: "status" };
const layout = { noun: "Patrol", unranked: preview, before: preview ? [] : [verdict] };
/** What the reader has set, which outlasts the choice of a patrol so that patrols compare. */
const choices = {
  field: preview ? 0 : -1,
  intruders: true,
  cones: true,
  names: true,
  view: null,
  picked: [],
};
const grounds = [];

showRanking(study, layout, (patrol) => {
  const ground = (grounds[patrol.picture] ??= groundOf(unpackPicture(patrol, study)));
  return html(
    "div",
    {},
    card("overview", [recordTitle(patrol), ground && patrolView(patrol, ground, study, choices)]),
    card("charts", curveFigures(study, patrol)),
    card("scalars", scalarList(patrol, study.columns)),
  );
});
