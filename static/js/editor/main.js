// Starts the editor: opens the sheet that came with the page, and gives each region of the page its view.

import { fetchSuggestedLeaves } from "./actions/claims.js";
import { fetchQuestions } from "./actions/points.js";
import { followCodebook, followMerges, openSheet } from "./actions/sheets.js";
import { showDialog } from "./dialogs/dialog.js";
import { byId, h, render } from "./dom.js";
import { listenToPointer } from "./figure/gestures.js";
import { focusStage, listenToKeys } from "./keymap.js";
import { storage } from "./saving/drafts.js";
import { set, state, watch } from "./store.js";
import { emphasis, outlines, overlay, picture } from "./views/canvas.js";
import { claims } from "./views/claims.js";
import { header, notices } from "./views/header.js";
import { heads } from "./views/heads.js";
import { loupe } from "./views/loupe.js";
import { methodForm } from "./views/method-form.js";
import { pointForm } from "./views/point.js";
import { question } from "./views/question.js";
import { stepBar } from "./views/steps.js";
import { followOpenRow, pointTable } from "./views/table.js";
import { caption, tools, viewControls } from "./views/tools.js";

/** @type {Record<string, (state: State) => Child>} By the id of the element that each fills. */
const REGIONS = {
  header,
  notices,
  tools,
  "step-bar": stepBar,
  picture,
  outlines,
  emphasis,
  overlay,
  heads,
  "method-form": methodForm,
  loupe,
  caption,
  "view-controls": viewControls,
  "point-table": pointTable,
  question,
  claims,
  "point-form": pointForm,
  toast: ({ toast }) => toast && h("p", toast),
};

const GUIDE_SEEN = "visionq.guide-seen";

function measureStage() {
  set({ stage: [byId("stage").clientWidth, byId("stage").clientHeight] });
}

/** @param {State} state */
function showMode({ tool, leaving, loupe, grid, content, pixels }) {
  byId("stage").ariaBusy = String(!pixels);
  byId("editor").classList.toggle("has-points", content.points.length > 0);
  byId("stage").dataset.tool = tool;
  byId("shield").hidden = !leaving;
  byId("heads").hidden = Boolean(loupe || grid);
  if (leaving) focusStage();
}

function offerGuide() {
  if (!state.sheet.editable || storage()?.getItem(GUIDE_SEEN)) return;
  set({ dialog: "guide" });
  storage()?.setItem(GUIDE_SEEN, "1");
}

const { sheet, codebook } = JSON.parse(byId("opening").textContent);
set({ codebook });
measureStage();
openSheet(sheet);
for (const [id, view] of Object.entries(REGIONS)) watch((state) => render(byId(id), view(state)));
for (const effect of [
  showMode,
  showDialog,
  followOpenRow,
  fetchQuestions,
  fetchSuggestedLeaves,
  followCodebook,
  followMerges,
])
  watch(effect);
new ResizeObserver(measureStage).observe(byId("stage"));
listenToPointer(byId("stage"), byId("surface"));
listenToKeys();
addEventListener("popstate", () => location.reload());
addEventListener("online", () => state.saver.flush());
addEventListener("beforeunload", (event) => {
  if (state.saver.settled) return;
  state.saver.flush();
  event.preventDefault();
});
offerGuide();
