// A bar chart of a table's last column. Text stays outside the drawing, to keep its size.

import { element, shape } from "./dom.js";

const MAX_LABELS = 9;

/** `bars` has a place and a height from 0 to 1 for each row. Places are whole, and may have gaps. */
export function barChart({ columns, rows, bars }) {
  const slots = bars.at(-1).place + 1;
  const [key, counted] = [columns[0], columns.at(-1)];
  const plot = shape("svg", { viewBox: `0 0 ${slots} 1`, preserveAspectRatio: "none" });
  const axis = element("div", { class: "axis" });
  const tallest = rows[bars.findIndex((bar) => bar.height === 1)];
  let labelled = -Infinity;
  bars.forEach(({ place, height }, index) => {
    const tip = shape("title", {}, `${key} ${rows[index][0]}: ${rows[index].at(-1)}`);
    plot.append(shape("rect", { x: place + 0.1, y: 1 - height, width: 0.8, height }, tip));
    if (place - labelled < slots / MAX_LABELS) return;
    labelled = place;
    axis.appendChild(element("span", {}, rows[index][0])).style.left = `${(100 * (place + 0.5)) / slots}%`;
  });
  const label = `A bar chart of the table that follows: ${counted} by ${key}`;
  return element("div", { class: "chart", role: "img", "aria-label": label },
    element("p", { class: "top" }, `${tallest?.at(-1) ?? 0} ${counted}`), plot, axis,
    element("p", { class: "key" }, key));
}
