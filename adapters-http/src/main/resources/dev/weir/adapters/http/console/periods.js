// Periods of a device's history. A period is { fromMs, toMs }, without its end, in whole seconds.
import { moment } from "./format.js";

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
const EARLIEST = Date.parse("0001-01-01T00:00:00Z");
const LATEST = Date.parse("9999-12-31T00:00:00Z");
const SHORTEST = 10 * SECOND;
const MOST_STEPS = 720;
const STEPS = [
  ...[1, 2, 5, 10, 15, 30].map((amount) => ({ step: `${amount}s`, stepMs: amount * SECOND })),
  ...[1, 2, 5, 10, 15, 30].map((amount) => ({ step: `${amount}m`, stepMs: amount * MINUTE })),
  ...[1, 2, 3, 6, 12].map((amount) => ({ step: `${amount}h`, stepMs: amount * HOUR })),
  ...[1, 2, 7, 28, 364, 7280].map((amount) => ({ step: `${amount}d`, stepMs: amount * DAY })),
];

export const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
export const PRESETS = new Map([
  ["15m", { text: "15 min", lengthMs: 15 * MINUTE }],
  ["1h", { text: "Hour", lengthMs: HOUR }],
  ["1d", { text: "Day", lengthMs: DAY }],
  ["7d", { text: "Week", lengthMs: 7 * DAY }],
  ["30d", { text: "30 days", lengthMs: 30 * DAY }],
  ["365d", { text: "Year", lengthMs: 365 * DAY }],
  ["all", { text: "All", lengthMs: Infinity }],
]);

/** Rounds outwards, and keeps within the years that RFC 3339 can write. */
export function period(fromMs, toMs) {
  const from = Math.min(Math.max(EARLIEST, Math.floor(fromMs / SECOND) * SECOND), LATEST - SECOND);
  return { fromMs: from, toMs: Math.max(from + SECOND, Math.min(LATEST, Math.ceil(toMs / SECOND) * SECOND)) };
}

/** Returns the shortest preset that has the last reading up to now, and as much of the last day as has readings. */
export async function presetFor({ oldestMs, newestBefore }, nowMs) {
  const lastMs = (await newestBefore(nowMs + 15 * MINUTE)) ?? -Infinity;
  const reachMs = Math.max(nowMs - lastMs, Math.min(DAY, nowMs - oldestMs));
  return [...PRESETS.keys()].find((name) => PRESETS.get(name).lengthMs >= reachMs);
}

/** A preset ends now, or grows to twice its length at most, to take in readings that are dated ahead. */
export async function periodOfPreset(name, { oldestMs, newestMs, newestBefore }, nowMs) {
  const { lengthMs } = PRESETS.get(name);
  if (lengthMs === Infinity) return period(oldestMs, newestMs + 1);
  return period(nowMs - lengthMs, 1 + Math.max(nowMs, (await newestBefore(nowMs + lengthMs)) ?? nowMs));
}

export function scaled({ fromMs, toMs }, factor) {
  const halfMs = Math.max(SHORTEST, (toMs - fromMs) * factor) / 2;
  const middleMs = (fromMs + toMs) / 2;
  return period(middleMs - halfMs, middleMs + halfMs);
}

export function shifted({ fromMs, toMs }, share) {
  const byMs = Math.round(((toMs - fromMs) * share) / SECOND) * SECOND;
  return period(fromMs + byMs, toMs + byMs);
}

/** Returns the finest `step`, with its `stepMs`, that a plot has room for. */
export function stepOf({ fromMs, toMs }) {
  return STEPS.find(({ stepMs }) => (toMs - fromMs) / stepMs <= MOST_STEPS);
}

/** Returns the parameters `from` and `to`. An end that is left out stays open. */
export function bounds({ fromMs, toMs }) {
  const text = (ms) => (ms === undefined ? null : new Date(ms).toISOString().replace(".000", ""));
  return { from: text(fromMs), to: text(toMs) };
}

export function describePeriod({ fromMs, toMs }) {
  return `${unambiguous(fromMs)} to ${unambiguous(toMs)} (${ZONE})`;
}

/** Adds the offset to a time in the hour that clocks show twice. */
function unambiguous(ms) {
  const twice = [-3600, 3600].some((seconds) => moment(ms + seconds * SECOND) === moment(ms));
  const zone = new Date(ms).toLocaleTimeString("en", { timeZoneName: "longOffset" }).split(" ").at(-1);
  return twice ? `${moment(ms)} ${zone}` : moment(ms);
}
