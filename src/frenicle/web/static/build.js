// Build: a construction, its stages, and the solver's word on it.

import { element, figure, paragraphs } from "./dom.js";
import { afterTyping, Panel } from "./panel.js";

export class Build extends Panel {
  #soon = afterTyping(() => this.start());

  start() {
    return this.run("build", this.form.fields);
  }

  edited() {
    this.#soon();
  }

  submitted() {
    this.#soon.cancel();
    return super.submitted();
  }

  show({ picture, stages, stagesTitle, verdict, isGood }) {
    if (verdict) {
      this.find("figure").after(...paragraphs([verdict], { class: `verdict ${isGood ? "good" : "bad"}` }));
      return;
    }
    this.answer.append(figure(picture));
    if (!stages.length) return;
    const gallery = element("div", { class: "gallery stages" }, ...stages.map(figure));
    this.answer.append(element("h3", {}, stagesTitle), gallery);
  }
}
