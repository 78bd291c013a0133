import { ApiError, request } from "../../request.js";
import { newKey } from "../content/parts.js";
import { draftsOf, dropDraft, keepDraft } from "./drafts.js";

const QUIET_MS = 200;
const LONGEST_RETRY_MS = 4000;

/**
 * Saves one sheet, and only ever that one. One request is out at a time. It is repeated unchanged until it is
 * answered, so that the server can tell a repeat from a new save, even after a reload.
 */
export class Saver {
  #name = newKey();
  #timer = 0;
  #failures = 0;
  #kept = true;
  /** @type {Promise<boolean> | null} */
  #running = null;
  /** @type {Save | null} */
  #sent = null;
  /** @type {Content | null} */
  #unsent = null;

  /** @param {Sheet} sheet @param {(changes: Partial<State>) => void} report */
  constructor(sheet, report) {
    this.sheet = sheet;
    this.report = report;
    this.revision = sheet.saved.revision;
  }

  get settled() {
    return !this.#unsent;
  }

  /**
   * Take over the edits that an earlier visit left behind.
   * @returns {Content | undefined}
   */
  recover() {
    const draft = draftsOf(this.sheet.draft_owner).find(({ url }) => url === this.sheet.urls.page);
    if (!draft) return;
    this.revision = draft.revision;
    this.#sent = draft.sent;
    // Storage loses identity, which is how an answer is known to cover the latest edit.
    const allSent = JSON.stringify(draft.sent?.content) === JSON.stringify(draft.content);
    this.save((allSent && draft.sent?.content) || draft.content);
    if (this.#kept) dropDraft(draft.name);
    return this.#unsent ?? undefined;
  }

  /** @param {Content} content */
  save(content) {
    this.#unsent = content;
    this.#keep();
    if (!this.#failures) this.report({ saving: { status: "saving" } });
    this.#later(QUIET_MS);
  }

  /**
   * Send everything now.
   * @returns {Promise<boolean>} Whether the server has it all.
   */
  flush() {
    clearTimeout(this.#timer);
    this.#running ??= this.#drain().finally(() => {
      this.#running = null;
    });
    return this.#running;
  }

  /**
   * Save on top of the revision that someone else made, which stays in the history.
   * @param {number} revision
   */
  overrule(revision) {
    this.revision = revision;
    return this.flush();
  }

  /** Give up edits that the server will not take. */
  discard() {
    this.#unsent = null;
    this.#keep();
  }

  async #drain() {
    try {
      while (this.#unsent) await this.#send(this.#unsent);
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      await this.#fail(error);
      return false;
    }
    this.report({ saving: { status: "saved" } });
    return true;
  }

  /** @param {Content} content */
  async #send(content) {
    this.#sent ??= { content, base_revision: this.revision, save_id: newKey() };
    this.#keep();
    /** @type {Saved} */
    const saved = await request(`${this.sheet.urls.api}content/`, "PUT", this.#sent);
    if (this.#unsent === this.#sent.content) this.#unsent = null;
    this.revision = saved.revision;
    this.#sent = null;
    this.#failures = 0;
    this.#keep();
    this.report({ saved });
  }

  /** @param {ApiError} error */
  async #fail({ status, message }) {
    this.#failures++;
    const retry = () => this.#later(Math.min(250 * 2 ** this.#failures, LONGEST_RETRY_MS));
    const refused = [400, 409, 413].includes(status);
    if (refused) this.#sent = null;
    else retry();
    this.#keep();
    // The sheet is forbidden or missing when someone else has logged in on this browser.
    const cause = [401, 403, 404].includes(status) ? "logged-out" : refused ? "refused" : "offline";
    this.report({ saving: { status: cause, message, kept: this.#kept } });
    if (status !== 409) return;
    await request(this.sheet.urls.api).then((theirs) => this.report({ conflict: theirs, dialog: "conflict" }), retry);
  }

  /** @param {number} delay */
  #later(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  #keep() {
    if (!this.#unsent) return dropDraft(this.#name);
    const { draft_owner: owner, urls, figure } = this.sheet;
    const draft = { owner, url: urls.page, label: figure.label, time: Date.now() };
    this.#kept = keepDraft(this.#name, { ...draft, content: this.#unsent, revision: this.revision, sent: this.#sent });
  }
}
