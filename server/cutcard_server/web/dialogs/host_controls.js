// The host's part of the menu: running the game, and who may come in.

/** @import {GameState} from "../client/protocol.js" */
/** @import {TableController} from "../table/table_controller.js" */
import { h } from "../dom.js";
import { commandButton } from "../table/command_button.js";
import { ACCESS } from "../table/option_words.js";
import { startLabel } from "../table/waiting.js";
import { button, field, select, typed } from "../widgets.js";
import { confirm } from "./confirm.js";
import { gameSettingsDialog } from "./game_settings.js";
import { keptOutDialog } from "./kept_out.js";

/** @param {TableController} controller */
export function hostControls(controller) {
  const { state, access } = controller.view;
  /** @param {Event} event */
  const onchange = async (event) => {
    const accepted = await controller.send({ type: "access", access: typed(event) });
    if (!accepted) /** @type {HTMLSelectElement} */ (event.target).value = access;
  };
  return [
    h("h3", "You are the host"),
    h(
      "div.fields",
      state && !state.over && gameButtons(controller, state),
      button("Players kept out", () => controller.open(keptOutDialog())),
    ),
    field("Who may come in", select({ value: access, onchange }, Object.entries(ACCESS))),
  ];
}

/** @param {TableController} controller @param {GameState} state */
function gameButtons(controller, state) {
  const halted = state.paused || state.stopped;
  const [label, type] = halted ? [startLabel(state), "start"] : ["Pause", "pause"];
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
    commandButton(controller, label, { type }, { key: "pause", closes: true }),
    button("Game settings", () => controller.open(gameSettingsDialog)),
    button("End the game…", end, { disabled: state.last_hand }),
  ];
}
