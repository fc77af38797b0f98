// Making elements. A string among the children is always text, never markup.

export function element(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function shape(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

function filled(made, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Start with a capital, unless the text starts with an unknown, as "a = 2" does. */
export function sentence(text) {
  return /^[a-z]{2,}[ ,:]|^a [a-z]{2}/.test(text) ? text[0].toUpperCase() + text.slice(1) : text;
}

export function paragraphs(lines, attributes = {}) {
  return lines.map((line) => element("p", attributes, sentence(line)));
}

/** Make a drawing from the server's SVG, in which all text is escaped. */
export function drawing(markup) {
  const svg = document.adoptNode(new DOMParser().parseFromString(markup, "image/svg+xml").documentElement);
  svg.style.setProperty("--across", svg.viewBox.baseVal.width / cellsOf(svg)[0].dataset.size);
  svg.setAttribute("role", "img");
  describe(svg);
  return svg;
}

/** Label a drawing with its cells, row by row, for those who cannot see it. */
export function describe(svg) {
  const rows = [];
  for (const cell of cellsOf(svg)) {
    const words = [...cell.querySelectorAll(":not(.to-come) > .value, :not(.to-come) > .fraction > .value")];
    const word = words.map((it) => it.textContent).join(" ").replace(/ (\d+)$/, "/$1") || "blank";
    (rows[cell.dataset.row - 1] ??= []).push(cell.matches(".conflict, .stray") ? `${word} (marked)` : word);
  }
  svg.setAttribute("aria-label", rows.map((row, r) => `Row ${r + 1}: ${row.join(", ")}.`).join(" "));
}

export function figure({ svg, caption }) {
  const below = caption ? [element("figcaption", {}, caption)] : [];
  return element("figure", {}, drawing(svg), ...below);
}

export function cellsOf(svg) {
  return [...svg.querySelectorAll("g[data-cell]")];
}

/** Keeps the files that an answer offers, until the next answer takes their place. */
export class Files {
  #addresses = [];

  address(content, type) {
    this.#addresses.push(URL.createObjectURL(new Blob([content], { type })));
    return this.#addresses.at(-1);
  }

  link(name, content, type, text) {
    const href = this.address(content, type);
    return element("a", { href, download: name, class: "button" }, text);
  }

  release() {
    for (const address of this.#addresses.splice(0)) URL.revokeObjectURL(address);
  }
}
