const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}:,]/g;
const USERS_MEMBERS = new Set(['"data"', '"attributes"']);

/**
 * Parses an answer, but leaves each `data` and `attributes` as its JSON text. Parsing those would reorder their
 * members, drop repeated ones, and rewrite 12.50 or a number of 19 digits.
 */
export function parse(json) {
  let quoted = "";
  let copiedTo = 0;
  let previous;
  // How deep the scan is inside such a value, or -1 outside one.
  let depth = -1;
  for (const { 0: token, index } of json.matchAll(TOKENS)) {
    if (depth < 0) {
      if (token === ":" && USERS_MEMBERS.has(previous)) {
        quoted += json.slice(copiedTo, index + 1);
        copiedTo = index + 1;
        depth = 0;
      }
    } else if (depth === 0 && (token === "," || token === "}")) {
      quoted += JSON.stringify(json.slice(copiedTo, index).trim());
      copiedTo = index;
      depth = -1;
    } else if (token === "{" || token === "[") {
      depth++;
    } else if (token === "}" || token === "]") {
      depth--;
    }
    previous = token;
  }
  return JSON.parse(quoted + json.slice(copiedTo));
}
