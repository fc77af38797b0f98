// Worksheets: a preview that follows the form, and the PDF.

import { element } from "./dom.js";
import { afterTyping, Panel } from "./panel.js";

const MAX_SEED = 1_000_000;

export class Sheets extends Panel {
  keepsAnswer = true;
  #soon = afterTyping(() => this.start());

  constructor(...parts) {
    super(...parts);
    this.find(".download").addEventListener("click", () => {
      this.#soon.cancel();
      this.run("sheets", this.form.fields, true);
    });
    this.find(".others").addEventListener("click", () => {
      const seed = this.form.controls.get("seed");
      seed.value = ((Number(seed.value) || 0) % MAX_SEED) + 1;
      this.remember();
      this.run("preview", this.form.fields, true);
    });
  }

  start() {
    return this.run("preview", this.form.fields);
  }

  edited() {
    this.#soon();
  }

  show({ pages, documents }) {
    if (documents) {
      const links = Object.entries(documents).map(([name, content]) =>
        this.files.link(name, bytes(content), "application/pdf", `Save ${name}`));
      this.answer.prepend(element("div", { class: "actions" }, ...links));
      for (const link of links) link.click();
      return;
    }
    const shown = pages.map(({ svg, caption }) => element("figure", {},
      element("img", { src: this.files.address(svg, "image/svg+xml"), alt: `Preview: ${caption}` }),
      element("figcaption", {}, caption)));
    this.answer.append(element("div", { class: "pages" }, ...shown));
  }
}

function bytes(base64) {
  return Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
}
