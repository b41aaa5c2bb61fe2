// The page that an invite link opens. It offers the seats saved for that table, or asks for a name and offers a new one.

/** @import {Lobby} from "./lobby.js" */
/** @import {SavedSeat} from "../storage.js" */
/** @import {View} from "../client/protocol.js" */
import { emptySeatCount, isClosedTournament, isForChips, personAt } from "../client/view.js";
import { ledgerOf, ledgerTitle, saveLedgerFile, standingsOf } from "../dialogs/ledger_table.js";
import { h } from "../dom.js";
import { aboutOf, listingOf } from "../layouts/catalog.js";
import { keptSeatsAt, movedFromTab, removedSeatAt } from "../storage.js";
import { cautionsOf } from "../table/cautions.js";
import { changesOf } from "../table/option_words.js";
import { brand, button, form, primary } from "../widgets.js";
import { capital, refusalOf, spaced, titleOf } from "../words.js";
import { chipsOnArrival, chosenBuyIn } from "./buy_in.js";
import { chosenSeat, seatField } from "./seat_choice.js";
import { codeForm, decorativeCards, nameField, notice } from "./widgets.js";

/** How the game's own options differ from the usual ones, so that nobody sits down to them unseen. @param {View} view */
function termsOf({ game, options, state }) {
  const own = Object.keys(aboutOf(game).options).filter((name) => name !== "chips" && name in options);
  const changes = changesOf(game, {}, Object.fromEntries(own.map((name) => [name, options[name]])));
  return listingOf(game) && !state?.over && changes && h("p.lead", capital(changes));
}

/** @param {Lobby} lobby @param {string} table */
export function joinPage(lobby, table) {
  const kept = keptSeatsAt(table);
  const returning = kept.length > 0 && !lobby.someoneElse;
  const gone = lobby.refused === "no_such_table";
  const barred = lobby.barred && !kept.length;
  const view = lobby.preview?.view;
  const host = view && personAt(view, view.host)?.name;
  const cautions = view && cautionsOf(view).join(" ");
  const about = view && [
    titleOf(view),
    view.state?.tournament && " tournament",
    host && [", hosted by ", h("bdi", host)],
  ];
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
    view && termsOf(view),
    gone && h("div.panel", !lobby.badCode && notice(lobby.notice), codeForm(lobby)),
    barred && h("div.panel", notice(lobby.notice || lobby.barred), again),
    !gone &&
      !barred &&
      form(
        "panel",
        (fields) => lobby.enter({ type: "join", table, seat: chosenSeat(fields), buy_in: chosenBuyIn(fields) }),
        notice(lobby.notice),
        cautions && h("p.notice", { role: "note" }, cautions),
        returning ? returningChoices(lobby, kept) : newcomerChoices(lobby, table, kept.length > 0),
      ),
    ledgerPanel(lobby, table),
    h("a", { href: "/" }, "Start a table of your own"),
  );
}

/** @param {Lobby} lobby @param {SavedSeat[]} kept */
function returningChoices(lobby, kept) {
  const left = kept.find(({ ended }) => ended);
  const watch = left && (lobby.preview?.place === undefined || left !== kept[0]);
  return [
    kept.map((seat) => returnButton(lobby, seat)),
    watch && button("Just watch", () => lobby.joinAs(left, true)),
    button("Join as someone else", () => lobby.beSomeoneElse(true)),
  ];
}

/** No chips are bought. @param {Lobby} lobby @param {SavedSeat} seat */
function returnButton(lobby, seat) {
  const { table, token, name, player, ended, watching } = seat;
  if (player && movedFromTab(table) === name) return button("Play here instead", () => lobby.joinAs(seat, watching));
  const { preview } = lobby;
  // Someone who has only watched here is asked for a buy-in at the table.
  const watch = watching && !(preview?.name === name && preview.players?.some((row) => row.name === name));
  return primary(`Return as ${name}`, () => (ended ? lobby.joinAs(seat, watch) : lobby.moveHere(table, token)));
}

/** @param {Lobby} lobby @param {string} table @param {boolean} hasSavedSeats */
function newcomerChoices(lobby, table, hasSavedSeats) {
  const { preview } = lobby;
  const view = preview?.view;
  const closed = isClosedTournament(view?.state ?? null);
  const full = Boolean(view && !emptySeatCount(view));
  const noSeat = closed || full || Boolean(view?.state?.over) || (lobby.refused === "table_full" && !lobby.choseSeat);
  let hint = "";
  if (lobby.barred) hint = "The host has locked this table. Ask them to open it.";
  else if (view?.state?.over) hint = "The game is over. You can still look at the table.";
  else if (closed) hint = "This tournament takes no more players. You can still watch.";
  else if (full) hint = "Every seat is taken. You can still watch.";
  else if (view?.access === "approve") hint = "The host lets each new player in. You can watch while you wait.";
  return [
    !lobby.notice && hint && h("p.notice", hint),
    nameField(lobby),
    removedSeatAt(table) && h("small", "If you have played a hand here, you keep the name that you had."),
    preview && !closed && !full && [seatField(preview.view), chipsOnArrival(preview)],
    !closed && h("button.button", { class: { primary: !noSeat } }, "Take a seat"),
    button("Just watch", () => lobby.enter({ type: "join", table, watch: true }), { class: { primary: noSeat } }),
    hasSavedSeats && button("Back", () => lobby.beSomeoneElse(false)),
  ];
}

/** For a player of the table's, who may have left. @param {Lobby} lobby @param {string} table */
function ledgerPanel(lobby, table) {
  const { preview } = lobby;
  if (!preview?.players?.length || !isForChips(preview.view)) return null;
  const { view, players, payments = [], name } = preview;
  /** @param {string} file */
  const save = (file) =>
    saveLedgerFile(table, file, lobby.previewWithFiles(table)).catch((error) => {
      lobby.notice = refusalOf(error);
      lobby.draw();
    });
  return h(
    "section.panel",
    { "aria-label": "Ledger" },
    h("h2", ledgerTitle(view)),
    standingsOf(view),
    ledgerOf(view, { players, payments }, name, save),
  );
}
