import { call, session } from "./api.js";
import { h, update } from "./dom.js";
import { button, notify } from "./parts.js";
import { poll } from "./poll.js";

/** The button that slows the demo's database. No other server has the route behind it. */
export function demoSwitch(signal) {
  const place = h("span");
  // The route is the demo's own, and knows only the standard header.
  const ask = (method) => call(method, "demo/slow", { signal, headers: { Authorization: `Bearer ${session.token}` } });
  const show = ({ slow }) => {
    const flip = () =>
      ask(slow ? "DELETE" : "PUT").then(
        ({ data }) => show(data),
        (error) => notify(error.message),
      );
    update(
      place,
      button(slow ? "Restore the database" : "Slow the database", flip, {
        class: slow ? "solid" : "",
        "data-key": "switch",
      }),
    );
  };
  poll(
    signal,
    2000,
    async () => show((await ask("GET")).data),
    () => update(place),
  );
  return place;
}
