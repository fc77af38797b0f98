// A worked solution, one step at a time, with the lines of that step lit up.

import { cellsOf, describe, element } from "./dom.js";

/**
 * `picture` shows the whole answer and `said` tells of it, so both are held back until their time.
 * It opens with `taken` steps taken, and tells `moved` of each change.
 */
export function stepper(steps, picture, said, taken, moved) {
  const cells = cellsOf(picture);
  const button = (text, kind = "") => element("button", { type: "button", class: kind }, text);
  const [back, next, all] = [button("Back"), button("Next step", "main next"), button("Show all")];
  const now = element("p", { class: "now", "aria-live": "polite" });
  const earlier = element("ol", { class: "earlier" });

  function go(wanted) {
    taken = Math.max(0, Math.min(steps.length, Math.trunc(wanted) || 0));
    const step = steps[taken - 1];
    const isOver = taken === steps.length;
    const toCome = new Set(steps.slice(taken).map((it) => it.cell));
    cells.forEach((cell, index) => {
      cell.classList.toggle("to-come", toCome.has(index));
      cell.classList.toggle("lit", Boolean(step?.lit.includes(index)));
      cell.classList.toggle("found", step?.cell === index);
    });
    describe(picture);
    const count = step ? `Step ${taken} of ${steps.length}. ` : `${steps.length} steps. `;
    now.replaceChildren(element("b", {}, count), step?.text ?? "Try each one yourself first.");
    const before = steps.slice(0, Math.max(0, taken - 1));
    earlier.replaceChildren(...before.map((it) => element("li", {}, it.text)));
    said.hidden = !isOver;
    // A button that is truly disabled would drop the keyboard's place.
    back.setAttribute("aria-disabled", taken === 0);
    for (const it of [next, all]) it.setAttribute("aria-disabled", isOver);
    moved(taken);
  }

  back.addEventListener("click", () => go(taken - 1));
  next.addEventListener("click", () => go(taken + 1));
  all.addEventListener("click", () => go(steps.length));
  go(taken);
  const buttons = element("div", { class: "actions" }, back, next, all);
  return element("div", { class: "steps" }, buttons, now, said, earlier);
}
