// The host's list of the players who are kept out, and of those who have gone and could be.

/** @import {LedgerRow} from "../client/protocol.js" */
/** @import {TableController, Dialog} from "../table/table_controller.js" */
import { h } from "../dom.js";
import { LedgerSource } from "../table/ledger_source.js";
import { button } from "../widgets.js";

/** What a ban does besides, unless the table is locked already. @param {TableController} controller */
export function banLocks({ view }) {
  return view.access !== "locked" && "Keeping someone out also locks the table, so that no newcomer gets in.";
}

/** @returns {Dialog} */
export function keptOutDialog() {
  const source = new LedgerSource();
  return (controller) => {
    const players = source.read(controller)?.players;
    /** @param {LedgerRow[]} listed @param {string} label @param {{type: string, ban?: boolean}} command */
    const list = (listed, label, command) =>
      h(
        "ul.rows",
        { key: label },
        listed.map(({ player, name }) => {
          const send = () => controller.send({ ...command, player }).then(() => source.fetch(controller));
          const who = h("span", h("b", h("bdi", name)));
          return h("li", { key: player }, who, button(label, send, { "aria-label": `${label}: ${name}` }));
        }),
      );
    const here = controller.view.people.map(({ name }) => name);
    const banned = players?.filter((each) => each.banned) ?? [];
    const gone = players?.filter((each) => !each.banned && !each.bot && !here.includes(each.name)) ?? [];
    const words = source.failure || (players ? "Nobody is kept out." : "Fetching the list…");
    return {
      title: "Players kept out",
      body: [
        banned.length ? list(banned, "Let back in", { type: "admit" }) : h("p", words),
        gone.length > 0 && [
          h("h3", "Players who have gone"),
          list(gone, "Keep out", { type: "kick", ban: true }),
          h("small", banLocks(controller)),
        ],
      ],
    };
  };
}
