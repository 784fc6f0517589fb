// Chooses what to show, and switches between the views.

import * as api from "./api.js";
import {flameView} from "./flame.js";
import {heapView} from "./heap.js";
import {memoryView} from "./memory.js";
import {threadsView} from "./threads.js";
import {attempt, button, byId, bytes, card, html, notify, remark, table, time} from "./ui.js";

/**
 * Views keep their state while another is shown.
 * @param {Record<string, HTMLElement>} views
 */
function showTabs(views) {
  const names = Object.keys(views);
  const show = () => {
    const chosen = names.find(name => `#${name}` === location.hash) ?? names[0];
    byId("view").replaceChildren(views[chosen]);
    byId("tabs").replaceChildren(...names.map(name => {
      const link = Object.assign(html("a", "", name), {href: `#${name}`});
      if (name === chosen) {
        link.setAttribute("aria-current", "page");
      }
      return link;
    }));
  };
  addEventListener("hashchange", show);
  show();
}

/** @param {string} name @param {string} detail */
function showSubject(name, detail) {
  document.title = `${name} · Lungo console`;
  byId("subject").replaceChildren(html("span", "faint", `${detail} · `), html("strong", "", name));
}

/** @param {api.Summary} vm */
function showVM(vm) {
  const heap = heapView(String(vm.pid));
  const dump = async () => {
    location.hash = "Heap";
    let working = true;
    const watch = setInterval(() => api.progress().then(step => working && step && notify(`${step}…`), () => {}), 250);
    await api.dump(vm.pid).finally(() => {
      working = false;
      clearInterval(watch);
    });
    notify("");
    await heap.load();
  };
  showSubject(vm.command, [`Process ${vm.pid}`, vm.vm, vm.java && `Java ${vm.java}`].filter(Boolean).join(" · "));
  byId("actions").append(
    Object.assign(button("Collect now", () => api.collect(vm.pid)), {id: "collect"}),
    Object.assign(button("Dump heap", dump, "primary"), {id: "dump"}));
  const isLungo = !/OpenJDK|HotSpot/.test(vm.vm);
  showTabs({Memory: memoryView(vm.pid), Threads: threadsView(vm.pid, isLungo), Heap: heap.element, Profile: flameView(vm.pid, isLungo)});
  return heap.load();
}

/** @param {api.Summary[]} vms */
function showList(vms) {
  const rows = vms.map(vm => [
    String(vm.pid), Object.assign(html("a", "", vm.command || "(unknown)"), {href: `?pid=${vm.pid}`}),
    vm.vm, vm.java, time(vm.uptime), bytes(vm.resident),
  ]);
  byId("view").replaceChildren(card("Choose a VM", rows.length
    ? table(["#PID", "Command", "VM", "Java", "#Up", "#Resident"], rows)
    : remark("No Java VM of this user is running. Start one, and reload this page.")));
}

attempt(async () => {
  const {vms, file, fixed} = await api.sources();
  if (file) {
    const heap = heapView(file);
    showSubject(file, "Heap dump");
    showTabs({Heap: heap.element});
    return heap.load();
  }
  const vm = fixed ? vms[0] : vms.find(vm => String(vm.pid) === new URLSearchParams(location.search).get("pid"));
  return vm ? showVM(vm) : showList(vms);
});
