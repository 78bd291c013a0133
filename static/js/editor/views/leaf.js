// The rows of a data point's form that say in what way the winner is better.

import * as points from "../actions/points.js";
import { exampleNumber, find, pick } from "../content/parts.js";
import { h, withValue } from "../dom.js";
import { openDialog } from "../store.js";
import { button, chip, icon, kbd, row } from "./controls.js";

/** @param {State} state @param {Point} point */
export function leafRows(state, point) {
  const { codebook } = state;
  const suggested = points.suggestedLeaves(state);
  const leaf = find(codebook.leaves, point.leaf);
  const former = find(codebook.former, point.leaf);
  const option = (/** @type {Leaf} */ each, /** @type {number} */ index) =>
    chip([each.name, index < suggested.length && kbd("QWE"[index])], each === leaf, () => points.chooseLeaf(each.key), {
      title: each.definition,
    });
  const brief = (/** @type {Leaf} */ each) => h("p.ed-brief", h("strong", each.name), ` ${each.definition}`);
  const offer = suggested.length ? suggested.map(brief) : h("p.ed-hint", "Nothing is suggested. Look in All leaves.");
  const runnerUp = find(codebook.leaves, point.runner_up)?.name ?? "Choose a second leaf…";
  return [
    row("Leaf", [...new Set([...suggested, ...(leaf ? [leaf] : [])])].map(option)),
    point.leaf &&
      !leaf &&
      h(
        "p.ed-hint",
        icon("blocks"),
        ` ${former?.name ?? point.leaf} has been ${former?.fate ?? "retired"}. Choose a leaf again.`,
      ),
    leaf && promptRows(state, leaf),
    h("div.ed-definition", leaf ? definition(codebook, leaf, points.chooseLeaf) : offer),
    leaf && criterionRow(point),
    point.unsure &&
      row(
        "Runner-up",
        button(runnerUp, () => openDialog("runnerUp")),
      ),
  ];
}

/**
 * Each example has a prompt of its own.
 * @param {State} state @param {Leaf} leaf
 */
function promptRows({ content, examples, codebook }, leaf) {
  const shown = pick(content.examples, examples);
  if (leaf.axis !== codebook.prompt_axis && !shown.some(({ prompt }) => prompt)) return null;
  return shown.map(({ key, prompt }) => {
    const label = examples.length > 1 ? `Prompt ${exampleNumber(content, key)}` : "Prompt";
    const field = h("textarea.ed-field", {
      "aria-label": label,
      rows: 2,
      maxlength: 5000,
      placeholder: "The text that the methods were given",
      value: prompt,
      oninput: withValue((text) => points.typePrompt(key, text)),
    });
    return row(label, field);
  });
}

/** @param {Point} point */
function criterionRow({ criterion, unsure }) {
  const field = h("input.ed-field.is-wide", {
    "aria-label": "Criterion",
    placeholder: "Optional: where to look",
    title: "A few words for the judge, such as “the spokes of the wheel”. Name no method.",
    maxlength: 300,
    value: criterion,
    oninput: withValue((text) => points.changeOpenPoints(() => ({ criterion: text }), "criterion")),
  });
  const title = "Tell the reviewer that you doubt the leaf";
  return row("Criterion", field, chip(["Unsure", kbd("U")], unsure, points.toggleUnsure, { title }));
}

/**
 * A leaf, and when to choose one of its neighbours instead.
 * @param {Codebook} codebook @param {Leaf} leaf @param {(key: Key) => void} choose
 */
export function definition(codebook, leaf, choose) {
  const neighbour = (/** @type {[Key, string]} */ [key, advice]) => {
    const name = find(codebook.leaves, key)?.name;
    if (!name) return null;
    const at = advice.indexOf(name);
    const link = button(name, () => choose(key), { class: "ed-link" });
    return h("li", at < 0 ? [link, `: ${advice}`] : [advice.slice(0, at), link, advice.slice(at + name.length)]);
  };
  return [h("p", leaf.definition), h("ul", Object.entries(leaf.neighbours).map(neighbour))];
}
