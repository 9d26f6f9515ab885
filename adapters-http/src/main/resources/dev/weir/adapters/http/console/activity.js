// The rankings: the top of each, or one at length.
import { get, url } from "./api.js";
import { h } from "./dom.js";
import { card, hint, live, missingPage } from "./parts.js";
import { ranking, RANKINGS, TOP } from "./rankings.js";

const LONGEST = 1000;
const SCOPE = "As this node has seen the devices since it started.";

export function activityPage(signal) {
  const rankings = live(signal, 3000, async () => {
    const activity = await get(url("activity", { limit: TOP }), signal);
    return h(
      "div",
      { class: "pair" },
      Object.entries(RANKINGS).map(([name, { title }]) => card(title, ranking(name, activity))),
    );
  });
  return [h("div", { class: "title" }, h("h1", {}, "Activity"), hint(SCOPE)), rankings];
}

export function rankingPage(signal, name) {
  if (!Object.hasOwn(RANKINGS, name)) return missingPage();
  const list = live(signal, 5000, async () =>
    ranking(name, await get(url("activity", { limit: LONGEST }), signal), { whole: true }),
  );
  return [h("h1", {}, RANKINGS[name].title), card("Ranking", hint(SCOPE), list)];
}
