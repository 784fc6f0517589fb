// The memory areas and the collector's pauses over the last minutes.

import * as api from "./api.js";
import {bytes, card, count, html, remark, repeat, svg, table, tile, time} from "./ui.js";

const shortestSpan = 20e9, longestSpan = 300e9;
const width = 360, height = 128, left = 54, top = 8, bottom = height - 18;
const titles = {eden: "Eden", survivor: "Survivors", old: "Old", metaspace: "Metaspace", code: "Code cache", direct: "Direct memory"};

/** @typedef {{from: number, to: number}} Span */
/** @typedef {(value: number) => number} Scale */

/**
 * Draws axes, and has plot draw within them.
 * @param {string} kind @param {Span} span @param {number} most @param {(n: number) => string} format
 * @param {(x: Scale, y: Scale) => SVGElement[]} plot
 */
function chart(kind, span, most, format, plot) {
  /** @type {Scale} */
  const x = when => left + (width - left - 2) * (when - span.from) / (span.to - span.from);
  /** @type {Scale} */
  const y = value => bottom - (bottom - top) * value / most;
  return svg("svg", {class: `chart ${kind}`, viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${kind} over time`},
    ...[0, most / 2, most].flatMap(value => [
      svg("line", {class: "rule", x1: left, x2: width, y1: y(value), y2: y(value)}),
      svg("text", {x: left - 6, y: y(value) + 4, "text-anchor": "end"}, value ? format(value) : "0"),
    ]),
    svg("text", {x: left, y: height - 3}, `${time(span.to - span.from)} ago`),
    svg("text", {x: width, y: height - 3, "text-anchor": "end"}, "now"),
    ...plot(x, y));
}

/** @param {string} title @param {string} detail @param {Node} body */
const chartCard = (title, detail, body) =>
  html("section", "card", html("div", "heading", html("h2", "", title), html("span", "faint number", detail)), body);

/** @param {string} kind @param {string} title @param {api.Status[]} history @param {Span} span */
function areaCard(kind, title, history, span) {
  const points = history.flatMap(s => s.areas.filter(a => a.kind === kind).map(a => ({when: s.uptime, ...a})));
  if (!points.length) {
    return card(title, remark("This VM does not report it."));
  }
  const now = points[points.length - 1], most = 2 ** Math.ceil(Math.log2(Math.max(1024, ...points.map(p => p.committed))));
  return chartCard(title, `${bytes(now.used)} of ${bytes(now.committed)} committed`, chart(kind, span, most, bytes, (x, y) => {
    const line = (/** @type {"used" | "committed"} */ key) => points.map(p => `${x(p.when)},${y(p[key])}`).join(" ");
    return [
      svg("polygon", {class: "area", points: `${x(points[0].when)},${bottom} ${line("used")} ${x(now.when)},${bottom}`}),
      svg("polyline", {class: "committed", points: line("committed")}),
      svg("polyline", {class: "used", points: line("used")}),
    ];
  }));
}

/** @param {api.Pause[]} pauses @param {Span} span */
function pausesCard(pauses, span) {
  const longest = Math.max(0, ...pauses.map(p => p.duration)), most = 1e6 * 2 ** Math.ceil(Math.log2(Math.max(longest / 1e6, 1)));
  const body = chart("pauses", span, most, time, (x, y) => pauses.map(p => {
    const tall = Math.max(bottom - y(p.duration), 1.5);
    return svg("rect", {class: "pause", x: x(p.start) - 1, y: bottom - tall, width: 3, height: tall, rx: 1},
      svg("title", {}, `${p.kind}${p.cause ? ` (${p.cause})` : ""}: ${time(p.duration)}`));
  }));
  return chartCard("Pauses", pauses.length ? `longest ${time(longest)}` : "none lately", body);
}

/** @param {api.Status} now */
function tiles({heap, collectors, uptime, threads, classes}) {
  const spent = (collectors ?? []).reduce((sum, c) => sum + c.time, 0);
  return html("div", "tiles",
    tile("Heap in use", bytes(heap.used), `of at most ${bytes(heap.max)}`),
    tile("Heap committed", bytes(heap.committed), "taken from the system"),
    tile("Collecting", `${(100 * spent / uptime).toFixed(2)}%`, `of ${time(uptime)} up`),
    tile("Threads", count(threads), "alive"),
    tile("Classes", count(classes), "loaded"));
}

/** @param {api.StringTable} t */
const stringsCard = t => card("String table", table(["Interned strings", "#"], [
  ["Entries", count(t.entries)], ["Size", bytes(t.bytes)], ["Slots", count(t.slots)], ["Longest search", count(t.longestSearch)],
]));

/** @param {number} pid */
export function memoryView(pid) {
  const element = html("div", "stack");
  /** @type {api.Status[]} */
  let history = [];
  /** @type {Map<number, api.Pause>} */
  const pauses = new Map();
  /** @type {api.StringTable} */
  let strings;
  let turn = 0;
  repeat(1000, async () => {
    if (turn % 10 === 0) { // HotSpot walks the table to answer
      strings = await api.strings(pid);
    }
    turn++;
    const now = await api.status(pid);
    history = [...history.filter(s => s.uptime > now.uptime - longestSpan), now];
    const span = {from: Math.min(history[0].uptime, now.uptime - shortestSpan), to: now.uptime};
    now.pauses?.forEach(p => pauses.set(p.start, p));
    pauses.forEach(p => p.start < span.from && pauses.delete(p.start));
    element.replaceChildren(tiles(now), html("div", "charts",
      ...Object.entries(titles).map(([kind, title]) => areaCard(kind, title, history, span)),
      pausesCard([...pauses.values()], span),
      card("Collectors", table(["Name", "#Runs", "#Time"], (now.collectors ?? []).map(c => [c.name, count(c.count), time(c.time)]))),
      stringsCard(strings)));
  });
  return element;
}
