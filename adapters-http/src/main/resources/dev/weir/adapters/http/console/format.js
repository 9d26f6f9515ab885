const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const rough = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
const UNITS = [
  [365 * 86_400_000, "years"],
  [86_400_000, "days"],
  [3_600_000, "h"],
  [60_000, "min"],
];

export const count = (number) => whole.format(number);
export const compact = (number) => short.format(number);
export const precise = (number) =>
  number.toLocaleString("en", {
    maximumSignificantDigits: 12,
    notation: number === 0 || (Math.abs(number) >= 1e-6 && Math.abs(number) < 1e12) ? "standard" : "scientific",
  });
export const rate = (number) => (number < 10 ? rough : whole).format(number);
export const percent = (share) => `${Math.round(share * 100)}%`;
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const words = (name) => name.replaceAll("_", " ");
export const clock = (time) => new Date(time).toLocaleTimeString("en-GB");
export const moment = (time) => new Date(time).toLocaleString("sv").padStart("0000-00-00 00:00:00".length, "0");
/** Returns the value for a `datetime-local` input. */
export const localInput = (time) => moment(time).replace(" ", "T");

export function duration(ms) {
  const unit = UNITS.find(([size]) => ms >= 2 * size);
  if (unit) return `${count(ms / unit[0])} ${unit[1]}`;
  if (ms >= 1000) return `${rate(ms / 1000)} s`;
  return ms >= 0.1 || ms === 0 ? `${rate(ms)} ms` : `${rate(ms * 1000)} µs`;
}

export function bytes(number) {
  return number < 1024 * 1024 ? `${rate(number / 1024)} KiB` : `${rate(number / 1024 / 1024)} MiB`;
}

export function offset(ms) {
  return Math.abs(ms) < 2000 ? "on time" : `${duration(Math.abs(ms))} ${ms > 0 ? "ahead" : "behind"}`;
}

/** Ids are exact, so two that differ only in what cannot be seen must look different. */
export function visible(text) {
  const escaped = text.replace(/[\p{Cc}\p{Cf}]/gu, escape);
  return escaped === escaped.trim() ? escaped : `"${escaped}"`;
}

/** As `visible`, for text in which line breaks and tabs are layout. */
export function visibleLines(text) {
  return text.replace(/(?![\t\n\r])[\p{Cc}\p{Cf}]/gu, escape);
}

function escape(mark) {
  return `\\u{${mark.codePointAt(0).toString(16)}}`;
}
