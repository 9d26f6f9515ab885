// Requests for a device's stored readings.
import { call, get, pages, request, resource } from "./api.js";
import { bounds, stepOf, ZONE } from "./periods.js";

const SERIES_TIMEOUT_MS = 120_000;
const DOWNLOAD_TIMEOUT_MS = 600_000;

export const readingsPath = (id, period, more) => resource("devices/{}/readings", id, { ...bounds(period), ...more });

export function seriesPath(id, field, period) {
  return resource("devices/{}/series", id, { field, ...bounds(period), step: stepOf(period).step, zone: ZONE });
}

/** Returns the time by which the history is ordered. */
export function timeOf({ devicetime, devicetimems, receivedtime }) {
  return devicetimems === undefined ? Date.parse(devicetime ?? receivedtime) : Number(devicetimems);
}

/**
 * Returns null for a device without readings. Otherwise it gives the times of the first and last, and a function that
 * finds the time of the last before any other, or else undefined.
 */
export async function extent(id, signal) {
  const first = async (period, order) =>
    (await get(readingsPath(id, period, { limit: 1, order }), signal)).map(timeOf)[0];
  const [oldestMs, newestMs] = await Promise.all([first({}, "asc"), first({}, "desc")]);
  if (oldestMs === undefined || newestMs === undefined) return null;
  return { oldestMs, newestMs, newestBefore: async (toMs) => (newestMs < toMs ? newestMs : first({ toMs }, "desc")) };
}

export async function series(id, field, period, signal) {
  return (await call("GET", seriesPath(id, field, period), { signal, timeoutMs: SERIES_TIMEOUT_MS })).data;
}

/** Stops as soon as it has counted more than `most`. */
export async function countReadings(id, period, most, signal) {
  let counted = 0;
  for await (const page of pages("GET", readingsPath(id, period), { signal })) {
    counted += page.length;
    if (counted > most) break;
  }
  return counted;
}

/** Returns a blob, which the browser keeps on disk if it is large. */
export async function csv(path, signal) {
  const options = { signal, headers: { Accept: "text/csv" }, blob: true, timeoutMs: DOWNLOAD_TIMEOUT_MS };
  return (await request("GET", path, options)).content;
}
