// The sentence on top of each page.
import { h, update } from "./dom.js";
import { clock, visible } from "./format.js";
import { problem } from "./parts.js";
import { onPulse, startPulse } from "./pulse.js";

const CONDITIONS = {
  idle: ["Idle", "good"],
  flowing: ["Flowing", "good"],
  catching_up: ["Catching up", "info"],
  slow: ["Slow", "warn"],
  failing: ["Failing", "bad"],
};
const ATTENTION = ["Attention", "warn"];

export function showSummary(signal) {
  const show = ([name, tone], sentence, stale, warnings = []) => {
    document.body.classList.toggle("stale", stale);
    // Only the condition is announced: the sentence's numbers change each second.
    const banner = h("div", { class: `banner ${tone}` }, h("strong", { role: "status" }, name), h("p", {}, sentence));
    update(
      document.querySelector("#summary"),
      banner,
      warnings.map((warning) => problem({ message: visible(warning) })),
    );
  };
  show(["Connecting", "info"], "Asking the server…", false);
  startPulse(signal, (error, last) => {
    const age = last ? ` What you see is from ${clock(last.sampledAt)}.` : "";
    show(["Disconnected", "bad"], `${error.message}${age} Trying again each second.`, true);
  });
  onPulse(signal, (node) => show(...verdict(node), false, node.warnings));
}

/** The node's condition is that of its pipeline, which may flow while nothing reaches it or its readers. */
function verdict(node) {
  const condition = CONDITIONS[node.condition];
  const faults = [
    ...node.sources
      .filter(({ broker }) => broker === "disconnected")
      .map(({ name }) => `The source ${name} is disconnected from its broker.`),
    ...node.consumers
      .filter(({ failures }) => failures > 0)
      .map(({ name, feed }) => `The consumer ${name} is failing, and gets no further in ${feed}.`),
    ...node.outbox.missingFeeds.map((feed) => `Events wait in the outbox for the missing feed ${feed}.`),
  ].map(visible);
  if (faults.length === 0) return [condition, node.summary];
  return condition[1] === "good" ? [ATTENTION, faults.join(" ")] : [condition, [node.summary, ...faults].join(" ")];
}
