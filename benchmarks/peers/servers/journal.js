// Every room's commands in one SQLite file, synced as cutcard's is. One commit takes all that came in a short while.
// It has no index, so finding one room's commands would mean reading them all.

import { join } from "node:path";
import Database from "better-sqlite3";

// About as long as one of cutcard's batches, so that many commands share a sync however fast the server is.
const BATCH_MS = 10;

export class Journal {
  #rows = [];
  #waiting = [];
  #insertAll;

  constructor(folder) {
    const db = new Database(join(folder, "journal.db"));
    db.pragma("journal_mode = WAL");
    db.pragma("synchronous = FULL");
    db.exec("CREATE TABLE entries (room TEXT NOT NULL, entry TEXT NOT NULL)");
    const insert = db.prepare("INSERT INTO entries VALUES (?, ?)");
    this.#insertAll = db.transaction((rows) => rows.forEach(([room, entry]) => insert.run(room, entry)));
    process.on("exit", () => db.close());
  }

  /** It is stored before any later `afterCommit` is called back. */
  append(room, entry) {
    this.#rows.push([room, JSON.stringify(entry)]);
  }

  afterCommit(send) {
    if (this.#waiting.push(send) === 1) setTimeout(() => this.#commit(), BATCH_MS);
  }

  #commit() {
    this.#insertAll(this.#rows.splice(0));
    for (const send of this.#waiting.splice(0)) send();
  }
}
