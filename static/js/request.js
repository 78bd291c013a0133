// Calls to the API. A failure is an error whose message can be shown.

const PATIENCE_MS = 20_000;

export class ApiError extends Error {
  /** @param {string} message @param {number} status 0 when no answer came. */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/**
 * A file is sent as it is, for as long as that takes; any other body as JSON.
 * @param {string} url @param {string} [method] @param {unknown} [body] @returns {Promise<any>}
 */
export async function request(url, method = "GET", body = undefined) {
  const isFile = body instanceof Blob;
  let response;
  let answer;
  try {
    response = await fetch(url, {
      method,
      body: isFile ? body : JSON.stringify(body),
      headers: { "Content-Type": isFile ? "application/octet-stream" : "application/json", "X-CSRFToken": csrfToken() },
      signal: isFile ? null : AbortSignal.timeout(PATIENCE_MS),
    });
    answer = await response.json();
  } catch {
    if (!response || response.ok) throw new ApiError("The server cannot be reached. Try again in a moment.", 0);
  }
  if (response.ok) return answer;
  if (response.status === 401) throw new ApiError("You are logged out. Reload the page to log in again.", 401);
  throw new ApiError(answer?.error?.message ?? `The server answered with error ${response.status}.`, response.status);
}

/** Read for each request, because logging in again replaces it. */
function csrfToken() {
  return document.cookie.match(/(?:^|; )visionq_csrf=([^;]*)/)?.[1] ?? "";
}
