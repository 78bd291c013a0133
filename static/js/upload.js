// Sends dropped or chosen files one by one, so that one bad file never stops the rest.

import { downloadZip } from "../vendor/client-zip/index.js";
import { request } from "./request.js";

/** @typedef {{ path: string, file: File }} Chosen */

const IMAGE = /\.(png|jpe?g|webp)$/i;
const TABLE = /\.[ct]sv$/i;
const zone = /** @type {HTMLElement} */ (document.querySelector(".dropzone"));
const status = /** @type {HTMLElement} */ (zone.querySelector("[role=status]"));
const refusals = /** @type {HTMLElement} */ (zone.querySelector("[role=alert]"));
/** @type {Record<string, number>} */
const sizeLimits = JSON.parse(document.getElementById("size-limits")?.textContent ?? "{}");
const suffixOf = (/** @type {string} */ name) => name.slice(name.lastIndexOf(".")).toLowerCase();

let batchesSending = 0;
let leaveWhenRead = false;

/** @param {FileSystemEntry} entry @returns {Promise<Chosen[]>} */
async function filesIn(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ path: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return found;
    found.push(...(await Promise.all(entries.map(filesIn))).flat());
  }
}

/**
 * Images in folders travel as one archive, because their paths may say which method made them.
 * Tables go last, because they describe the papers.
 * @param {Chosen[]} chosen
 */
async function toUploads(chosen) {
  const inFolder = (/** @type {Chosen} */ { path }) => path.includes("/");
  const wanted = chosen.filter(
    (item) => !inFolder(item) || (suffixOf(item.path) in sizeLimits && !item.path.includes("/.")),
  );
  const images = wanted.filter((item) => inFolder(item) && IMAGE.test(item.path));
  const uploads = wanted.filter((item) => !(inFolder(item) && IMAGE.test(item.path))).map(({ file }) => file);
  if (images.length) {
    const archive = await downloadZip(images.map(({ path, file }) => ({ name: path, input: file }))).blob();
    const folders = new Set(images.map(({ path }) => path.split("/")[0]));
    uploads.push(new File([archive], `${[...folders].sort().join(", ")}.zip`));
  }
  return uploads.sort((a, b) => Number(TABLE.test(a.name)) - Number(TABLE.test(b.name)));
}

/** @param {File} file @returns {Promise<boolean>} Whether it is new to the project. */
async function send(file) {
  const limit = sizeLimits[suffixOf(file.name)] ?? sizeLimits[".pdf"];
  if (file.size > limit) throw new Error(`It is over the limit of ${limit / 1e6} MB for such a file.`);
  const url = (zone.dataset.uploadUrl ?? "").slice(0, -1) + encodeURIComponent(file.name);
  return (await request(url, "PUT", file)).job !== null;
}

/** While jobs are running the live part refreshes itself; this starts it. */
function refresh() {
  const live = /** @type {HTMLElement} */ (document.getElementById("live"));
  const { htmx } = /** @type {any} */ (window);
  return htmx.ajax("GET", live.dataset.refreshUrl, { target: "#live", select: "#live", swap: "outerHTML" });
}

/** @param {Chosen[]} chosen */
async function sendAll(chosen) {
  if (!batchesSending++) refusals.replaceChildren();
  const uploads = await toUploads(chosen);
  const known = [];
  for (const [index, file] of uploads.entries()) {
    status.textContent = `Uploading ${index + 1} of ${uploads.length}: ${file.name}`;
    try {
      // A table changes the list on this page, and adds no figure.
      if (await send(file)) leaveWhenRead ||= !TABLE.test(file.name);
      else known.push(file.name);
    } catch (error) {
      const line = refusals.appendChild(document.createElement("li"));
      line.textContent = `${file.name}: ${/** @type {Error} */ (error).message}`;
    }
    if (!document.querySelector("#live[hx-get]")) await refresh();
  }
  batchesSending--;
  status.textContent = known.length ? `Already in the project: ${known.join(", ")}` : "";
  if (!uploads.length) status.textContent = "That folder holds no PDF, image, zip or CSV file.";
  await refresh();
}

document.addEventListener("htmx:afterSwap", () => {
  const allWell = !batchesSending && !refusals.children.length && document.querySelector("[data-all-read]");
  if (leaveWhenRead && allWell && zone.dataset.then) location.assign(zone.dataset.then);
});
addEventListener("beforeunload", (event) => batchesSending && event.preventDefault());

zone.addEventListener("change", ({ target }) => {
  const input = /** @type {HTMLInputElement} */ (target);
  sendAll([...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
  input.value = "";
});

// The whole window takes drops: a near miss would otherwise make the browser leave for the file.
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", async (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  zone.classList.remove("over");
  const dropped = [...event.dataTransfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry) return filesIn(entry);
    return file ? [{ path: file.name, file }] : [];
  });
  sendAll((await Promise.all(dropped)).flat());
});
