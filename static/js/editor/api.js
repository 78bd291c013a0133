import { state, tell } from "./store.js";

const PATIENCE_MS = 20_000;

export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 when no answer came. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {string} url @param {string} [method] @param {unknown} [body] @returns {Promise<any>} */
export async function request(url, method = "GET", body = undefined) {
  let response;
  let answer;
  try {
    response = await fetch(url, {
      method,
      body: JSON.stringify(body),
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrfToken() },
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    answer = await response.json();
  } catch {
    if (!response || response.ok) throw new ApiError("The server cannot be reached. Try again in a moment.", 0);
  }
  if (response.ok) return answer;
  throw new ApiError(answer?.error?.message ?? `The server answered with error ${response.status}.`, response.status);
}

/** Read for each request, because logging in again replaces it. */
function csrfToken() {
  return document.cookie.match(/(?:^|; )visionq_csrf=([^;]*)/)?.[1] ?? "";
}

/**
 * Ask something about the open sheet. A failure, or an answer that comes after the sheet was left, gives undefined.
 * @param {string} path
 * @param {{post?: object, quiet?: boolean}} [options] A failure is told, unless nobody asked for this in person.
 */
export async function askSheet(path, { post, quiet } = {}) {
  const { sheet } = state;
  try {
    const answer = await request(sheet.urls.api + path, post && "POST", post);
    return sheet === state.sheet ? answer : undefined;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (!quiet) tell(error.status === 401 ? "You are logged out. Reload the page to log in again." : error.message);
  }
}
