const RETRY_MS = 2000;

/**
 * Runs the step until the signal aborts, resting between runs and while the tab is hidden. `rest` is in milliseconds,
 * or a function of how many the step took. After a failure it is short, so that an error goes soon after its cause.
 */
export async function poll(signal, rest, step, onFailure) {
  while (!signal.aborted) {
    const startMs = performance.now();
    let longestMs = Infinity;
    try {
      await step();
    } catch (error) {
      if (!signal.aborted) onFailure(error);
      longestMs = RETRY_MS;
    }
    await sleep(typeof rest === "function" ? rest(performance.now() - startMs) : Math.min(rest, longestMs));
    if (document.hidden) {
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    }
  }
}

/** A rest for costly steps, which keeps an open page from using more than a tenth of one of the server's threads. */
export const byCost = (tookMs) => Math.max(3000, 9 * tookMs);

function sleep(ms) {
  return new Promise((resolve) => setTimeout(resolve, ms));
}

/** Returns a function that gives a fresh signal and aborts the one before. All end with the parent. */
export function turns(parent) {
  let current;
  return () => {
    current?.abort();
    current = new AbortController();
    return AbortSignal.any([parent, current.signal]);
  };
}
