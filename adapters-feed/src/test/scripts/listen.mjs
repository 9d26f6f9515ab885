// Prints what an EventSource gets from a feed, until it gives up. Usage: node listen.mjs URL
import { EventSource } from "eventsource";

const source = new EventSource(process.argv[2]);
source.addEventListener("position", () => console.log("position"));
source.onmessage = (event) => console.log("entry", JSON.parse(event.data).originid);
source.onerror = (error) => {
  if (source.readyState === EventSource.CLOSED) {
    console.log("ended", error.code);
  }
};
