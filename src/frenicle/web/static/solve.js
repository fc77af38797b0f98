// Solve: completing a figure, checking it, or taking its steps.

import { ask } from "./ask.js";
import { element, figure, paragraphs, sentence } from "./dom.js";
import { Editor } from "./editor.js";
import { afterTyping, Panel } from "./panel.js";
import { stepper } from "./steps.js";

export class Solve extends Panel {
  #editor = new Editor(this.find(".editor"));
  /** Whether the figure is a grid, a star and so on. */
  #kind;
  #drawnShape;
  /** Whether the text could not be read, so that the cells do not show it. */
  #isUnread = false;
  #drawing;
  /** The drawing that is due or under way, which an answer must wait for. */
  #due;
  #drawn = Promise.resolve();
  #soon = afterTyping(() => this.#catchUp());
  /** What a pasted text says of its problem. It moves to the fields when the text is replaced. */
  #stated = {};

  constructor(...parts) {
    super(...parts);
    this.find(".clear").addEventListener("click", () => {
      this.#editor.words = [];
      this.#stated = {};
      this.#typed();
      this.#editor.rows[0]?.[0].focus();
      super.edited();
      this.remember();
    });
    this.#editor.place.addEventListener("paste", (event) => {
      const grid = event.clipboardData.getData("text");
      if (!/[\n;]/.test(grid.trim())) return;
      event.preventDefault();
      this.form.set({ grid });
      this.form.controls.get("grid").dispatchEvent(new Event("input", { bubbles: true }));
    });
  }

  async start() {
    this.section.setAttribute("aria-busy", "true");
    await this.#draw({ grid: "" });
    await this.#read();
    await this.#solve(false);
  }

  edited(control) {
    super.edited();
    if (this.#editor.place.contains(control)) this.#typed();
    else if (control.name === "grid") this.#later(() => this.#read());
    else if (["family", "size", "totals"].includes(control.name)) this.#later(() => this.#reshape(control.name));
  }

  async submitted(button) {
    this.section.setAttribute("aria-busy", "true");
    this.form.set({ action: button?.value ?? "complete", at: "0" });
    await this.#catchUp();
    this.remember();
    await this.#solve(true);
    this.find(".next")?.focus({ preventScroll: true });
  }

  show({ parts, isGood, steps, legend }) {
    const made = parts.map((part) => {
      if (part.svg) return figure(part);
      return part.lines ? element("pre", {}, part.lines) : paragraphs([part.text])[0];
    });
    made.find((it) => it.matches("p"))?.classList.add("verdict", isGood ? "good" : "bad");
    if (!steps) {
      this.answer.append(...made);
      return;
    }
    const numbers = made.findLast((it) => it.matches("figure"));
    const said = element("div", { class: "said" }, ...made.filter((it) => it !== numbers));
    const taking = stepper(steps, numbers.querySelector("svg"), said, Number(this.form.fields.at), (at) => {
      this.form.set({ at: String(at) });
      this.remember();
    });
    this.answer.append(numbers, taking, ...paragraphs(legend, { class: "aside" }));
  }

  /** A pasted text has whatever size it looks to have. */
  #solve(pressed) {
    const fields = this.form.fields;
    return this.run("solve", fields.grid === this.#editor.text ? fields : { ...fields, size: "" }, pressed);
  }

  #later(redraw) {
    this.#due = redraw;
    this.#soon();
  }

  #catchUp() {
    if (this.#due) this.#drawn = this.#due().then(this.remember);
    this.#due = undefined;
    return this.#drawn;
  }

  #typed() {
    this.form.set({ ...this.#stated, grid: this.#editor.text });
    [this.#stated, this.#isUnread] = [{}, false];
  }

  get #shape() {
    const { family, size, totals } = this.form.fields;
    return `${family} ${size} ${totals}`;
  }

  async #read() {
    const { grid } = this.form.fields;
    [this.#stated, this.#isUnread] = [{}, false];
    if (!grid.trim()) this.#editor.words = [];
    else if (this.#shape === this.#drawnShape && this.#editor.take(grid)) this.form.forgive();
    else this.#isUnread = !(await this.#draw({}));
  }

  /** Keep what was typed, as far as it fits a figure of its kind. Read a pasted text again. */
  async #reshape(field) {
    const [words, kind, stated] = [this.#editor.words, this.#kind, this.#stated];
    const isPasted = this.form.fields.grid !== this.#editor.text;
    if (!(await this.#draw({ grid: "" }))) return;
    if (this.#isUnread || (isPasted && field === "family")) {
      await this.#read();
      return;
    }
    if (kind === this.#kind) this.#editor.words = words;
    this.#stated = stated;
    this.#typed();
  }

  async #draw(changes) {
    this.#drawing?.abort();
    this.#drawing = new AbortController();
    let isDrawn = false;
    for await (const reply of ask("figure", { ...this.form.fields, ...changes }, this.#drawing.signal)) {
      if (reply.error) this.form.blame(reply.field ?? "grid", sentence(reply.error));
      if (!reply.svg) continue;
      this.form.forgive();
      this.form.set(reply.fields);
      this.#editor.draw(reply.svg, reply.names);
      this.#editor.words = reply.words;
      this.#drawnShape = this.#shape;
      [this.#stated, this.#kind, isDrawn] = [reply.stated, reply.kind, true];
    }
    return isDrawn;
  }
}
