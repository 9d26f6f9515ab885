// Payloads, as they were sent: text if they are UTF-8 without control characters, or else bytes in hexadecimal.
import { copyable, saveFile } from "./copy.js";
import { tell } from "./dialog.js";
import { h } from "./dom.js";
import { plural, visible, visibleLines } from "./format.js";
import { badge, button, exact, facts } from "./parts.js";

const PREVIEW_CHARACTERS = 240;
const BYTES_A_LINE = 16;
const CONTROL_CHARACTER = /(?![\t\n\r])\p{Cc}/u;

/** A table cell with the start of the payload, and a button that opens the whole entry. */
export function payload(entry) {
  if (entry.method === "DELETE") return badge("deleted", "bad");
  const text = textOf(entry);
  const whole = text ?? hex(bytesOf(entry).subarray(0, PREVIEW_CHARACTERS));
  const cut = whole.length > PREVIEW_CHARACTERS;
  const preview = visibleLines(whole.slice(0, PREVIEW_CHARACTERS)).replace(/\s*\n\s*/g, " ");
  return h(
    "div",
    { class: "payload" },
    h(
      "code",
      {},
      text === null && badge("binary", "grey"),
      whole === "" && badge("empty", "grey"),
      preview,
      cut && "…",
    ),
    button(cut ? "Show all" : "Open", () => open(entry), { class: "small" }),
  );
}

/** Returns null for a binary payload. */
export function textOf(entry) {
  if (entry.data !== undefined) return entry.data;
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytesOf(entry));
    return CONTROL_CHARACTER.test(text) ? null : text;
  } catch {
    return null;
  }
}

function bytesOf({ data, data_base64: base64 = "" }) {
  return data === undefined
    ? Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))
    : new TextEncoder().encode(data);
}

function open(entry) {
  const bytes = bytesOf(entry);
  const text = textOf(entry);
  const members = Object.entries(entry).filter(
    ([name, value]) => !["data", "data_base64", "specversion"].includes(name) && value !== null && value !== "",
  );
  tell({
    title: `Payload of ${plural(bytes.length, "byte")}`,
    wide: true,
    content: [
      copyable("Payload", text ?? hexLines(bytes)),
      facts(...members.map(([name, value]) => [visible(name), exact(String(value))])),
    ],
    buttons: button("Download", () => saveFile(text === null ? "payload.bin" : "payload.txt", bytes)),
  });
}

function hex(bytes) {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join(" ");
}

function hexLines(bytes) {
  return Array.from({ length: Math.ceil(bytes.length / BYTES_A_LINE) }, (_, line) =>
    hex(bytes.subarray(line * BYTES_A_LINE, (line + 1) * BYTES_A_LINE)),
  ).join("\n");
}
