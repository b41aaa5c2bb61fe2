// What the table's screen uses of the alerts, the shortcuts and the earlier hands, with the menu's switches.

/** @import {TableController} from "./table_controller.js" */
import { h } from "../dom.js";
import { browser } from "../storage.js";
import { checkbox } from "../widgets.js";
import { markShortcuts } from "./shortcuts.js";
import { alertOnTurn, isOn } from "./turn_alerts.js";

export { historyButton } from "../history/dialog.js";
export { tellWhatLedHere } from "../history/newcomer.js";
export { watchShortcuts } from "./shortcuts.js";

/** @param {TableController} controller @param {Element} page */
export function afterEachDraw(controller, page) {
  controller.layout.afterDraw?.(controller); // This may play the turn, which then needs no alert.
  alertOnTurn(controller);
  markShortcuts(controller, page);
}

/** @param {TableController} controller */
export function callsInTitle(controller) {
  return controller.legal.length > 0 && isOn("title");
}

/** @param {TableController} controller */
export function aidSettings(controller) {
  /** @param {Parameters<typeof isOn>[0]} aid @param {string} label */
  const toggle = (aid, label) => {
    const onchange = () => {
      browser.set(aid, !isOn(aid));
      controller.draw();
    };
    return checkbox(label, { checked: isOn(aid), onchange });
  };
  if (controller.seat === null) return null;
  return [
    matchMedia("(any-hover: hover)").matches && toggle("shortcuts", "Keyboard shortcuts"),
    controller.view.game &&
      h(
        "fieldset.alerts",
        null,
        h("legend", null, "On my turn"),
        toggle("sound", "Sound"),
        "vibrate" in navigator && toggle("vibration", "Vibration"),
        toggle("title", "Tab title"),
      ),
  ];
}
