// Starts the page of levels, of environments, which have no picture, or of unranked scenarios.

const study = readStudy();
const layout = {
  levels: { noun: "Level", after: [{ label: "Worst spot", key: "worst" }] },
  environments: { noun: "Environment" },
  scenarios: { noun: "Scenario", unranked: true, before: [{ label: "Status", key: "status" }] },
}[study.subject];
const ranking = showRanking(study, layout, (level) => levelView(level, study));
document.getElementById("search").addEventListener("input", (event) => {
  ranking.search(event.target.value);
});
