// Starts the page of a site.

const study = readStudy();
/** What the reader has set, which outlasts the choice of a patrol so that patrols compare. */
const choices = {
  field: study.layout.unranked ? 0 : -1,
  intruders: true,
  cones: true,
  names: true,
  view: null,
  picked: [],
};
const grounds = [];

showRanking(study, (patrol) => {
  const ground = (grounds[patrol.picture] ??= groundOf(unpackPicture(patrol, study)));
  return html(
    "div",
    {},
    card("overview", [recordTitle(patrol), ground && patrolView(patrol, ground, study, choices)]),
    card("charts", curveFigures(study, patrol)),
    card("scalars", scalarList(patrol, study.columns)),
  );
});
