// Paging, sorting and searching the tables that pack.py packed. A site's text is only ever set as
// the text of a node.
"use strict";

const ROWS_AT_ONCE = 25;
const count = (number) => number.toLocaleString("en");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const unpacked = (async () => {
  const bytes = Uint8Array.from(atob(document.getElementById("pack").textContent), (it) => it.charCodeAt());
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const pack = await new Response(stream).json();
  for (const table of pack.tables) for (const column of table.columns) column.texts ??= pack.urls;
  return pack;
})();

const liveAddress = (pack, name) => (name.startsWith("/") ? pack.origin + name : name);

function cellContent(pack, column, row) {
  const code = column.codes[row];
  const text = column.texts[code];
  if (column.tones?.[code]) return element("span", { className: `badge ${column.tones[code]}` }, text);
  if (column.style !== "url" || !text) return text;
  if (document.getElementById("lookup")) {
    return element("a", { className: "url", href: `#page=${encodeURIComponent(text)}` }, text);
  }
  const isAPattern = text.includes("*");
  return element(isAPattern ? "span" : "a", { className: "url", href: liveAddress(pack, text) }, text);
}

// A URL may be pasted whole, and with its percent codes.
function spellings(pack, word) {
  const [before, ...after] = pack.origin ? word.split(`${new URL(pack.origin).host}/`) : [word];
  const path = after.length ? `/${after[0]}` : before;
  const letters = (codes) => new TextDecoder().decode(Uint8Array.from(codes.match(/\w\w/g), (it) => parseInt(it, 16)));
  return [word, path, path.replace(/(%[89a-f][0-9a-f])+/gi, letters)].map((it) => it.toLowerCase());
}

function rowsWith(pack, columns, rows, query) {
  for (const word of query.split(/\s+/).filter(Boolean)) {
    const forms = [...new Set(spellings(pack, word))];
    const hasIt = (text) => forms.some((it) => text.toLowerCase().includes(it));
    const found = new Map([...new Set(columns.map((it) => it.texts))].map((it) => [it, it.map(hasIt)]));
    const hits = columns.map((it) => found.get(it.texts));
    rows = rows.filter((row) => columns.some((it, place) => hits[place][it.codes[row]]));
  }
  return rows;
}

// Draws a table in `holder`. `chosen` are the rows to show, if not all.
function showTable(pack, holder, table, chosen) {
  const columns = table.columns.slice(0, table.shown);
  const held = columns[0]?.codes.length ?? 0;
  const all = chosen ?? Array.from({ length: held }, (_, row) => row);
  let rows = all;
  let start = 0;

  const name = holder.dataset.name;
  const search = element("input", { type: "search", placeholder: "Search", ariaLabel: `Search ${name}` });
  const status = element("p", { className: "count", role: "status" });
  const [back, on] = ["Previous", "Next"].map((it) => element("button", { type: "button" }, it));
  const body = element("tbody");
  const headings = columns.map((it) =>
    element("th", { scope: "col", className: it.style === "number" ? "number" : "", title: it.meaning ?? "" },
      element("button", { type: "button" }, it.label)));

  function said() {
    const range = rows.length > ROWS_AT_ONCE ? `${count(start + 1)}–${count(Math.min(start + ROWS_AT_ONCE, rows.length))} of ` : "";
    const noun = search.value.trim() ? ["match", "matches"] : ["row", "rows"];
    const shown = `${range}${count(rows.length)} ${noun[rows.length === 1 ? 0 : 1]}.`;
    if (chosen || held === table.total) return shown;
    const file = holder.dataset.file ? ` All are in ${holder.dataset.file}.` : "";
    return `${shown} This file holds the first ${count(held)} of ${count(table.total)} rows, so ` +
      `search and sorting do not look at the other ${count(table.total - held)}.${file}`;
  }

  function draw(from) {
    start = from;
    body.replaceChildren(...rows.slice(start, start + ROWS_AT_ONCE).map((row) =>
      element("tr", {}, ...columns.map((column) => {
        const isLong = column.style === "url" || column.texts[column.codes[row]].length > 24;
        const cell = element("td", { className: isLong ? "long" : column.style });
        cell.dataset.label = column.label;
        if (column.texts[column.codes[row]]) cell.append(cellContent(pack, column, row));
        return cell;
      }))));
    status.textContent = said();
    back.hidden = on.hidden = rows.length <= ROWS_AT_ONCE;
    back.disabled = !start;
    on.disabled = start + ROWS_AT_ONCE >= rows.length;
  }

  function find() {
    rows = rowsWith(pack, columns, all, search.value);
    draw(0);
  }

  function sortBy(heading, { codes, style }) {
    const ascending = heading.ariaSort ? heading.ariaSort === "descending" : style !== "number";
    for (const other of headings) other.ariaSort = null;
    heading.ariaSort = ascending ? "ascending" : "descending";
    const sign = ascending ? 1 : -1;
    all.sort((one, other) => !codes[one] - !codes[other] || sign * (codes[one] - codes[other]) || one - other);
    find();
  }

  search.oninput = find;
  search.hidden = all.length <= 3;
  back.onclick = () => draw(start - ROWS_AT_ONCE);
  on.onclick = () => draw(start + ROWS_AT_ONCE);
  headings.forEach((it, place) => (it.onclick = () => sortBy(it, columns[place])));
  const whole = element("table", { ariaLabel: name }, element("thead", {}, element("tr", {}, ...headings)), body);
  holder.replaceChildren(search, element("div", { className: "scroll" }, whole), element("div", { className: "pager" }, status, back, on));
  draw(0);
}

unpacked.then((pack) => {
  for (const holder of document.querySelectorAll("[data-table]")) {
    showTable(pack, holder, pack.tables[holder.dataset.table]);
  }
  document.body.dataset.tables = "ready";
});

addEventListener("beforeprint", () => {
  const closed = document.querySelectorAll("details:not([open])");
  for (const details of closed) details.open = true;
  const close = () => closed.forEach((details) => (details.open = false));
  addEventListener("afterprint", close, { once: true });
});
