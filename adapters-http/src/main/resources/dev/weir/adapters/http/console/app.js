// Signs in, and shows the page that the address names.
import { activityPage, rankingPage } from "./activity.js";
import { address, decode } from "./address.js";
import { session } from "./api.js";
import { busPage } from "./bus.js";
import { demoSwitch } from "./demo.js";
import { devicePage } from "./device.js";
import { devicesPage } from "./devices.js";
import { feedPage, feedsPage } from "./feeds.js";
import { button, missingPage } from "./parts.js";
import { pipelinePage } from "./pipeline.js";
import { turns } from "./poll.js";
import { quarantinePage } from "./quarantine.js";
import { signInPage } from "./sign-in.js";
import { showSummary } from "./summary.js";
import { tokensPage } from "./tokens.js";

const PAGES = new Map([
  ["", pipelinePage],
  ["devices", devicesPage],
  ["devices/", devicePage],
  ["activity", activityPage],
  ["activity/", rankingPage],
  ["quarantine", quarantinePage],
  ["feeds", feedsPage],
  ["feeds/", feedPage],
  ["tokens", tokensPage],
  ["bus", busPage],
]);

const main = document.querySelector("main");
const nav = document.querySelector("nav");
const tools = document.querySelector("#tools");
const nextSession = turns(new AbortController().signal);
let nextPage;

function start(refusal) {
  const signal = nextSession();
  nextPage = turns(signal);
  nav.hidden = !session.isOpen;
  document.querySelector("dialog")?.close();
  document.querySelector("#summary").replaceChildren();
  document.body.className = "";
  tools.replaceChildren();
  if (!session.isOpen) {
    document.title = "Sign in · Weir";
    main.replaceChildren(signInPage(refusal, () => start()));
    main.querySelector("input").focus();
    return;
  }
  if (sessionStorage.getItem("weir.demo")) tools.append(demoSwitch(signal));
  if (session.token) tools.append(button("Sign out", () => session.end(), { class: "quiet" }));
  showSummary(signal);
  showPage();
}

function showPage() {
  const { section, subject } = address();
  document.querySelector("dialog")?.close();
  const page = PAGES.get(subject ? `${section}/` : section) ?? missingPage;
  main.replaceChildren(...page(nextPage(), subject));
  document.title = `${main.querySelector("h1").textContent} · Weir`;
  for (const link of nav.children) link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;
}

/** Takes the token from an address such as the demo prints, and leaves it out of the history. */
function signInFromAddress() {
  const [, token, demo] = /^#token=(.*?)(&demo)?$/.exec(location.hash) ?? [];
  if (token === undefined) return false;
  session.begin(decode(token));
  if (demo) sessionStorage.setItem("weir.demo", "yes");
  history.replaceState(null, "", "#/");
  return true;
}

addEventListener("signedout", (event) => start(event.detail));
addEventListener("hashchange", () => {
  if (signInFromAddress()) {
    start();
  } else if (session.isOpen) {
    showPage();
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
});
document.querySelector("#skip").onclick = () => main.focus();
signInFromAddress();
if (!session.token) await session.askHost();
start();
