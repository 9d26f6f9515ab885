// The first page: the way of a reading, the last minutes, the ledger, and who sends most.
import { get, url } from "./api.js";
import { chart } from "./chart.js";
import { consumers, outbox } from "./consumers.js";
import { h, update } from "./dom.js";
import { firstSteps } from "./first-steps.js";
import { flow } from "./flow.js";
import { ledger } from "./ledger.js";
import { card, live, problem } from "./parts.js";
import { onPulse } from "./pulse.js";
import { ranking, TOP } from "./rankings.js";
import { sources } from "./sources.js";

const SHORTEST_PLOT_MS = 30_000;
const RATES = [
  { name: "staged", tone: "water", shape: "area", of: ({ staged }) => staged },
  { name: "settled", tone: "violet", shape: "line", of: ({ settled }) => settled },
  { name: "told to come back", tone: "bad", shape: "line", of: ({ deferred }) => deferred },
];
const BACKLOG = [
  { name: "messages waiting", tone: "water", shape: "area", of: ({ backlog }) => backlog },
  { name: "devices held back", tone: "warn", shape: "periods", of: ({ throttling }) => Number(throttling !== "open") },
];

export function pipelinePage(signal) {
  const [steps, parties, books] = [h("div", { class: "stack" }), h("div", { class: "stack" }), h("div")];
  onPulse(signal, (node) => {
    const problems = node.problems.map((message) => problem({ message }));
    update(steps, problems, firstSteps(node), flow(node));
    update(parties, sources(node), consumers(node), outbox(node));
    update(books, ledger(node));
  });
  const noisiest = live(signal, 3000, async () =>
    ranking("noisiest", await get(url("activity", { limit: TOP }), signal)),
  );
  return [
    h("h1", { class: "unseen" }, "Pipeline"),
    steps,
    h("div", { class: "pair" }, recent(signal, "Messages a second", RATES), recent(signal, "Backlog", BACKLOG)),
    parties,
    h("div", { class: "pair" }, card("Ledger", books), card("Noisiest devices", noisiest)),
  ];
}

function recent(signal, label, series) {
  const picture = chart(signal, { label, series, height: 170, fromZero: true });
  onPulse(signal, ({ history }) => {
    if (history.length === 0) return;
    const times = history.map(({ atMs }) => atMs);
    const values = series.map(({ of }) => history.map((sample) => Math.round(of(sample) * 10) / 10));
    picture.show([times, ...values], [Math.min(times[0], times.at(-1) - SHORTEST_PLOT_MS), times.at(-1)]);
  });
  return card(label, picture);
}
