// Saves something soon after it changes, and at once when the tab is hidden, since a phone may then end it unwarned.

export class Autosave {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #closing = new AbortController();
  #write;
  #soonMs;

  /** @param {() => void} write @param {number} soonMs */
  constructor(write, soonMs) {
    this.#write = write;
    this.#soonMs = soonMs;
    const { signal } = this.#closing;
    addEventListener("pagehide", () => this.now(), { signal });
    document.addEventListener("visibilitychange", () => this.now(), { signal });
  }

  soon() {
    this.#timer ??= setTimeout(() => this.now(), this.#soonMs);
  }

  now() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#closing.signal.aborted) this.#write();
  }

  close() {
    this.now();
    this.#closing.abort();
  }
}
