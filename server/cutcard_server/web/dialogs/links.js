// The link that invites friends and the link that moves a seat, each with a copy button and a QR code.

/** @import {TableController, Dialog} from "../table/table_controller.js" */
import { h } from "../dom.js";
import { button, field, primary, select, typed } from "../widgets.js";
import { listed, spaced } from "../words.js";

const QUIET_MODULES = 4;
const COPIED_MS = 2000;

const onLoopback = /^(localhost|127\.[\d.]+|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);

/** The origins at which another device can reach this dealer, the likeliest first. @type {string[] | null} */
let origins = null;
let asked = false;
let chosen = "";
let copied = "";
/** The rows of each link's QR code. They are empty until the dealer has answered. @type {Map<string, string[]>} */
const qrCodes = new Map();

/** A dealer that has been started again may have another address. */
export function forgetOrigins() {
  asked = false;
  qrCodes.clear();
}

/** @param {TableController} controller */
async function askWhere(controller) {
  asked = true;
  /** @type {string[]} */
  const told = await fetch("/where")
    .then(async (answer) => (await answer.json()).origins ?? [])
    .catch(() => []);
  origins = told.length || onLoopback ? told : [location.origin];
  controller.draw();
}

/** @param {string[]} all @param {string} origin */
function addressPicker(all, origin) {
  const onchange = (/** @type {Event} */ event) => (chosen = typed(event));
  /** @type {[string, string][]} */
  const choices = all.map((each) => [each, new URL(each).hostname]);
  return field("If the link does not open for them, try another address", select({ value: origin, onchange }, choices));
}

/**
 * The dealer draws it, and is asked over the websocket so that no URL or log holds a seat's token.
 * @param {TableController} controller @param {string} link
 */
function qr(controller, link) {
  if (!qrCodes.has(link)) {
    qrCodes.set(link, []);
    controller.request({ type: "qr", link: new URL(link).href }).then(({ modules = [] }) => {
      qrCodes.set(link, modules);
      controller.draw();
    }, console.warn);
  }
  const rows = qrCodes.get(link) ?? [];
  const d = rows.flatMap((row, y) => [...row].map((dark, x) => (dark === "1" ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  const size = rows.length + 2 * QUIET_MODULES;
  const viewBox = `${-QUIET_MODULES} ${-QUIET_MODULES} ${size} ${size}`;
  return h("svg.qr", { viewBox, role: "img", "aria-label": "QR code of the link" }, h("path", { d }));
}

/** @param {TableController} controller @param {string} link */
async function copy(controller, link) {
  /** @type {HTMLInputElement | null} */ (document.querySelector(".link input"))?.select();
  // Plain http has no navigator.clipboard.
  const written = navigator.clipboard && (await navigator.clipboard.writeText(link).catch(() => false)) !== false;
  if (!written && !document.execCommand("copy"))
    return controller.refuse("This browser will not copy it. The link is selected, so copy it by hand.");
  copied = link;
  setTimeout(() => {
    copied = "";
    controller.draw();
  }, COPIED_MS);
}

/** @param {TableController} controller @param {string} path */
function sharing(controller, path) {
  if (!asked) askWhere(controller);
  if (!origins) return null;
  const origin = origins.includes(chosen) ? chosen : origins[0];
  const link = (origin ?? location.origin) + path;
  return [
    origin && qr(controller, link),
    h(
      "div.inline.link",
      h("input", { readonly: true, value: link, "aria-label": "Link" }),
      primary(copied === link ? "Copied" : "Copy", () => copy(controller, link), {
        key: "copy",
        "aria-live": "polite",
      }),
    ),
    origins.length > 1 && addressPicker(origins, origin),
    !origin &&
      h(
        "p.notice",
        "For now this link works only on this computer. To let in other devices on your network, start the dealer again with ",
        h("code", "cutcard serve --host 0.0.0.0"),
        ". For friends elsewhere, use a tunnel and ",
        h("code", "--public-url"),
        ".",
      ),
  ];
}

/** @type {Dialog} */
export function inviteDialog(controller) {
  const others = controller.view.people.filter(({ place, bot }) => place !== controller.place && !bot);
  const here = others.length ? `Here so far: ${listed(others.map(({ place }) => controller.name(place)))}.` : "";
  return {
    title: "Invite friends",
    body: [
      h("p", "Send them this link, or tell them the code ", h("b.code", spaced(controller.table)), "."),
      controller.view.access === "locked" &&
        h("p.notice", "The table is locked, so no newcomer gets in. The host can open it from the menu."),
      sharing(controller, `/t/${controller.table}`),
      h("p.arrivals.good", { role: "status" }, here),
      button("Go to the table", () => controller.open(null)),
    ],
  };
}

/** @type {Dialog} */
export function moveSeatDialog(controller) {
  return {
    title: "Move to another device",
    body: [
      h(
        "p",
        "Open this there, and your seat, cards and chips go with you. It works once. Keep it to yourself: whoever opens it plays as you.",
      ),
      !controller.view.fresh &&
        !controller.view.practice &&
        h("small", "The other device can check the shuffle from the next round on."),
      sharing(controller, `/t/${controller.table}#${controller.token}`),
    ],
  };
}
