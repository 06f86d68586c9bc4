// A click on a level gives the lines for seta.toml.

for (const figure of document.querySelectorAll("figure.level")) {
  const [columns, rows] = ["--columns", "--rows"].map((name) => figure.style.getPropertyValue(name));
  const image = figure.querySelector("img");
  const picked = figure.querySelector(".picked");
  image.addEventListener("click", ({ clientX, clientY }) => {
    const { left, top, width, height } = image.getBoundingClientRect();
    const cell = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
    const [x, y] = [cell((clientX - left) / width, columns), cell((clientY - top) / height, rows)];
    picked.style.setProperty("--x", x);
    picked.style.setProperty("--y", y);
    picked.hidden = false;
    figure.querySelector("output").textContent = `start = [${x}, ${y}]   or   exit = [${x}, ${y}]`;
  });
}
