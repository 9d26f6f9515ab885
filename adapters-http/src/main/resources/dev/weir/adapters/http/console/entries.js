import { h } from "./dom.js";
import { plural, visible } from "./format.js";
import { badge } from "./parts.js";

const SHOWN_CHARACTERS = 600;

/** Shows an entry's data as text: JSON, UTF-8 if it is that, or else bytes in hexadecimal. */
export function payload(entry) {
  if (entry.method === "DELETE") return badge("deleted", "bad");
  const text = "data" in entry ? JSON.stringify(entry.data) : decode(entry.data_base64 ?? "");
  const cut = text.length - SHOWN_CHARACTERS;
  return h("code", {}, visible(text.slice(0, SHOWN_CHARACTERS)), cut > 0 && `… and ${plural(cut, "more character")}`);
}

function decode(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
  }
}
