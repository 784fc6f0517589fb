// Flame graphs of processor time and of allocation. The server lays out the boxes.

import * as api from "./api.js";
import {button, bytes, card, html, notify, remark, svg, tail, time} from "./ui.js";

const row = 20, letter = 7.3;

/** @param {string} title @param {api.Box[]} boxes @param {(n: number) => string} format @param {number} width */
function graph(title, boxes, format, width) {
  if (!boxes.length) {
    return card(title, remark("There were no samples."));
  }
  const figure = svg("svg", {class: "flame"});
  /**
   * Lets one box fill the width.
   * @param {api.Box} focus
   */
  const zoom = focus => {
    const scale = width / focus.value, groups = document.createDocumentFragment();
    let rows = 0;
    for (const box of boxes) {
      const x = Math.max((box.start - focus.start) * scale, 0), y = box.depth * row;
      const span = Math.min((box.start + box.value - focus.start) * scale, width) - x, room = Math.floor(span / letter) - 1;
      if (span < 1) {
        continue;
      }
      const group = svg("g", {},
        svg("title", {}, `${box.name}\n${format(box.value)}, ${(100 * box.value / boxes[0].value).toFixed(1)}%`),
        svg("rect", {class: box.role, x, y, width: span, height: row, rx: 3}),
        svg("text", {x: x + 4, y: y + 14}, room > 2 ? tail(box.name, room) : ""));
      group.onclick = () => zoom(box);
      groups.append(group);
      rows = Math.max(rows, box.depth + 1);
    }
    figure.setAttribute("viewBox", `0 0 ${width} ${rows * row}`);
    figure.replaceChildren(groups);
  };
  zoom(boxes[0]);
  return card(`${title}: ${format(boxes[0].value)}`, figure);
}

/** @param {number} pid @param {boolean} isLungo */
export function flameView(pid, isLungo) {
  if (!isLungo) {
    return card("Profile", remark("Only Lungo can be sampled this way. Run the program with lungo in place of java."));
  }
  const graphs = html("div", "stack");
  const seconds = html("select", "", ...[1, 5, 10, 30, 60].map(n => new Option(`${n} s`, String(n), false, n === 5)));
  seconds.setAttribute("aria-label", "Duration");
  const record = button("Record", async () => {
    notify(`Sampling for ${seconds.value} s…`);
    const {cpu, alloc} = await api.profile(pid, seconds.value), width = Math.max(document.body.clientWidth - 82, 300);
    notify("");
    graphs.replaceChildren(graph("Processor time", cpu, time, width), graph("Allocation", alloc, bytes, width));
  }, "primary");
  const hint = html("span", "faint", "Callers are above what they call. Click a box to zoom in, and the top one to zoom out.");
  return html("div", "stack", html("div", "toolbar", Object.assign(record, {id: "record"}), seconds, hint), graphs);
}
