// Comforts. Every view works without them.
"use strict";

// While a page waits for something, its figures are kept fresh. When the wait ends, it loads anew.
async function keepWaiting(waits) {
  try {
    const answer = await fetch(location.href);
    const now = new DOMParser().parseFromString(await answer.text(), "text/html").querySelector("[data-waits]");
    if (answer.redirected) return location.replace(answer.url);
    if (!now || now.dataset.stage !== waits.dataset.stage) return location.reload();
    if (now.textContent !== waits.textContent) waits.replaceChildren(...now.childNodes);
  } catch {
    waits.textContent = "The explorer does not answer. If it was stopped, start it again and open its new address.";
  }
  setTimeout(keepWaiting, 700, waits);
}
const waits = document.querySelector("[data-waits]");
if (waits) setTimeout(keepWaiting, 400, waits);

// An address names only what was chosen.
document.getElementById("view")?.addEventListener("formdata", ({ formData, target }) => {
  for (const [name, value] of [...formData]) if (!value && /^(q$|f\.)/.test(name)) formData.delete(name);
  const boxes = [...target.querySelectorAll("[name=c]")];
  if (boxes.every((it) => it.checked === "first" in it.dataset)) formData.delete("c");
});

addEventListener("click", async ({ target }) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
  if (target.dataset.adds) {
    const list = document.querySelector(`.${target.dataset.adds}`);
    const added = list.appendChild(list.lastElementChild.cloneNode(true));
    for (const input of added.querySelectorAll("input")) input.value = "";
    added.firstElementChild.focus();
  }
  if (target.dataset.copies) {
    const text = document.getElementById(target.dataset.copies);
    try {
      await navigator.clipboard.writeText(text.value);
      target.textContent = "Copied ✓";
    } catch {
      text.closest("details").open = true;
      text.select();
    }
  }
});

addEventListener("keydown", (event) => {
  if (event.key === "Escape") for (const menu of document.querySelectorAll(".menu[open]")) menu.open = false;
  if (event.key === "/" && !event.target.matches("input, textarea, select")) {
    event.preventDefault();
    document.getElementById("find")?.focus();
  }
});
