// What fills a dumped heap: suspects, the dominator tree, classes and duplicate strings.

import * as api from "./api.js";
import {attempt, bar, bytes, card, count, html, remark, table, tile} from "./ui.js";

const mostSuspects = 5, mostRows = 15;

/** @param {api.Step[]} steps @param {string} [culprit] */
const path = (steps, culprit) => html("ol", "path mono", ...steps.flatMap((step, i) => [
  ...step.skipped ? [html("li", "faint", `${count(step.skipped)} more references`)] : [],
  html("li", "", html("span", step.via === culprit ? "culprit" : "", i ? step.via : `From ${step.via}`),
    html("span", "faint", ` → ${step.object.label}`)),
]));

/** @param {api.Suspect} s @param {number} total */
const suspect = (s, total) => html("section", "card suspect",
  html("div", "heading", html("h2", "", s.culprit), bar(`${bytes(s.own)}, ${(100 * s.own / total).toFixed(0)}%`, s.own / total)),
  ...s.holds ? [remark(`${s.label} holds ${count(s.holds)} objects. The largest is a ${s.largest}.`)] : [],
  path(s.path, s.culprit));

/**
 * Lists the children of a node. Each fetches its own when it is first opened.
 * @param {api.TreeNode} node @param {number} total @param {(steps: api.Step[]) => void} showPath
 * @returns {HTMLElement}
 */
function tree(node, total, showPath) {
  const children = node.children.slice(0, node.path.length ? undefined : mostRows), more = node.count - children.length;
  return html("div", "tree", ...children.map(({via, object}) => {
    const field = via.slice(via.lastIndexOf(".") + 1);
    const details = html("details", object.retained > object.shallow ? "" : "leaf", html("summary", "",
      html("code", "", html("span", "faint", field && `${field}: `), object.label), bar(bytes(object.retained), object.retained / total)));
    /** @type {Promise<api.TreeNode> | undefined} */
    let loaded;
    details.ontoggle = () => details.open && attempt(async () => {
      loaded = loaded ?? api.node(object.id).then(child => (details.append(tree(child, total, showPath)), child));
      showPath((await loaded).path);
    });
    return details;
  }), ...more ? [html("div", "mono faint", `and ${count(more)} smaller ones`)] : []);
}

/** @param {api.Report} r @param {api.TreeNode} top */
function report(r, top) {
  const total = r.reachable.bytes, chosen = html("div");
  const save = Object.assign(html("a", "", "Save the dump"), {href: "api/heap/heap.hprof", download: "heap.hprof"});
  const showPath = (/** @type {api.Step[]} */ steps) => chosen.replaceChildren(html("h3", "", "Path to the object last opened"), path(steps));
  return [
    html("div", "tiles",
      tile("Reachable", bytes(total), `${count(r.reachable.count)} objects`),
      tile("Garbage or weakly held", bytes(r.unreachable.bytes), `${count(r.unreachable.count)} objects`),
      tile("Duplicate strings", bytes(r.wasted), "could be saved")),
    ...r.suspects.slice(0, mostSuspects).map(s => suspect(s, total)),
    html("section", "card", html("div", "heading", html("h2", "", "Retained objects"), save), tree(top, total, showPath), chosen),
    html("div", "halves",
      card("Classes", table(["Class", "#Objects", "#Size"],
        r.classes.slice(0, mostRows).map(c => [html("code", "", c.name), count(c.count), bar(bytes(c.bytes), c.bytes / total)]))),
      card("Duplicate strings", table(["Text", "#Copies", "#Wasted"],
        r.duplicates.slice(0, mostRows).map(d => [html("code", "", JSON.stringify(d.text)), count(d.count), bytes(d.wasted)])))),
  ];
}

/** @param {string} source a process ID or a file */
export function heapView(source) {
  const element = html("div", "stack", card("No dump yet",
    remark("Press “Dump heap” to see what fills the heap. The program stops while the dump is written.")));
  const load = async () => {
    const found = await api.report(source);
    if (found) {
      element.replaceChildren(...report(found, await api.node("")));
    }
  };
  return {element, load};
}
