// Runs each line of input as the body of an async function. The exports of the page's modules listed below are
// globals there, along with stand-ins for the few browser features that those modules use.

import { createInterface } from "node:readline";

const stored = new Map();
const window = new EventTarget();
const sockets = [];
Object.assign(globalThis, {
  stored,
  sockets,
  window: globalThis,
  matchMedia: () => ({ matches: true }),
  localStorage: {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (key, value) => stored.set(key, value),
    removeItem: (key) => stored.delete(key),
  },
  document: new EventTarget(),
  addEventListener: window.addEventListener.bind(window),
  dispatchEvent: window.dispatchEvent.bind(window),
  WebSocket: class extends WebSocket {
    constructor(...given) {
      super(...given);
      sockets.push(this);
    }
  },
  load: (name) => import(name),
});
for (const name of [
  "client/client",
  "fairness/checker",
  "fairness/commitment",
  "fairness/round_part",
  "fairness/hashes",
  "fairness/round_log_storage",
  "fairness/pack",
  "client/view",
  "fairness/round_log",
]) {
  Object.assign(globalThis, await import(`../../server/cutcard_server/web/${name}.js`));
}

/** A client that records the events that it dispatches in `told`, and can wait for a condition. */
globalThis.open = (url) => {
  const client = new Client(url);
  let changed = () => {};
  client.told = { event: [], view: [], connection: [], ended: [], verdict: [] };
  for (const [type, details] of Object.entries(client.told)) {
    client.addEventListener(type, ({ detail }) => {
      details.push(detail);
      changed();
    });
  }
  client.until = async (condition) => {
    while (!condition(client.told)) await new Promise((resolve) => (changed = resolve));
    return client.told;
  };
  return client;
};

const AsyncFunction = (async () => {}).constructor;
for await (const line of createInterface({ input: process.stdin })) {
  const [code, values] = JSON.parse(line);
  new AsyncFunction(...Object.keys(values), code)(...Object.values(values)).then(
    (value) => console.log(JSON.stringify({ value })),
    (error) => console.log(JSON.stringify({ thrown: error.stack })),
  );
}
process.exit();
