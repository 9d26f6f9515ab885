// The numeric fields of JSON payloads. A field is a JSON Pointer, and the empty one is a payload that is just a number.
import { textOf } from "./entries.js";
import { visible } from "./format.js";

/** Yields the fields of each entry in turn, so one may come again. */
export function* fieldsOf(entries) {
  for (const entry of entries) {
    let data;
    try {
      data = JSON.parse(textOf(entry));
    } catch {
      continue;
    }
    yield* numbers(data, "");
  }
}

function* numbers(value, pointer) {
  if (Number.isFinite(value)) {
    yield pointer;
  } else if (value && typeof value === "object") {
    for (const [name, inner] of Object.entries(value)) yield* numbers(inner, pointer + pointerTo(name));
  }
}

const pointerTo = (name) => `/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`;

/** Takes a pointer, or a name such as `nameOf` gives. */
export function fieldNamed(text) {
  return text.startsWith("/") ? text : text.split(".").map(pointerTo).join("");
}

/** Returns a name such as `power.l1`, or the pointer itself where that would be ambiguous. */
export function nameOf(field) {
  if (field === "") return "value";
  return visible(/[.~]|\/(\/|$)/.test(field) ? field : field.slice(1).replaceAll("/", "."));
}
