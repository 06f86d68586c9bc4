// Starts the page of levels, or of environments, which have no picture.

const study = readStudy();
const layout =
  study.subject === "levels"
    ? { noun: "Level", after: [{ label: "Worst spot", key: "worst" }] }
    : { noun: "Environment" };
const ranking = showRanking(study, layout, (level) => levelView(level, study));
document.getElementById("search").addEventListener("input", (event) => {
  ranking.search(event.target.value);
});
