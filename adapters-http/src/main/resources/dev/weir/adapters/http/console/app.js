// Signs in, and shows the page that the address names.
import { session } from "./api.js";
import { busPage } from "./bus.js";
import { demoSwitch } from "./demo.js";
import { devicePage } from "./device.js";
import { devicesPage } from "./devices.js";
import { h } from "./dom.js";
import { feedPage, feedsPage } from "./feeds.js";
import { button, card, empty } from "./parts.js";
import { pipelinePage } from "./pipeline.js";
import { turns } from "./poll.js";
import { quarantinePage } from "./quarantine.js";
import { signInPage } from "./sign-in.js";
import { showSummary } from "./summary.js";

const PAGES = new Map([
  ["", pipelinePage],
  ["devices", devicesPage],
  ["devices/", devicePage],
  ["quarantine", quarantinePage],
  ["feeds", feedsPage],
  ["feeds/", feedPage],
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
  nav.hidden = !session.token;
  document.querySelector("dialog")?.close();
  document.querySelector("#summary").replaceChildren();
  document.body.className = "";
  tools.replaceChildren();
  if (!session.token) {
    document.title = "Sign in · Weir";
    main.replaceChildren(signInPage(refusal, () => start()));
    main.querySelector("input").focus();
    return;
  }
  if (sessionStorage.getItem("weir.demo")) tools.append(demoSwitch(signal));
  tools.append(button("Sign out", () => session.end(), { class: "quiet" }));
  showSummary(signal);
  showPage();
}

function showPage() {
  const [, section, subject] = /^#?\/?([^/]*)(?:\/(.+))?/.exec(location.hash);
  const page = PAGES.get(subject ? `${section}/` : section) ?? missingPage;
  main.replaceChildren(...page(nextPage(), subject && decode(subject)));
  document.title = `${main.querySelector("h1").textContent} · Weir`;
  for (const link of nav.children) link.ariaCurrent = link.hash === `#/${section}` ? "page" : null;
}

function missingPage() {
  return [h("h1", {}, "No such page"), card("Not found", empty("The address names no page of the console."))];
}

function decode(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    // Typed by hand, with a bare percent sign.
    return text;
  }
}

/** Takes the token from an address such as the demo prints, and leaves it out of the history. */
function signInFromAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  if (!location.hash.startsWith("#token=")) return false;
  session.begin(given.get("token"));
  if (given.has("demo")) sessionStorage.setItem("weir.demo", "yes");
  history.replaceState(null, "", "#/");
  return true;
}

addEventListener("signedout", (event) => start(event.detail));
addEventListener("hashchange", () => {
  if (signInFromAddress()) {
    start();
  } else if (session.token) {
    showPage();
    main.focus({ preventScroll: true });
    scrollTo(0, 0);
  }
});
document.querySelector("#skip").onclick = () => main.focus();
signInFromAddress();
start();
