// The widgets that the start page and the join page share.

/** @import {Lobby} from "./lobby.js" */
import { card } from "../cards/card.js";
import { h } from "../dom.js";
import { brand, field, form, typed } from "../widgets.js";

const NAME_CHARS = 40;

/** A hand of cards as an ornament. @param {string} codes separated by spaces, with `-` for a back */
export function decorativeCards(codes) {
  const cards = codes
    .split(" ")
    .map((code, at, all) => card(code === "-" ? null : code, { vars: { lean: at - (all.length - 1) / 2 } }));
  return h("span.decorative-cards", { "aria-hidden": true }, cards);
}

/** @param {string} heading */
export function waitingPage(heading) {
  return h("main.lobby.join-page", brand(), h("h1", heading));
}

/** @param {Lobby} lobby */
export function nameField(lobby) {
  const oninput = (/** @type {Event} */ event) => (lobby.name = typed(event));
  const props = { value: lobby.name, placeholder: lobby.defaultName, maxlength: NAME_CHARS, autocomplete: "nickname" };
  return field("Your name", h("input", { ...props, oninput }));
}

/** The box for a table's code. A pasted link works too. @param {Lobby} lobby */
export function codeForm(lobby) {
  const input = h("input", { name: "code", required: true, autocapitalize: "characters", spellcheck: "false" });
  return [
    lobby.badCode && notice("That is not a table’s code or invite link. A code looks like K7QM 2XWD."),
    form(
      "inline",
      ({ code }) => lobby.joinByCode(code),
      field("Have a table code?", input),
      h("button.button", "Join by code"),
    ),
  ];
}

/** @param {string} words */
export function notice(words) {
  return words && h("p.notice", { role: "alert" }, words);
}
