// The server's HTTP API. Paths are relative, so the console works under any prefix.
import { parse } from "./json.js";

const TIMEOUT_MS = 30_000;
const PROBE_TIMEOUT_MS = 4000;

/** The token lasts as long as the tab. A user whom the host application has let in needs none. */
export const session = {
  admittedByHost: false,
  get token() {
    return sessionStorage.getItem("weir.token");
  },
  get isOpen() {
    return this.admittedByHost || Boolean(this.token);
  },
  async askHost() {
    // Without any token, the refusal would make the browser prompt for a password.
    const probe = call("GET", "pipeline", { headers: credentials("none"), timeoutMs: PROBE_TIMEOUT_MS });
    this.admittedByHost = await probe.then(
      () => true,
      () => false,
    );
  },
  begin(token) {
    sessionStorage.setItem("weir.token", token);
  },
  end(why) {
    this.admittedByHost = false;
    sessionStorage.clear();
    dispatchEvent(new CustomEvent("signedout", { detail: why }));
  },
};

/** Its status is 0 if no answer came. */
export class Failure extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Returns the answer's `content`, which is text or else a `blob`, and the address of its `next` page if there is one. */
export async function request(method, path, { body, headers, signal, blob = false, timeoutMs = TIMEOUT_MS } = {}) {
  const token = session.token;
  let response;
  let content;
  try {
    response = await fetch(path, {
      method,
      body: body && JSON.stringify(body),
      headers: {
        ...credentials(token),
        ...(body && { "Content-Type": "application/json" }),
        ...headers,
      },
      signal: AbortSignal.any([AbortSignal.timeout(timeoutMs), signal].filter(Boolean)),
      cache: "no-store",
    });
    content = await (blob && response.ok ? response.blob() : response.text());
  } catch (error) {
    signal?.throwIfAborted();
    throw new Failure(0, `The server ${error.name === "TimeoutError" ? "does not answer" : "cannot be reached"}.`);
  }
  if (response.status === 401 && session.isOpen && session.token === token) {
    session.end(token && "The server does not accept that token.");
  }
  if (!response.ok) throw new Failure(response.status, explain(response, content));
  const next = /<([^>]*)>; rel="next"/.exec(response.headers.get("Link") ?? "");
  return { content, next: next && new URL(next[1], response.url).href };
}

/** Returns the answer's JSON as `data`, and `next`. */
export async function call(method, path, options) {
  const { content, next } = await request(method, path, options);
  return { data: content ? parse(content) : null, next };
}

/** Yields the data of each page. */
export async function* pages(method, path, options) {
  for (let address = path; address;) {
    const { data, next } = await call(method, address, options);
    yield data;
    address = next;
  }
}

export async function get(path, signal) {
  return (await call("GET", path, { signal })).data;
}

/** Returns null for a 404. */
export async function find(path, signal) {
  try {
    return await get(path, signal);
  } catch (error) {
    if (error.status === 404) return null;
    throw error;
  }
}

/** Returns an XML document. The content security policy forbids DOMParser, so this cannot use fetch. */
export function getXml(path, signal) {
  return new Promise((resolve, reject) => {
    const http = Object.assign(new XMLHttpRequest(), { responseType: "document", timeout: TIMEOUT_MS });
    http.open("GET", path);
    for (const header of Object.entries(credentials(session.token))) http.setRequestHeader(...header);
    http.onloadend = () =>
      http.response ? resolve(http.response) : reject(new Failure(http.status, "The server gave no document."));
    signal.addEventListener("abort", () => http.abort());
    http.send();
  });
}

/** Adds the parameters that have a value to a path. An array repeats its parameter. */
export function url(path, parameters) {
  const pairs = Object.entries(parameters).flatMap(([name, values]) =>
    [values ?? []].flat().map((value) => `${name}=${encodeURIComponent(value)}`),
  );
  return pairs.length > 0 ? `${path}?${pairs.join("&")}` : path;
}

/**
 * Returns the address of one device or token, for a pattern such as `devices/{}/series`. The id goes in the query,
 * since browsers resolve `.` and `..` in a path, and many servers refuse an encoded slash.
 */
export function resource(pattern, id, parameters) {
  return url(pattern.replace("{}", "-"), { id, ...parameters });
}

function explain(response, text) {
  if (!response.headers.get("Content-Type")?.startsWith("application/problem+json")) {
    return `The server answered ${response.status}.`;
  }
  const { detail } = JSON.parse(text);
  return `${detail[0].toUpperCase()}${detail.slice(1)}.`;
}

/** The header Authorization is left to the host application, or to a proxy. */
function credentials(token) {
  return token ? { "Weir-Authorization": `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` } : {};
}
