import { call, get } from "./api.js";
import { h, update } from "./dom.js";
import { button, notify } from "./parts.js";
import { poll } from "./poll.js";

/** The button that slows the demo's database. No other server has the route behind it. */
export function demoSwitch(signal) {
  const place = h("span");
  const show = ({ slow }) => {
    const flip = () =>
      call(slow ? "DELETE" : "PUT", "demo/slow").then(
        ({ data }) => show(data),
        (error) => notify(error.message),
      );
    update(place, button(slow ? "Restore the database" : "Slow the database", flip, { class: slow ? "solid" : "" }));
  };
  poll(
    signal,
    2000,
    async () => show(await get("demo/slow", signal)),
    () => update(place),
  );
  return place;
}
