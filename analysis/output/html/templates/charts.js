// Draws one chart at a time, so that the page answers in between.
"use strict";

const figures = JSON.parse(document.getElementById("figures").textContent);
const undrawn = [...document.querySelectorAll("[data-chart]")];

// A figure's `neighbours` has the id, place and neighbours of each point. Its last trace is
// left empty for the lines of the point in hand.
function showNeighbours(holder, { data, neighbours }) {
  const show = ({ points: [point] }) => {
    const own = neighbours[point.customdata];
    if (!own) return;
    const line = (axis) => own.to.flatMap((it) => [own[axis], neighbours[it][axis], null]);
    Plotly.restyle(holder, { x: [line("x")], y: [line("y")] }, data.length - 1);
  };
  holder.on("plotly_click", show);
}

function draw(holder) {
  const figure = figures[holder.dataset.chart];
  const layout = { ...figure.layout, ...(holder.clientWidth < 520 && figure.narrow) };
  const drawn = Plotly.newPlot(holder, figure.data, layout, {
    responsive: true,
    displaylogo: false,
    displayModeBar: Boolean(figure.neighbours),
    modeBarButtons: [["zoomIn2d", "zoomOut2d", "resetScale2d"]],
  });
  if (figure.neighbours) drawn.then(() => showNeighbours(holder, figure));
}

(function drawNext() {
  if (!undrawn.length) return void (document.body.dataset.charts = "drawn");
  draw(undrawn.shift());
  setTimeout(drawNext);
})();

addEventListener("beforeprint", () => {
  undrawn.splice(0).forEach(draw);
  for (const svg of document.querySelectorAll(".chart .main-svg")) {
    const [width, height] = ["width", "height"].map((name) => svg.getAttribute(name));
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    svg.closest(".chart").style.setProperty("--shape", width / height);
  }
});
addEventListener("afterprint", () => {
  for (const svg of document.querySelectorAll(".chart .main-svg")) svg.removeAttribute("viewBox");
});
