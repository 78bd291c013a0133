/**
 * Sends a body to the API and returns its answer. Throws an error whose message can be shown.
 * @param {string} url
 * @param {Blob | object} body
 * @returns {Promise<any>}
 */
export async function put(url, body) {
  const isFile = body instanceof Blob;
  const response = await fetch(url, {
    method: "PUT",
    body: isFile ? body : JSON.stringify(body),
    headers: {
      "Content-Type": isFile ? "application/octet-stream" : "application/json",
      "X-CSRFToken": document.querySelector("meta[name=csrf-token]")?.getAttribute("content") ?? "",
    },
  }).catch(() => {
    throw new Error("The server did not answer. Check that it is running, and try again.");
  });
  if (response.status === 401) throw new Error("Your login has expired. Reload the page and log in.");
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.error?.message ?? `The server answered ${response.status}.`);
  return answer;
}
