// The protocol's fixed numbers, and the types of its messages. protocol.md is the reference.

export const PROTOCOL = 1;
export const SUBPROTOCOL = "cutcard.v1.json";
export const RETRY_WINDOW = 64;
/** A command that is refused with one of these codes may work a moment later. */
export const MAY_PASS = ["unavailable", "rate_limited"];
export const REFEREE = 99;
export const FIRST_WATCHER = 100;
/** The events that count towards `PROOF_EVENTS`. A round keeps its proof however many other events it has. */
export const PROOF_EVENT_TYPES = new Set(["dealt", "moved", "undone", "shuffled", "stacked"]);
export const PROOF_EVENTS = 10_000;
export const PROOF_POSITIONS = 6_000;
export const SHEET_HANDS = 200;

/**
 * A command was refused and did not happen. The exception is the code `disconnected`, which this client makes itself.
 * It means that the command may or may not have happened.
 */
export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message, moved = false) {
    super(message);
    this.name = "Refusal";
    this.code = code;
    /** With `bad_token`: the place is still held, under a newer token. */
    this.moved = moved;
  }
}

/**
 * @typedef {string | null} Card Two characters, or null for a card that this viewer may not see.
 * @typedef {string | number | boolean} NoteValue
 * @typedef {{type: string, [field: string]: unknown}} Command
 * @typedef {{place: number, name: string, present: boolean, bot?: boolean}} Person
 * @typedef {{action: string, amount?: number, cards?: string[], choice?: string}} Action
 * @typedef {{action: string, min?: number, max?: number, step?: number, cards?: string[], count?: number,
 *   sets?: string[][], choices?: string[]}} Legal
 */

/**
 * @typedef {"open" | "approve" | "locked"} Admission
 * @typedef {{rank: number, name: string}} Standing
 * @typedef {object} TournamentState
 * @property {number} level
 * @property {number | null} left_ms The time left in the level when the state was sent. See `SessionData.levelEndsAt`.
 * @property {boolean} running Whether that time is counting down.
 * @property {number | null} hands_left
 * @property {Record<string, any> | null} next_options What the next level changes, or null in the last level.
 * @property {boolean} rebuys_open
 * @property {Standing[]} standings The players who are out, best first. Once the game is over, this lists everyone.
 */

/**
 * The dealer leaves out fields that are empty, 0 or false. The state in a `View` has them all.
 * @typedef {object} GameState
 * @property {number} hand
 * @property {number} turn
 * @property {number[]} playing
 * @property {number | null} to_act
 * @property {Legal[]} legal
 * @property {Action | null} default
 * @property {number[]} chips
 * @property {number} stake
 * @property {number[]} sitting_out
 * @property {number[] | null} winnings
 * @property {Record<string, any>} public
 * @property {string | null} stopped How the game's rules failed. The game then waits for its host's `start`.
 * @property {number[]} ready The seats that would be dealt in now. It is empty during a hand.
 * @property {number} needed How many more seats the next hand waits for.
 * @property {boolean} over Whether no more hands will be played.
 * @property {number[]} waiting_for While more seats are `needed`, the occupied ones that are not ready.
 * @property {number[]} needs_rebuy The seats that are too short of chips to be dealt in, and may rebuy.
 * @property {number[]} replaceable The seats for which the host can have a bot stand in.
 * @property {number[]} stand_ins The seats that a house bot plays until their player is back. In a game for
 *   chips, the host has only called the clock on them.
 * @property {number[]} leaving The seats that the host has removed, and that play on while their chips are at stake.
 * @property {number} called_s The most time for this turn, if the host has called the clock on the seat.
 * @property {boolean} paused Whether the game waits for its host's `start`.
 * @property {boolean} last_hand Whether the host has ended the game, and this hand is its last.
 * @property {Record<string, any>} next_options The options that will change when this hand ends.
 * @property {TournamentState | null} tournament
 * @property {import("../display/types.js").Display} [display]
 * @property {string} [prompt] What the game asks of the viewer now.
 * @property {number[]} choosing In a turn that several seats take at once, those that have yet to act.
 * @property {Action} [chosen] In such a turn, what the viewer has chosen.
 * @property {number[]} winners The seats that have won a game of many hands, until the rematch begins.
 * @property {boolean} [seats_open] Whether people may change seats.
 * @property {string[][]} groups The viewer's own cards that belong together.
 * @property {number[]} declined The seats that will not rebuy.
 * @property {number[]} readers The seats that have yet to skip the last hand's result.
 * @property {number[]} holding Those of them that hold it.
 * @property {number} [bank_s] The time bank of the seat to act. It is added to the turn's clock.
 * @property {number} [reading_ms] Time for reading what has just happened. It is added to the turn's clock.
 */

/**
 * `piles`, `shown` and `notes` have no prototype, since players choose their keys.
 * @typedef {object} View
 * @property {number} seats
 * @property {string} pack
 * @property {number} decks
 * @property {number} jokers
 * @property {string | null} custom
 * @property {boolean} listed
 * @property {boolean} practice
 * @property {boolean} seeded Whether the table's creator chose the seed of its shuffles.
 * @property {"seen" | "full" | null} audit
 * @property {Person[]} people
 * @property {number | null} host
 * @property {number} button
 * @property {number} round
 * @property {boolean} fresh
 * @property {string | null} root
 * @property {number[]} undo_waiting
 * @property {Record<string, NoteValue>} notes
 * @property {Record<string, number>} shown
 * @property {Record<string, Card[]>} piles
 * @property {boolean} referee
 * @property {string | null} game
 * @property {Record<string, any>} options
 * @property {GameState | null} state
 * @property {Admission} access
 * @property {number[]} asking The watchers who wait for the host to admit them to a seat.
 * @property {CutCall | null} call What will go into the next shuffle, once its cuts have been called for.
 * @property {HandScore[]} sheet
 */

/**
 * @typedef {{seats: number[], points: number, total: number, working?: [string, number][]}} SideScore
 * @typedef {{hand: number, sides: SideScore[]}} HandScore
 */

/**
 * @typedef {{from: string, to: string, cards: Card[], take?: number[], put?: number[], was?: Card[],
 *   shuffled?: boolean}} Step
 * @typedef {{seq: number, steps?: Step[], shown?: Record<string, number>, removed?: string[], at?: number}} AnyEvent
 * @typedef {{seat: number, cut: string}} SeatCut
 * @typedef {{to: string[], packet: number, cards: number}} PlannedDeal
 * @typedef {{pledges: {seat: number, pledge: string}[], cuts?: SeatCut[], fresh?: boolean, steps?: Step[],
 *   skipped?: number[], deals?: PlannedDeal[]}} CutCall
 * @typedef {{text: string, you?: string, seats?: number[]}} Words
 * @typedef {AnyEvent & {type: "shuffled", by: number, cause: "asked" | "fresh" | "move" | "undo", root?: string,
 *   cuts?: SeatCut[], next_root?: string}} Shuffled
 * @typedef {Shuffled | AnyEvent & (
 *   {type: "joined", place: number, name: string, bot?: boolean, asking?: boolean}
 *   | {type: "left", place: number, name: string, kicked?: boolean}
 *   | {type: "reseated", by: number, seats: number[], drawn?: boolean}
 *   | {type: "renamed", place: number, name: string}
 *   | {type: "scored", line?: HandScore}
 *   | {type: "went_away", place: number}
 *   | {type: "returned", place: number}
 *   | {type: "host_changed", host: number | null}
 *   | {type: "button_moved", by: number, button: number}
 *   | {type: "cuts_called", call: CutCall}
 *   | {type: "gathered", by: number, round: number}
 *   | {type: "dealt", by: number, words?: Words}
 *   | {type: "moved", by: number, random?: boolean, words?: Words}
 *   | {type: "stacked", by: number, count: number}
 *   | {type: "noted", by: number, key: string, value: NoteValue | null}
 *   | {type: "said", by?: number, text?: string, to?: number[]}
 *   | {type: "undo_asked", by: number, waiting: number[]}
 *   | {type: "undo_declined", by: number}
 *   | {type: "undone", by: number, of: number}
 *   | {type: "acted", by?: number, auto?: boolean, data?: Record<string, unknown>, words?: Words} & Partial<Action>
 *   | {type: "announced", text: string, seat?: number, you?: string, result?: boolean, pause_ms?: number,
 *       status?: string}
 *   | {type: "state_changed", state: GameState}
 *   | {type: "options_changed", options: Record<string, any>}
 *   | {type: "access_changed", access: Admission}
 *   | {type: "unlisted"}
 *   | {type: "admitted", place: number}
 *   | {type: "restored", root?: string}
 * )} TableEvent
 */

/**
 * @typedef {{type: "start", table: string, place: number | null, seq: number, view: View}} Start
 * @typedef {{seq: number, hashes: string[], openings: {position: number, index: number, salt: string}[]}} ShuffleProof
 * @typedef {{type: "proof", seq: number, shuffles: ShuffleProof[], kept_from?: number}} Proof
 * @typedef {Start | Proof | TableEvent | {type: "end", seq: number}} Entry
 */

/**
 * @typedef {{table: string, host: string | null, seats: number, free: number, present: number, pack: string,
 *   practice: boolean, game: string | null, referee: boolean, seeded: boolean, playing?: string | null}} Listing
 * @typedef {{game: string, title: string, min_seats: number, max_seats: number,
 *   options: Record<string, any>, about: Partial<import("../display/types.js").About>}} GameListing
 * @typedef {{type: "ok", table: string, seat: number | null, place: number, token: string, seq: number,
 *   last_id: number, view: View, missed?: number, due_ms?: number, level_ms?: number, generation?: string}} Welcome
 *   The reply to `create` and `join`.
 * @typedef {{player: number, name: string, bought_in: number, chips: number, net: number, seat: number | null,
 *   bot: boolean, banned: boolean}} LedgerRow
 * @typedef {{payer: string | null, payee: string | null, amount: number}} Payment A name of null is the house.
 * @typedef {Partial<Welcome> & {type: "ok", id?: number, cards?: Card[], tables?: Listing[], games?: GameListing[],
 *   entries?: Entry[], more?: boolean, until?: number, players?: LedgerRow[], payments?: Payment[], text?: string,
 *   modules?: string[], name?: string, may_buy_in?: boolean, files?: Record<string, string>,
 *   hint?: {text?: string, cards?: string[]}, legal?: Legal[]}} Ok
 * @typedef {Ok & {view: View}} Preview The reply to `preview`.
 * @typedef {{type: "error", code: string, message: string, retry_after_ms?: number, moved?: boolean}} Refused
 */

/**
 * @typedef {object} SessionData Where the client sits or watches. Its `TableSession` keeps this current.
 * @property {string} table
 * @property {string} token
 * @property {string | undefined} player The player's secret, if the place was taken with one.
 * @property {number | null} seat
 * @property {number} place
 * @property {string} generation It changes when the dealer's store has gone back. Seqs then stand for other events.
 * @property {number} seq
 * @property {View} view
 * @property {number | null} dueAt The `performance.now()` at which the turn clock runs out.
 * @property {number | null} levelEndsAt The `performance.now()` at which the tournament's level ends. It is null while
 *   the level's clock is stopped, and `tournament.left_ms` then holds the time left.
 */

/**
 * @typedef {"left" | "kicked" | "revoked" | "taken_over" | "gone"} Ending `revoked` is a place that was no longer there
 *   on resuming. `taken_over` includes a place that has a newer token.
 * @typedef {{seq: number, fingerprint: string, cut_by: number[], own_cut: boolean, cutters?: string[],
 *   pledged_by?: number[], withheld_by?: number[], withholders?: string[]}} SeenShuffle As in Python. `cutters` and
 *   `withholders` name the seats in `cut_by` and `withheld_by`. A stored verdict may lack the optional fields.
 * @typedef {object} Verdict Only `failed` means that something is wrong; `reasons` explains the status.
 * @property {number} round
 * @property {"verified" | "withheld" | "uncut" | "unchecked" | "in_play" | "failed"} status
 * @property {string[]} proved
 * @property {string[]} unchecked
 * @property {string[]} reasons
 * @property {SeenShuffle[]} shuffles
 * @property {number | null} [place] The viewer's in that round.
 * @property {boolean} [bystander] Whether the viewer had a seat but no cards, and the round shows nothing amiss.
 * @property {string} [generation] That in which the round was played. A later one may have a round of the same number.
 */
