// Starts the page, and keeps the job in view and every form's fields in the address.

import { ask } from "./ask.js";
import { Build } from "./build.js";
import { Count } from "./count.js";
import { Sheets } from "./sheets.js";
import { Solve } from "./solve.js";

const KINDS = { solve: Solve, count: Count, build: Build, sheets: Sheets };
const links = [...document.querySelectorAll("nav a")];
const panels = new Map();
const started = new Set();
let shown;

/** The address holds only what differs from the examples that the page opens on. */
function addressOf(job) {
  const state = new URLSearchParams({ job });
  for (const [id, { form }] of panels) {
    for (const [name, text] of Object.entries(form.fields)) {
      if (text !== form.example[name]) state.set(`${id}.${name}`, text);
    }
  }
  return `#${state}`;
}

function remember() {
  history.replaceState(null, "", addressOf(shown));
  for (const link of links) link.href = addressOf(link.dataset.job);
}

function followAddress() {
  const state = new URLSearchParams(location.hash.slice(1));
  shown = panels.has(state.get("job")) ? state.get("job") : "solve";
  for (const [id, { form, section }] of panels) {
    const before = JSON.stringify(form.fields);
    const fields = Object.entries(form.example);
    form.set(Object.fromEntries(fields.map(([name, text]) => [name, state.get(`${id}.${name}`) ?? text])));
    if (JSON.stringify(form.fields) !== before) started.delete(id);
    section.hidden = id !== shown;
  }
  for (const link of links) {
    link.setAttribute("aria-current", link.dataset.job === shown ? "page" : "false");
    if (link.dataset.job === shown) document.title = `${link.textContent} – frenicle`;
  }
  remember();
  if (!started.has(shown)) panels.get(shown).start();
  started.add(shown);
}

const starting = document.getElementById("starting");
for await (const { choices, error, status } of ask("choices", {})) {
  if (!choices) {
    starting.textContent = error ?? status;
    continue;
  }
  for (const [id, Kind] of Object.entries(KINDS)) {
    panels.set(id, new Kind(document.getElementById(id), choices, remember));
  }
  starting.remove();
  addEventListener("hashchange", followAddress);
  followAddress();
}
