// A drawn figure with a box to type into on each cell, and its cells as text.

import { cellsOf, drawing, element } from "./dom.js";

export class Editor {
  /** The boxes, row by row. */
  rows = [];

  constructor(place) {
    this.place = place;
    place.addEventListener("keydown", (event) => this.#move(event));
    place.addEventListener("focusin", ({ target }) => target.select?.());
    place.addEventListener("input", ({ target }) => fit(target));
  }

  /** Draw an empty figure. `names` has what each cell is called, row by row. */
  draw(svg, names) {
    const picture = drawing(svg);
    picture.setAttribute("aria-hidden", "true");
    this.rows = names.map((row) => row.map((name) => element("input", {
      "aria-label": name, autocomplete: "off", autocapitalize: "off", spellcheck: "false",
    })));
    const { width, height } = picture.viewBox.baseVal;
    const boxes = this.rows.flat();
    cellsOf(picture).forEach(({ dataset }, index) => {
      boxes[index].style.left = `${(100 * dataset.x) / width}%`;
      boxes[index].style.top = `${(100 * dataset.y) / height}%`;
    });
    const board = element("div", {}, picture, ...boxes);
    board.style.setProperty("--across", picture.style.getPropertyValue("--across"));
    board.classList.toggle("round", !picture.querySelector("rect.tile"));
    this.place.replaceChildren(board);
  }

  get words() {
    return this.rows.map((row) => row.map((box) => box.value.trim()));
  }

  set words(words) {
    this.rows.forEach((row, r) => row.forEach((box, c) => {
      box.value = words[r]?.[c] ?? "";
      fit(box);
    }));
  }

  /** Cells such as 1 1/2 need bars round them. */
  get text() {
    const rows = this.words.map((row) => row.map((word) => word || "."));
    if (!rows.flat().some((word) => /[\s,;]/.test(word))) return rows.map((row) => row.join(" ")).join("; ");
    return rows.map((row) => `| ${row.join(" | ")} |`).join("\n");
  }

  /** Fill the boxes from a text such as `text` gives, and return false if it is not one. */
  take(text) {
    const words = /[\n|]/.test(text)
      ? text.split("\n").map((row) => ` ${row} `.split(" | ").slice(1, -1))
      : text.split("; ").map((row) => row.split(" "));
    const lengths = (rows) => rows.map((row) => row.length).join();
    if (lengths(words) !== lengths(this.rows)) return false;
    this.words = words.map((row) => row.map((word) => (word === "." ? "" : word)));
    return true;
  }

  /** The arrow keys go from cell to cell, once the caret is at the edge of a cell's text. */
  #move(event) {
    const box = event.target;
    const boxes = this.rows.flat();
    const row = this.rows.findIndex((it) => it.includes(box));
    const distance = (other) => Math.abs(other.offsetLeft - box.offsetLeft);
    const nearest = (others = []) => [...others].sort((a, b) => distance(a) - distance(b))[0];
    const next = {
      ArrowLeft: box.selectionStart === 0 && boxes[boxes.indexOf(box) - 1],
      ArrowRight: box.selectionEnd === box.value.length && boxes[boxes.indexOf(box) + 1],
      ArrowUp: nearest(this.rows[row - 1]),
      ArrowDown: nearest(this.rows[row + 1]),
    }[event.key];
    if (!next || event.shiftKey || event.altKey) return;
    event.preventDefault();
    next.focus();
  }
}

function fit(box) {
  box.style.setProperty("--length", box.value.length);
}
