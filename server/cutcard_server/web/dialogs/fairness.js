// What the page found when it checked each round's shuffle.

/** @import {TableController, Dialog} from "../table/table_controller.js" */
/** @import {SeenShuffle, Verdict} from "../client/protocol.js" */
import { h } from "../dom.js";
import { nameOf } from "../table/naming.js";
import { icon } from "../widgets.js";
import { capital, counted, listed } from "../words.js";

/** @type {Record<string, {short: string, icon: "shield" | "shield-good" | "shield-bad", long: string}>} */
const STATUSES = {
  verified: {
    short: "Shuffle verified",
    icon: "shield-good",
    long: "Every card that you saw lay where the sealed order and your own cut put it.",
  },
  uncut: {
    short: "Checked, without your cut",
    icon: "shield",
    long: "The cards match the sealed order, but you rely on the seats that cut it.",
  },
  unchecked: {
    short: "Not fully checked",
    icon: "shield",
    long: "Nothing was found wrong, but not all of it can be proved.",
  },
  failed: { short: "Check failed", icon: "shield-bad", long: "The dealer’s account of this round cannot be true." },
};

/** @param {Verdict} verdict */
export function statusOf(verdict) {
  return STATUSES[verdict.status] ?? STATUSES.unchecked;
}

/** Such as "Round 3: shuffle verified". @param {Verdict} verdict @param {string} generation the table's now */
export function verdictHeading(verdict, generation) {
  const when = (verdict.generation ?? "") === generation ? "" : ", before the restore";
  return `Round ${verdict.round}${when}: ${statusOf(verdict).short.toLowerCase()}`;
}

/** @type {Dialog} */
export function fairnessDialog(controller) {
  const { verdicts } = controller.log;
  const { game, practice } = controller.view;
  const when = controller.layout.roundEnds ?? (game ? "the first hand is over" : "the cards are gathered");
  return {
    title: "Is the shuffle fair?",
    body: [
      h(
        "p",
        "The dealer seals an order before each shuffle, and your browser cuts it at random. After the round, this page checks your cards against the seal. Read the fingerprint aloud: everyone should have the same one.",
      ),
      verdicts.length
        ? h(
            "ul.verdicts",
            { tabindex: 0, "aria-label": "Rounds" },
            verdicts.map((verdict) => entry(controller, verdict)),
          )
        : h("p.notice", practice ? "A practice table proves nothing." : `The first check comes when ${when}.`),
      h("small", "This cannot show that whoever runs the dealer did not look, or that the page it sent is honest."),
    ],
  };
}

/** @param {TableController} controller @param {Verdict} verdict */
function entry(controller, verdict) {
  const status = statusOf(verdict);
  const proved = verdict.status !== "failed" && ` ${counted(verdict.proved.length, "card")} proved.`;
  return h(
    "li",
    { key: `${verdict.generation} ${verdict.round}`, "data-status": verdict.status },
    h("h3.row", icon(status.icon), verdictHeading(verdict, controller.generation)),
    h("p", status.long, proved),
    verdict.reasons.map((reason) => h("p", capital(reason.replace("this record", "this page joined it")))),
    verdict.shuffles.map((shuffle) =>
      h("p", h("code.gold", shuffle.fingerprint), ` cut by ${cutBy(shuffle, controller.place)}`),
    ),
  );
}

/** @param {SeenShuffle} shuffle @param {number} place the viewer's */
function cutBy({ cut_by: seats, own_cut: ownCut, cutters = [] }, place) {
  const people = cutters.map((name, at) => ({ place: seats[at], name, present: true }));
  return listed(seats.map((seat) => nameOf(people, ownCut ? place : -1, seat))) || "nobody";
}
