import { ApiError, request } from "../request.js";
import { state, tell } from "./store.js";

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
    if (!quiet) tell(error.message);
  }
}
