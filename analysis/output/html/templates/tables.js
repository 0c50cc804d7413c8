// Sorting and searching. The tables are whole without this script.
"use strict";

const inOrder = new Intl.Collator(undefined, { numeric: true }).compare;

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const isNumeric = heading.classList.contains("number");
  const before = heading.getAttribute("aria-sort");
  const ascending = before ? before === "descending" : !isNumeric;
  for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const rows = [...body.rows].sort((...pair) => {
    const [one, other] = pair.map((row) => row.cells[heading.cellIndex]);
    const emptyLast = !one.textContent - !other.textContent;
    const order = isNumeric
      ? one.dataset.n - other.dataset.n
      : inOrder(one.textContent, other.textContent);
    return emptyLast || (ascending ? order : -order) || 0;
  });
  body.append(...rows);
}

function search(holder, query) {
  const wanted = query.toLowerCase().split(/\s+/).filter(Boolean);
  let matches = 0;
  for (const row of holder.querySelector("tbody").rows) {
    const said = [...row.cells].map((cell) => `${cell.textContent} ${cell.firstChild?.href ?? ""}`);
    const text = said.join(" ").toLowerCase();
    row.hidden = !wanted.every((word) => text.includes(word));
    matches += !row.hidden;
  }
  holder.querySelector("[role=status]").textContent = wanted.length ? `Matches: ${matches}.` : "";
}

for (const input of document.querySelectorAll(".rows input")) {
  input.hidden = false;
  input.addEventListener("input", () => search(input.parentNode, input.value));
}
for (const heading of document.querySelectorAll(".rows th")) {
  heading.addEventListener("click", () => sortBy(heading));
}

addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  for (const details of closed) details.open = true;
  const close = () => closed.forEach((details) => (details.open = false));
  addEventListener("afterprint", close, { once: true });
});
