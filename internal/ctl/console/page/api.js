// The server's answers. Sizes are bytes, and times are nanoseconds. Each type mirrors the Go type of its name.

/**
 * @typedef {{pid: number, vm: string, java: string, uptime: number, resident: number, command: string}} Summary
 * @typedef {{vms: Summary[], file: string, fixed: boolean}} Sources
 *
 * @typedef {{used: number, committed: number, max: number}} Usage
 * @typedef {Usage & {kind: string, name: string}} Area
 * @typedef {{kind: string, cause?: string, start: number, duration: number}} Pause
 * @typedef {{name: string, count: number, time: number}} Collector
 * @typedef {{uptime: number, heap: Usage, areas: Area[], collectors: ?Collector[], pauses: ?Pause[],
 *            threads: number, classes: number}} Status
 * @typedef {{slots: number, entries: number, bytes: number, longestSearch: number}} StringTable
 *
 * @typedef {{thread: string, at: string, lock: {address: string, class: string}}} Link
 * @typedef {{name: string, id: number, nid: number, frames: {text: string, notes?: string[]}[]}} Thread
 * @typedef {{name: string, id: number, nid: number, state: string, at: string, percent: number, total: number}} Load
 * @typedef {{deadlocks: Link[][], threads: Thread[], loads: Load[]}} Threads
 * @typedef {{slot: number, name?: string, type: string, text: string}} Value
 * @typedef {{class: string, method: string, file?: string, line?: number, tier: string, bci: number,
 *            code: ?{bci: number, text: string}[], locals: ?Value[], stack: ?Value[]}} Frame
 * @typedef {{frames: ?Frame[], omitted?: number}} Frames
 *
 * @typedef {{id: string, class: string, label: string, shallow: number, retained: number}} HeapObject
 * @typedef {{via: string, skipped?: number, object: HeapObject}} Step
 * @typedef {HeapObject & {own: number, culprit: string, path: Step[], holds: number, largest?: string}} Suspect
 * @typedef {{count: number, bytes: number}} Total
 * @typedef {{reachable: Total, unreachable: Total, suspects: Suspect[], classes: (Total & {name: string})[],
 *            duplicates: {text: string, count: number, wasted: number}[], wasted: number}} Report
 * @typedef {{path: Step[], children: Step[], count: number}} TreeNode
 *
 * @typedef {{name: string, depth: number, start: number, value: number, role: string}} Box
 * @typedef {{cpu: Box[], alloc: Box[]}} Profile
 */

/** @param {string} path @param {string} [method] */
async function ask(path, method = "GET") {
  const response = await fetch(`api/${path}`, {method}).catch(() => {
    throw new Error("lungoctl does not answer. Is it still running?");
  });
  if (!response.ok) {
    throw new Error(await response.text());
  }
  return response.json();
}

/** @type {() => Promise<Sources>} */
export const sources = () => ask("sources");
/** @type {(pid: number) => Promise<Status>} */
export const status = pid => ask(`vm/${pid}/status`);
/** @type {(pid: number) => Promise<StringTable>} */
export const strings = pid => ask(`vm/${pid}/strings`);
/** @type {(pid: number) => Promise<Threads>} */
export const threads = pid => ask(`vm/${pid}/threads`);
/** @type {(pid: number, thread: number) => Promise<Frames>} */
export const frames = (pid, thread) => ask(`vm/${pid}/frames/${thread}`);
/** @type {(pid: number) => Promise<null>} */
export const collect = pid => ask(`vm/${pid}/collect`, "POST");
/** @type {(pid: number) => Promise<null>} */
export const dump = pid => ask(`vm/${pid}/dump`, "POST");
/** @type {(pid: number, seconds: string) => Promise<Profile>} */
export const profile = (pid, seconds) => ask(`vm/${pid}/profile?seconds=${seconds}`, "POST");
/** @type {() => Promise<?string>} */
export const progress = () => ask("progress");
/** @type {(source: string) => Promise<?Report>} */
export const report = source => ask(`heap?of=${encodeURIComponent(source)}`);
/** @type {(id: string) => Promise<TreeNode>} */
export const node = id => ask(`heap/node?id=${id}`);
