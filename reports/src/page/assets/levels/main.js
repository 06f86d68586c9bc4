// Starts the page of records that are not on a map. Each may have a picture of its own.

const study = readStudy();
const ranking = showRanking(study, (level) => levelView(level, study));
document.getElementById("search").addEventListener("input", (event) => {
  ranking.search(event.target.value);
});
