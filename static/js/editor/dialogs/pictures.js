import { h } from "../dom.js";
import { set } from "../store.js";
import { iconButton, rectOf, viewBoxOf } from "../views/controls.js";

/** @param {State} state */
export function pdfPage({ sheet: { pages }, page }) {
  const { image, width, height } = pages[page.number - 1];
  const turn = (/** @type {number} */ by) =>
    pages[page.number + by - 1] && set({ page: { ...page, number: page.number + by } });
  const marked = page.number === page.marked && page.box;
  const onkeydown = (/** @type {KeyboardEvent} */ { key }) => turn({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0);
  queueMicrotask(() => document.querySelector(".ed-page rect")?.scrollIntoView({ block: "center" }));
  return [
    h(
      "div.ed-page",
      { key: page.number, tabindex: 0, role: "img", "aria-label": `Page ${page.number}`, autofocus: true, onkeydown },
      h(
        "svg",
        { viewBox: viewBoxOf([0, 0, width, height]) },
        h("image", { href: image, width, height }),
        marked && h("rect", rectOf([marked[0] - 3, marked[1] - 2, marked[2] + 3, marked[3] + 2])),
      ),
    ),
    h(
      "div.ed-row.is-centred",
      iconButton("back", "Previous page", () => turn(-1)),
      `Page ${page.number} of ${pages.length}`,
      iconButton("next", "Next page", () => turn(1)),
    ),
  ];
}

/** @param {State} state */
export function questions({ questions }) {
  return h(
    "div.ed-questions",
    { tabindex: 0, role: "group", "aria-label": "Questions", autofocus: true },
    questions.map(({ text, image, answer }) =>
      h(
        "figure",
        h("figcaption", text, h("span.ed-badge", `Your winner is ${answer}`)),
        h("img", { src: image, alt: "The lettered panels" }),
      ),
    ),
    h(
      "p.ed-hint",
      "Could someone answer this without the paper? Does anything in the pictures give the answer away? If so, mask it.",
    ),
  );
}
