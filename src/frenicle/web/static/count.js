// Count: the chart by sum, the table and some of the squares.

import { barChart } from "./chart.js";
import { element, figure, paragraphs, sentence } from "./dom.js";
import { Panel } from "./panel.js";

export class Count extends Panel {
  start() {
    return this.run("count", this.form.fields);
  }

  show({ title, verdict, lines, table, squares }) {
    if (squares) {
      const gallery = element("div", { class: "gallery" }, ...squares.map(figure));
      this.answer.append(element("h3", {}, "Some of them"), gallery);
      return;
    }
    this.answer.append(element("h3", {}, sentence(title)), element("p", { class: "verdict" }, verdict));
    this.answer.append(...paragraphs(lines));
    if (!table.rows.length) return;
    if (table.rows.length > 1) this.answer.append(barChart(table));
    const download = this.files.link("counts.csv", table.csv, "text/csv", "Download the table");
    this.answer.append(tableOf(table), element("div", { class: "actions" }, download));
  }
}

function tableOf({ columns, rows, footer }) {
  const line = ([key, ...counts]) => element("tr", {},
    element("th", { scope: "row" }, key), ...counts.map((it) => element("td", {}, it)));
  const table = element("table", {},
    element("thead", {}, element("tr", {}, ...columns.map((it) => element("th", { scope: "col" }, it)))),
    element("tbody", {}, ...rows.map(line)),
    element("tfoot", {}, ...(rows.length > 1 ? [line(footer)] : [])));
  const attributes = { class: "table", tabindex: 0, role: "region", "aria-label": "The counts" };
  return element("div", attributes, table);
}
