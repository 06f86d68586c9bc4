// Starts the page.

const study = JSON.parse(document.getElementById("data").textContent);
const ranking = rankingTable(study, (level) => {
  document.getElementById("level").replaceChildren(levelView(level, study));
});
document.getElementById("ranking").append(ranking.element);
document.getElementById("search").addEventListener("input", (event) => {
  ranking.search(event.target.value);
});
