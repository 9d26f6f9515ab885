// The node's own report, fetched each second for the summary and for whichever page wants it.
import { call } from "./api.js";
import { duration } from "./format.js";
import { poll } from "./poll.js";

const events = new EventTarget();
let latest;
let serverAheadMs = 0;

export function startPulse(signal, onFailure) {
  latest = undefined;
  const beat = async () => {
    latest = (await call("GET", "pipeline", { signal, timeoutMs: 4000 })).data;
    serverAheadMs = Date.parse(latest.sampledAt) - Date.now();
    events.dispatchEvent(new Event("beat"));
  };
  poll(signal, 1000, beat, (error) => onFailure(error, latest));
}

export function onPulse(signal, show) {
  if (latest) show(latest);
  events.addEventListener("beat", () => show(latest), { signal });
}

/** By the server's clock, since this machine's may differ. */
export function now() {
  return Date.now() + serverAheadMs;
}

export function ago(time) {
  const ms = now() - Date.parse(time);
  return ms < 2000 ? "just now" : `${duration(Math.round(ms / 1000) * 1000)} ago`;
}
