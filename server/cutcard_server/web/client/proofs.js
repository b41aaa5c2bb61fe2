// Checks a round log's finished rounds against the proofs in the dealer's record.

import { recordPages } from "./record.js";

/** @import { RoundLog } from "../fairness/round_log.js" */
/** @import { Proof } from "./protocol.js" */
/** @import { Sender } from "./record.js" */

/**
 * @param {Sender} sender @param {{table: string, token: string}} place @param {RoundLog} roundLog
 * @param {{first: number, last: number}} span The log's `uncheckedRange`.
 */
export async function checkAgainstProofs(sender, { table, token }, roundLog, { first, last }) {
  /** @type {Map<number, Proof>} */
  const proofs = new Map();
  const asked = { table, token, after: first, until: last, proofs_only: !roundLog.mayHaveGaps() };
  for await (const { entries } of recordPages(sender, asked, last)) {
    for (const entry of entries) {
      roundLog.fillGap(entry);
      if (entry.type === "start") first = entry.seq; // The dealer cannot give the older events.
      if (entry.type === "proof") proofs.set(entry.seq, entry);
    }
  }
  roundLog.check({ proofs, first, last });
}
