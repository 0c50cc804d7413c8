// The report's view of one URL, at the address #page=…: its figures, issues and links.
"use strict";

const lookup = document.getElementById("lookup");

function rowsAbout(table, code) {
  const columns = table.about.map((it) => table.columns[it]).filter((it) => it.style === "url");
  return Array.from(table.columns[0]?.codes.keys() ?? []).filter((row) => columns.some((it) => it.codes[row] === code));
}

function tableSection(pack, title, table, rows) {
  const holder = element("div", { className: "rows" });
  holder.dataset.name = title;
  if (rows.length) showTable(pack, holder, table, rows);
  return [element("h3", {}, title), rows.length ? holder : element("p", { className: "empty" }, "There are none.")];
}

function figures(pack, pages, row) {
  const known = pages.columns.slice(1).filter((it) => it.texts[it.codes[row]]);
  const isLong = (it) => it.texts[it.codes[row]].length > 30;
  return element("dl", { className: "facts" }, ...known.sort((one, other) => isLong(other) - isLong(one)).map((it) =>
    element("div", { className: isLong(it) ? "wide" : "", title: it.meaning },
      element("dt", {}, it.label), element("dd", {}, cellContent(pack, it, row)))));
}

function issues(pack, code) {
  const tables = pack.tables.filter((it) => it.issue);
  const found = tables.map((it) => [it, rowsAbout(it, code)]).filter(([, rows]) => rows.length);
  const isCut = tables.some((it) => it.columns[0].codes.length < it.total);
  const said = isCut ? "This file lacks some findings, so there may be others." : found.length ? "" : "No finding names this URL.";
  return [
    ...found.flatMap(([table, rows]) => tableSection(pack, `Issue: ${table.issue}`, table, rows)),
    ...(said ? [element("h3", {}, "Issues"), element("p", { className: "empty" }, said)] : []),
  ];
}

function links(pack, pages, rowOf, code) {
  if (!pack.links) {
    return [element("h3", {}, "Links"), element("p", { className: "empty" }, lookup.dataset.withoutLinks)];
  }
  const sources = Object.keys(pack.links).filter((it) => pack.links[it].includes(code)).map(Number);
  const rows = (codes) => codes.map((it) => rowOf.get(it)).filter((it) => it !== undefined).sort((one, other) => one - other);
  return [
    ...tableSection(pack, "Pages that link here", pages, rows(sources)),
    ...(pack.links[code] ? tableSection(pack, "URLs of the site that its links reach", pages, rows(pack.links[code])) : []),
  ];
}

function showUrl(pack, name) {
  const code = pack.urls.indexOf(name);
  const pages = pack.tables[document.querySelector("#pages [data-table]").dataset.table];
  const rowOf = new Map(pages.columns[0].codes.map((it, row) => [it, row]));
  const isListed = rowOf.has(code);
  const address = liveAddress(pack, name);
  const why = pages.total > rowOf.size && name.startsWith("/") ? "is not among those that this file holds" : "is not among the site's pages";
  lookup.replaceChildren(
    element("header", {},
      element("h2", { className: "url" }, name),
      code > 0 ? element("a", { className: "button", href: address, target: "_blank" }, "Open it") : "",
      element("button", { type: "button", autofocus: true, onclick: () => lookup.close() }, "Close")),
    isListed ? figures(pack, pages, rowOf.get(code)) : element("p", { className: "empty" }, `This URL ${why}.`),
    ...issues(pack, code),
    ...(isListed ? links(pack, pages, rowOf, code) : []));
  if (!lookup.open) lookup.showModal();
  lookup.querySelector("[autofocus]").focus();
  lookup.scrollTop = 0;
}

async function followAddress() {
  const name = new URLSearchParams(location.hash.slice(1)).get("page");
  if (name) return showUrl(await unpacked, name);
  lookup.close();
  const section = document.getElementById(location.hash.slice(1));
  if (section?.tagName === "DETAILS") section.open = true;
}

if (lookup) {
  addEventListener("hashchange", followAddress);
  lookup.onclose = () => location.hash.startsWith("#page=") && !lookup.open && (location.hash = "closed");
  followAddress();
  // The tables grow as they are drawn, and push a section that the address names out of sight.
  unpacked.then(() => document.getElementById(location.hash.slice(1))?.scrollIntoView());
}
