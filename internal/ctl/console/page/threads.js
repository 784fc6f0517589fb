// Deadlocks, threads by their use of the processors, and one thread's frames.

import * as api from "./api.js";
import {attempt, bar, button, card, html, remark, repeat, svg, table, tail} from "./ui.js";

/**
 * Draws threads in a row, with the lock that each waits for below it. An arrow leads from a thread to that
 * lock, and from the lock to the thread that holds it.
 * @param {api.Link[]} links
 */
function cycle(links) {
  const column = 400, boxWidth = 290, boxHeight = 48, threadY = 26, lockY = 120, width = column * links.length;
  /** @param {number} x @param {number} y @param {string} kind @param {string} name @param {string} detail */
  const box = (x, y, kind, name, detail) => svg("g", {}, svg("title", {}, `${name}\n${detail}`),
    svg("rect", {class: kind, x: x - boxWidth / 2, y, width: boxWidth, height: boxHeight, rx: kind === "lock" ? 24 : 8}),
    svg("text", {class: "name", x, y: y + 20}, tail(name, 32)), svg("text", {x, y: y + 37}, tail(detail, 44)));
  /** @param {string} d */
  const arrow = d => svg("path", {class: "arrow", d, "marker-end": "url(#head)"});
  const figure = svg("svg", {class: "cycle", viewBox: `0 0 ${width} 176`, role: "img", "aria-label": "The cycle of threads and locks"},
    svg("marker", {id: "head", viewBox: "0 0 8 8", refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: "auto"},
      svg("path", {class: "head", d: "M0 0L8 4L0 8z"})),
    ...links.flatMap((link, i) => {
      const x = column * (i + 0.5), gap = column * (i + 1), isLast = i === links.length - 1;
      const from = `M${x + boxWidth / 2} ${lockY + boxHeight / 2}`;
      return [
        box(x, threadY, "thread", link.thread, link.at),
        box(x, lockY, "lock", link.lock.class.replace(/.*\./, ""), link.lock.address),
        arrow(`M${x} ${threadY + boxHeight}V${lockY}`),
        svg("text", {x: x + 32, y: 101}, "waits for"),
        arrow(isLast ? `${from}H${gap - 4}V4H${column / 2}V${threadY}` : `${from}H${gap}V${threadY + boxHeight / 2}H${x + column - boxWidth / 2}`),
        svg("text", {x: gap - 30, y: 101}, "held by"),
      ];
    }));
  Object.assign(figure.style, {maxWidth: `${width}px`, minWidth: `${width * 0.7}px`});
  return html("section", "card alarm", html("h2", "", "Deadlock"), figure);
}

/** @param {string} title @param {?api.Value[]} values */
const valuesTable = (title, values) => values?.length
  ? [html("h3", "", title), table(["#Slot", "Name", "Type", "Value"],
    values.map(v => [String(v.slot), v.name ?? "", html("code", "faint", v.type), html("code", "", v.text)]))]
  : [html("h3", "", `${title}: none`)];

/** @param {api.Frame} f @param {boolean} open */
function frameDetails(f, open) {
  const place = f.line ? `(${f.file}:${f.line})` : "";
  const summary = html("summary", "", html("code", "", `${f.class}.${f.method}${place}`), html("span", "state", ` ${f.tier}`));
  const body = f.code?.length ? [
    html("h3", "", `Bytecode, at pc ${f.bci}`),
    ...f.code.map(i => html("div", i.bci === f.bci ? "mono current" : "mono faint", `${i.bci}: ${i.text}`)),
  ] : [];
  return Object.assign(html("details", "frame", summary, ...body, ...valuesTable("Locals", f.locals), ...valuesTable("Operand stack", f.stack)), {open});
}

/** @param {number} pid @param {api.Thread} thread @param {string} at the frame to open */
async function liveFrames(pid, thread, at) {
  const {frames, omitted} = await api.frames(pid, thread.id);
  const first = frames?.findIndex(f => at.startsWith(`${f.class}.${f.method}(`));
  return [...(frames ?? []).map((f, i) => frameDetails(f, i === first)), ...omitted ? [remark(`${omitted} older frames are not shown.`)] : []];
}

/** @param {api.Thread} thread */
const dumpedFrames = thread => [
  ...thread.frames.flatMap(f => [html("div", "mono", f.text), ...(f.notes ?? []).map(note => html("div", "mono note", note))]),
  remark("On Lungo, each frame also shows its bytecode, locals and operand stack."),
];

/** @param {number} pid @param {boolean} isLungo */
export function threadsView(pid, isLungo) {
  const deadlocks = html("div", "stack"), list = html("section", "card");
  const detail = card("Frames", remark("Choose a thread."));
  const element = html("div", "stack", deadlocks, html("div", "halves", list, detail));
  let chosen = 0, shownDeadlocks = "";

  /** @param {api.Thread} thread @param {string} at */
  const choose = async (thread, at) => {
    const frames = isLungo ? await liveFrames(pid, thread, at) : dumpedFrames(thread);
    chosen = thread.nid;
    detail.replaceChildren(html("h2", "", `Frames of ${thread.name}`), ...frames);
  };

  const refresh = async () => {
    const dump = await api.threads(pid), threads = new Map(dump.threads.map(t => [t.nid, t]));
    if (shownDeadlocks !== JSON.stringify(dump.deadlocks)) {
      shownDeadlocks = JSON.stringify(dump.deadlocks);
      deadlocks.replaceChildren(...dump.deadlocks.map(cycle));
    }
    // Threads without Java frames matter only while they work.
    const loads = dump.loads.filter(load => load.at || load.percent >= 1);
    const rows = table(["Thread", "State", "#CPU"], loads.map(load => {
      const thread = threads.get(load.nid), state = load.state.split(" ")[0];
      const name = thread && load.at ? button(load.name, () => choose(thread, load.at), "link") : html("span", "faint", load.name);
      name.dataset.nid = String(load.nid);
      return [html("div", "", name, html("div", "mono faint", load.at)), html("span", `state ${state}`, state),
        bar(`${load.percent.toFixed(0)}%`, load.percent / 100)];
    }));
    rows.tBodies[0].rows[loads.findIndex(load => load.nid === chosen)]?.classList.add("chosen");
    const focused = document.activeElement instanceof HTMLElement && document.activeElement.dataset.nid;
    list.replaceChildren(html("h2", "", "Threads by processor use"), rows);
    /** @type {?HTMLElement} */ (list.querySelector(`[data-nid="${focused}"]`))?.focus({preventScroll: true});
  };

  // A dump stops the program for a moment, so none is taken while nobody looks.
  const refreshIfSeen = () => element.isConnected && !document.hidden && refresh();
  new IntersectionObserver(() => attempt(refreshIfSeen)).observe(element);
  repeat(2000, refreshIfSeen);
  return element;
}
