// What the four jobs share: a form, and beside it the progress, the answer and the command.

import { ask } from "./ask.js";
import { element, Files, sentence } from "./dom.js";
import { Form } from "./form.js";

const QUIET_MILLISECONDS = 250;
const TYPING_MILLISECONDS = 400;

/** Return a function that calls `act` once it has not been called for a moment. */
export function afterTyping(act) {
  let timer;
  const later = () => {
    clearTimeout(timer);
    timer = setTimeout(act, TYPING_MILLISECONDS);
  };
  later.cancel = () => clearTimeout(timer);
  return later;
}

/** A subclass has `start()`, which answers the form, and `show(reply)` for its own replies. */
export class Panel {
  files = new Files();
  /** Whether the last answer stays in view while a slow one is made. */
  keepsAnswer = false;
  #running;

  /** `remember` is called whenever the form's state changes. */
  constructor(section, choices, remember) {
    section.append(document.getElementById("outcome").content.cloneNode(true));
    this.section = section;
    this.remember = remember;
    this.form = new Form(section.querySelector("form"), choices);
    this.answer = this.find(".answer");
    this.find(".stop").addEventListener("click", () => this.#stop());
    this.form.element.addEventListener("input", (event) => {
      this.edited(event.target);
      remember();
    });
    this.form.element.addEventListener("submit", (event) => {
      event.preventDefault();
      this.submitted(event.submitter);
    });
  }

  find(selector) {
    return this.section.querySelector(selector);
  }

  edited() {
    if (!this.#running && this.find(".verdict")) this.say("The form has changed since this answer.");
  }

  async submitted() {
    await this.run(this.section.id, this.form.fields, true);
  }

  say(text) {
    this.find(".status").textContent = text;
  }

  /** Do a job in place of any that is running. If it was `pressed` for, bring it into view. */
  async run(job, fields, pressed = false) {
    this.#running?.abort();
    const running = (this.#running = new AbortController());
    this.section.setAttribute("aria-busy", "true");
    this.find("progress").removeAttribute("value");
    let [cleared, command] = [false, ""];
    const clearOnce = () => {
      if (!cleared) this.#clear();
      cleared = true;
      this.#showCommand(command);
    };
    const slow = setTimeout(() => {
      if (running.signal.aborted) return;
      if (!this.keepsAnswer) clearOnce();
      this.#showWork(true);
      if (pressed) this.#bringIntoView();
    }, QUIET_MILLISECONDS);
    for await (const reply of ask(job, fields, running.signal)) {
      if (reply.status) this.say(reply.status);
      else if (reply.progress) this.find("progress").value = reply.progress;
      else if (reply.command) {
        command = reply.command;
        if (cleared) this.#showCommand(command);
      } else {
        clearOnce();
        this.#take(reply);
      }
    }
    clearTimeout(slow);
    if (running.signal.aborted) return;
    this.#finish();
    if (pressed) this.#bringIntoView();
  }

  #take(reply) {
    if (reply.error) {
      const message = sentence(reply.error);
      if (this.form.blame(reply.field, message)) {
        this.answer.append(element("p", { class: "aside" }, "See the message in the form."));
      } else {
        this.answer.append(element("p", { class: "error", role: "alert" }, message));
      }
    } else if (reply.remarks) {
      this.find(".remarks").append(...reply.remarks.map((text) => element("li", {}, sentence(text))));
    } else {
      this.show(reply);
    }
  }

  #clear() {
    this.form.forgive();
    this.files.release();
    this.answer.replaceChildren();
    this.find(".remarks").replaceChildren();
  }

  #showCommand(line) {
    this.find(".command code").textContent = line;
    this.find(".command").hidden = !line;
  }

  #showWork(isWorking) {
    const [bar, stop] = [this.find("progress"), this.find(".stop")];
    if (!isWorking) {
      if (document.activeElement === stop) this.find(".outcome").focus();
      this.say("");
    } else if (!this.find(".status").textContent.endsWith("…")) {
      this.say("Working…");
    }
    bar.hidden = stop.hidden = !isWorking;
    this.find(".outcome").classList.toggle("waiting", isWorking);
  }

  #finish() {
    this.#running = undefined;
    this.#showWork(false);
    this.section.removeAttribute("aria-busy");
    const verdict = this.find(".verdict");
    if (verdict) this.find(".status").append(element("span", { class: "unseen" }, verdict.textContent));
  }

  #stop() {
    this.#running?.abort();
    this.#finish();
    if (this.keepsAnswer) this.#clear();
    this.say(this.answer.hasChildNodes() ? "Stopped." : "Stopped, with no answer.");
  }

  #bringIntoView() {
    const [fault, outcome] = [this.find("form .error"), this.find(".outcome")];
    const { top } = outcome.getBoundingClientRect();
    if (fault) fault.scrollIntoView({ block: "nearest" });
    else if (top < 0 || top > innerHeight / 2) outcome.scrollIntoView();
  }
}
