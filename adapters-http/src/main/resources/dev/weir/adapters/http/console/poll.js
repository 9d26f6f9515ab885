/** Runs the step until the signal aborts, resting between runs and while the tab is hidden. */
export async function poll(signal, restMs, step, onFailure) {
  while (!signal.aborted) {
    try {
      await step();
    } catch (error) {
      if (!signal.aborted) onFailure(error);
    }
    await sleep(restMs);
    if (document.hidden) {
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    }
  }
}

export function sleep(ms) {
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
