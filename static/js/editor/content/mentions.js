// Which methods a sentence names. This only highlights and suggests: a person confirms every winner.

const OWN_METHOD = /\b(?:ours?|the proposed)\b/giu;

/**
 * @template {{name: string, role: Role}} T
 * @param {string} text @param {T[]} methods
 * @returns {{start: number, end: number, method: T}[]} In order, and without overlaps: the longer name wins.
 */
export function mentions(text, methods) {
  const own = methods.find(({ role }) => role === "proposed");
  const searches = methods.flatMap((method) => patterns(method.name).map((pattern) => ({ method, pattern })));
  if (own) searches.push({ method: own, pattern: OWN_METHOD });
  const found = searches.flatMap(({ method, pattern }) =>
    [...text.matchAll(pattern)]
      .filter(({ 0: words }) => pattern === OWN_METHOD || !isOrdinaryWord(words, method.name))
      .map(({ index, 0: words }) => ({ start: index, end: index + words.length, method })),
  );
  let reached = 0;
  return found
    .sort((a, b) => a.start - b.start || b.end - a.end)
    .filter(({ start, end }) => {
      if (start < reached) return false;
      reached = end;
      return true;
    });
}

/**
 * A method called "Clear" is not named by "it is clear", though "Baseline" is by "the baseline".
 * @param {string} words @param {string} name
 */
function isOrdinaryWord(words, name) {
  return /^\p{Ll}+$/u.test(words) && !name.includes(words) && words !== "baseline";
}

/**
 * "Mask R-CNN [12]" is found as "Mask RCNN", and by its citation.
 * @param {string} name
 */
function patterns(name) {
  const words = name.replace(/\[.*?\]|\((?:ours?|proposed)\)|et al\b\.?/giu, "").match(/[\p{L}\p{N}+]+/gu) ?? [];
  const spelling = words.join("[^\\p{L}\\p{N}]{0,2}").replaceAll("+", "\\+");
  const citation = name.match(/\[(\d+)\]/)?.[1];
  return [
    ...(spelling.length > 1 ? [new RegExp(`(?<![\\p{L}\\p{N}]-?)${spelling}(?![\\p{L}\\p{N}+])`, "giu")] : []),
    ...(citation ? [new RegExp(`\\[${citation}\\]`, "g")] : []),
  ];
}
