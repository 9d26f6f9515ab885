// What a page shows is kept in the address and the history, so that Back, a reload and a shared link bring it back.
import { url } from "./api.js";

export const deviceAddress = (id) => `#/devices/${encodeURIComponent(id)}`;

/** Returns the parts of an address such as `#/section/subject?parameters`. */
export function address() {
  const [, section, subject, query] = /^#?\/?([^/?]*)(?:\/([^?]*))?(?:\?(.*))?/.exec(location.hash);
  return { section, subject: subject && decode(subject), parameters: new URLSearchParams(query) };
}

/** Sets the page's parameters, without adding to the history. */
export function setParameters(parameters) {
  history.replaceState(history.state, "", url(location.hash.split("?")[0], parameters));
}

export function remember(name, value) {
  history.replaceState({ ...history.state, [name]: value }, "");
}

export function recall(name) {
  return history.state?.[name];
}

/** Undoes percent-encoding. A plus stays a plus. */
export function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    // Typed by hand, with a bare percent sign.
    return text;
  }
}
