// The parts that all views are made of. A string only ever becomes a text node, never markup.

/** @typedef {Node | string} Child */

/**
 * Makes an HTML element.
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {string} className @param {Child[]} children
 */
export function html(tag, className = "", ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * Makes an SVG element.
 * @param {keyof SVGElementTagNameMap} tag @param {Record<string, string | number>} attributes @param {Child[]} children
 * @returns {SVGElement}
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  element.append(...children);
  return element;
}

/** @param {string} id */
export const byId = id => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} title @param {Child[]} children */
export const card = (title, ...children) => html("section", "card", html("h2", "", title), ...children);

/** @param {string} label @param {string} figure @param {string} detail */
export const tile = (label, figure, detail) =>
  html("div", "card", html("div", "faint", label), html("div", "figure", figure), html("div", "faint", detail));

/** @param {string} text */
export const remark = text => html("p", "faint", text);

/**
 * Makes a table. A heading that starts with "#" is that of a column of numbers.
 * @param {string[]} headings @param {Child[][]} rows
 */
export function table(headings, rows) {
  const align = headings.map(heading => heading.startsWith("#") ? "number" : "");
  return html("table", "",
    html("thead", "", html("tr", "", ...headings.map((heading, i) => html("th", align[i], heading.replace("#", ""))))),
    html("tbody", "", ...rows.map(row => html("tr", "", ...row.map((cell, i) => html("td", align[i], cell))))));
}

/**
 * Shows a figure, and beside it a share from 0 to 1.
 * @param {string} figure @param {number} share
 */
export function bar(figure, share) {
  const fill = html("span");
  fill.style.width = `${100 * share}%`;
  return html("span", "number", figure, html("span", "bar", fill));
}

/**
 * Makes a button that is disabled while its action runs.
 * @param {string} label @param {() => unknown} action
 */
export function button(label, action, className = "") {
  const element = html("button", className, label);
  element.onclick = async () => {
    element.disabled = true;
    await attempt(action);
    element.disabled = false;
  };
  return element;
}

/**
 * Shows a line under the tabs, or hides it if the text is empty.
 * @param {string} text
 */
export function notify(text, className = "") {
  Object.assign(byId("notice"), {textContent: text, className, hidden: !text});
}

/**
 * Runs an action, shows its failure, and tells whether it succeeded.
 * @param {() => unknown} action
 */
export async function attempt(action) {
  try {
    await action();
    return true;
  } catch (error) {
    notify(error instanceof Error ? error.message : String(error), "error");
    return false;
  }
}

/**
 * Runs an action again and again, but never twice at once.
 * @param {number} pause in ms @param {() => unknown} action
 */
export async function repeat(pause, action) {
  for (let failed = false; ; await new Promise(resolve => setTimeout(resolve, pause))) {
    const succeeded = await attempt(action);
    if (failed && succeeded) {
      notify("");
    }
    failed = !succeeded;
  }
}

/** @param {number} n */
export const count = n => n.toLocaleString("en-US");

/** @param {number} n */
export function bytes(n) {
  const power = Math.min(Math.floor(Math.log2(Math.max(n, 1)) / 10), 4);
  return power ? `${Number((n / 1024 ** power).toFixed(1))} ${"KMGT"[power - 1]}iB` : `${n} B`;
}

/** @param {number} ns */
export function time(ns) {
  const seconds = Math.floor(ns / 1e9), minutes = Math.floor(seconds / 60);
  if (minutes > 0) {
    return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  }
  return seconds > 0 ? `${(ns / 1e9).toFixed(1)} s` : `${Number((ns / 1e6).toPrecision(3))} ms`;
}

/**
 * Cuts a name to fit, and keeps its end, which says the most.
 * @param {string} name @param {number} room
 */
export const tail = (name, room) => name.length <= room ? name : `…${name.slice(name.length - room + 1)}`;
