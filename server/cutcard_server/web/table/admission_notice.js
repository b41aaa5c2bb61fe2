// The notice with which the host admits or declines those who ask for a seat, one at a time.

/** @import {TableController} from "./table_controller.js" */
import { h } from "../dom.js";
import { commandButton } from "./command_button.js";

/** The places of those who wait for the viewer's answer. @param {TableController} controller */
export function askers(controller) {
  return controller.hosting ? controller.view.asking : [];
}

/** @param {TableController} controller */
export function admissionNotice(controller) {
  const [place, ...others] = askers(controller);
  if (place === undefined) return null;
  return h(
    "section.table-notice.row",
    { "aria-label": "Request for a seat" },
    h(
      "p",
      { role: "alert" },
      h("b.clipped", h("bdi", controller.person(place)?.name)),
      ` asks for a seat${others.length ? ` (${others.length} more waiting)` : ""}`,
    ),
    commandButton(controller, "Decline", { type: "kick", watcher: place }),
    commandButton(controller, "Admit", { type: "admit", place }, { main: true }),
  );
}
