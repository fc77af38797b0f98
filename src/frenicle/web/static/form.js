// A job's form: its fields as text, and the errors beside them.

import { element } from "./dom.js";

export class Form {
  #families = new Map();
  #family;

  /** `choices` holds, by name, the lists that the server offers for the form's menus. */
  constructor(form, choices) {
    this.element = form;
    this.controls = new Map([...form.querySelectorAll("[name]")].map((it) => [it.name, it]));
    for (const menu of form.querySelectorAll("[data-choices]")) {
      for (const choice of choices[menu.dataset.choices]) {
        const { name, label = name } = choice;
        menu.add(new Option(label, name, false, name === menu.dataset.first));
        if (menu.name === "family") this.#families.set(name, choice);
      }
    }
    for (const box of form.querySelectorAll("input, textarea")) {
      Object.assign(box, { spellcheck: false, autocomplete: "off", autocapitalize: "off" });
    }
    this.example = this.fields;
    this.#followFamily();
  }

  get fields() {
    const text = (it) => (it.type !== "checkbox" ? it.value : it.checked ? "on" : "");
    return Object.fromEntries([...this.controls].map(([name, it]) => [name, text(it)]));
  }

  set(fields) {
    for (const [name, text] of Object.entries(fields)) {
      const control = this.controls.get(name);
      if (!control) continue;
      if (control.options && ![...control.options].some((it) => it.value === text)) {
        control.add(new Option(text, text));
      }
      if (control.type === "checkbox") control.checked = Boolean(text);
      else control.value = text;
      if (text !== this.example[name]) this.#reveal(control);
    }
    this.#explainFamily();
  }

  /** Show an error beside its field, and return false if the form has no such field. */
  blame(name, message) {
    const control = this.controls.get(name);
    const label = control?.closest("label");
    if (!label) return false;
    const id = `${this.element.parentElement.id}-${name}-error`;
    document.getElementById(id)?.remove();
    const note = element("p", { id, class: "error", role: "alert" }, message);
    (label.closest(".pair") ?? label).after(note);
    control.setAttribute("aria-invalid", "true");
    control.setAttribute("aria-errormessage", id);
    this.#reveal(control);
    return true;
  }

  forgive() {
    for (const note of this.element.querySelectorAll(".error")) note.remove();
    for (const control of this.controls.values()) {
      control.removeAttribute("aria-invalid");
      control.removeAttribute("aria-errormessage");
    }
  }

  #reveal(control) {
    control.closest("details")?.setAttribute("open", "");
  }

  /** The size of a star means something else than that of a grid, so each kind has its own. */
  #followFamily() {
    this.controls.get("family").addEventListener("input", ({ target }) => {
      const { kind, starts } = this.#families.get(target.value) ?? {};
      this.set(starts && kind !== this.#family?.kind ? starts : {});
    });
  }

  #explainFamily() {
    this.#family = this.#families.get(this.controls.get("family").value);
    this.element.querySelector(".meaning").textContent = this.#family?.meaning ?? "";
    const totals = this.controls.get("totals");
    if (totals) totals.closest("div").hidden = !totals.value && !this.#family?.starts.totals;
  }
}
