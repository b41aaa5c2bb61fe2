// The page that an invite link opens. It offers the seats saved for that table, or asks for a name and offers a new one.

/** @import {Lobby} from "./lobby.js" */
/** @import {SavedSeat} from "../storage.js" */
import { emptySeatCount, isClosedTournament } from "../client/view.js";
import { h } from "../dom.js";
import { keptSeatsAt, movedFromTab, removedSeatAt } from "../storage.js";
import { cautionsOf } from "../table/cautions.js";
import { brand, button, form, primary } from "../widgets.js";
import { spaced, titleOf } from "../words.js";
import { buyInField, chosenBuyIn } from "./buy_in.js";
import { codeForm, decorativeCards, nameField, notice } from "./widgets.js";

/** @param {Lobby} lobby @param {string} table */
export function joinPage(lobby, table) {
  const kept = keptSeatsAt(table);
  const returning = kept.length > 0 && !lobby.someoneElse;
  const gone = lobby.refused === "no_such_table";
  const barred = lobby.barred && !kept.length;
  const { view, opener } = lobby.preview ?? {};
  const cautions = view && cautionsOf(view).join(" ");
  const about = view && [titleOf(view), view.state?.tournament && " tournament", opener && `, opened by ${opener}`];
  const again = button("Try again", () => lobby.show(table));
  let heading = "Come and play cards";
  if (gone) heading = "No table here";
  else if (barred) heading = "This table is private";
  else if (returning) heading = movedFromTab(table) ? "Playing elsewhere" : "Welcome back";
  return h(
    "main.lobby.join-page",
    brand(),
    decorativeCards("Js Qh Kc Ad"),
    h("h1", heading),
    h("p.lead", "Table ", h("b.code", spaced(table)), about && [h("br"), about]),
    gone && h("div.panel", !lobby.badCode && notice(lobby.notice), codeForm(lobby)),
    barred && h("div.panel", notice(lobby.notice || lobby.barred), again),
    !gone &&
      !barred &&
      form(
        "panel",
        (fields) => lobby.enter({ type: "join", table, buy_in: chosenBuyIn(fields) }),
        notice(lobby.notice),
        cautions && h("p.notice", { role: "note" }, cautions),
        returning ? returningChoices(lobby, kept) : newcomerChoices(lobby, table, kept.length > 0),
      ),
    h("a", { href: "/" }, "Start a table of your own"),
  );
}

/** @param {Lobby} lobby @param {SavedSeat[]} kept */
function returningChoices(lobby, kept) {
  const someoneElse = () => Object.assign(lobby, { someoneElse: true, name: "", notice: "", refused: "" });
  const refusedSeat = lobby.refused === "table_full" && kept.find(({ ended }) => ended);
  return [
    kept.map((seat) => returnButton(lobby, seat)),
    refusedSeat && button("Just watch", () => lobby.joinAs({ ...refusedSeat, watching: true, ended: undefined })),
    button("Join as someone else", someoneElse),
  ];
}

/** @param {Lobby} lobby @param {SavedSeat} seat */
function returnButton(lobby, seat) {
  const { table, token, name, player, ended } = seat;
  if (player && movedFromTab(table) === name) return button("Play here instead", () => lobby.joinAs(seat));
  return primary(`Return as ${name}`, () => (ended ? lobby.joinAs(seat) : lobby.moveHere(table, token)));
}

/** @param {Lobby} lobby @param {string} table @param {boolean} hasSavedSeats */
function newcomerChoices(lobby, table, hasSavedSeats) {
  const { view, current } = lobby.preview ?? {};
  const access = current ? view?.access : "open";
  const closed = isClosedTournament(view?.state ?? null);
  const full = Boolean(current && view && !emptySeatCount(view));
  const noSeat = closed || full || lobby.refused === "table_full";
  let hint = "";
  if (access === "locked" && hasSavedSeats) hint = "The host has locked this table. Ask them to open it.";
  else if (closed) hint = "This tournament takes no more players. You can still watch.";
  else if (full) hint = "Every seat is taken. You can still watch.";
  else if (access === "approve") hint = "The host lets each new player in. You can watch while you wait.";
  return [
    !lobby.notice && hint && h("p.notice", hint),
    nameField(lobby),
    removedSeatAt(table) && h("small", "If you have played a hand here, you keep the name that you had."),
    buyInField(view?.options, current),
    !closed && h("button.button", { class: { primary: !noSeat } }, "Take a seat"),
    button("Just watch", () => lobby.enter({ type: "join", table, watch: true }), { class: { primary: noSeat } }),
    hasSavedSeats && button("Back", () => (lobby.someoneElse = false)),
  ];
}
