// What the server's gates and the reviewers have said about data points.

import { keysOf } from "../content/parts.js";
import { h } from "../dom.js";
import { icon } from "./controls.js";

export const REVIEWS = {
  submitted: { name: "Submitted", advice: "If you change it, submit it again." },
  validated: { name: "Validated", advice: "Changing it withdraws its approval." },
  returned: { name: "Returned", advice: "" },
  rejected: { name: "Rejected", advice: "" },
};

/** The form itself asks for these while a data point is being made. */
const UNFINISHED = ["has_leaf_or_reason", "has_winner_and_rival", "is_confirmed"];

/**
 * Blocking ones first, and each message once.
 * @param {State} state @param {Point[]} points
 */
export function findingsOf({ saved }, points) {
  const making = keysOf(points.filter(({ confirmed }) => !confirmed));
  const findings = saved.findings.filter(
    ({ point, gate }) => keysOf(points).includes(point) && !(making.includes(point) && UNFINISHED.includes(gate)),
  );
  return [...new Map(findings.map((finding) => [finding.message, finding])).values()].sort((a, b) =>
    a.severity.localeCompare(b.severity),
  );
}

/** @param {Finding} finding */
export function findingText({ severity, message }) {
  return h(
    `p.ed-finding.is-${severity}`,
    icon(severity),
    h("span", h("strong", severity === "blocks" ? "Blocked: " : "Warning: "), message),
  );
}
