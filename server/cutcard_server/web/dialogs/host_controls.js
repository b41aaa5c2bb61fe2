// The host's part of the menu: running the game, and who may come in.

/** @import {GameState} from "../client/protocol.js" */
/** @import {TableController, Dialog} from "../table/table_controller.js" */
import { h } from "../dom.js";
import { commandButton } from "../table/command_button.js";
import { LedgerSource } from "../table/ledger_source.js";
import { ACCESS } from "../table/option_words.js";
import { button, field, select, typed } from "../widgets.js";
import { confirm } from "./confirm.js";
import { gameSettingsDialog } from "./game_settings.js";

/** @param {TableController} controller */
export function hostControls(controller) {
  const { state, access } = controller.view;
  /** @param {Event} event */
  const onchange = async (event) => {
    const accepted = await controller.send({ type: "access", access: typed(event) });
    if (!accepted) /** @type {HTMLSelectElement} */ (event.target).value = access;
  };
  return [
    h("h3", null, "You are the host"),
    state &&
      h(
        "div.fields",
        null,
        !state.over && !state.stopped && gameButtons(controller, state),
        button("Players kept out", () => controller.open(bansDialog())),
      ),
    field("Who may come in", select({ value: access, onchange }, Object.entries(ACCESS))),
  ];
}

/** @param {TableController} controller @param {GameState} state */
function gameButtons(controller, state) {
  const resume = state.winners.length ? "Rematch" : "Resume";
  const label = state.paused ? (state.hand ? resume : "Start the game") : "Pause";
  const end = () =>
    confirm(controller, {
      title: "End the game?",
      words: [
        "A hand that has begun is played out, and no more are dealt. ",
        state.tournament && "Those who are still in are ranked by their chips. ",
        "The game cannot be restarted.",
      ],
      answers: [["End the game", { type: "finish" }]],
      cancel: "Play on",
    });
  return [
    commandButton(controller, label, { type: state.paused ? "start" : "pause" }, { key: "pause", closes: true }),
    button("Game settings", () => controller.open(gameSettingsDialog)),
    button("End the game…", end, { disabled: state.last_hand }),
  ];
}

/** @returns {Dialog} */
function bansDialog() {
  const source = new LedgerSource();
  return (controller) => {
    const rows = source
      .read(controller)
      ?.players.filter(({ banned }) => banned)
      .map(({ player, name }) => {
        const lift = () => controller.send({ type: "admit", player }).then(() => source.fetch(controller));
        return h(
          "li",
          { key: player },
          h("span", null, h("b", null, h("bdi", null, name))),
          button("Let back in", lift, { "aria-label": `Let back in: ${name}` }),
        );
      });
    const words = source.failure || (rows ? "Nobody is kept out." : "Fetching the list…");
    return { title: "Players kept out", body: rows?.length ? h("ul.rows", null, rows) : h("p", null, words) };
  };
}
