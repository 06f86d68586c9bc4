// Starts the page of levels.

const study = readStudy();
const layout = { noun: "Level", after: [{ label: "Worst spot", key: "worst" }] };
const ranking = showRanking(study, layout, (level) => levelView(level, study));
document.getElementById("search").addEventListener("input", (event) => {
  ranking.search(event.target.value);
});
