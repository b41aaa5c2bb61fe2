// Keeps the screen on during play. Browsers allow that only over https and on localhost.

/** After this long with no event at the table and no tap, the screen may sleep. */
const QUIET_MS = 10 * 60_000;

let playing = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let quiet;
/** Each request and release waits for the one before. @type {Promise<WakeLockSentinel | undefined>} */
let lock = Promise.resolve(undefined);

/** Call this on sitting down, and whenever something happens at the table. */
export function keepScreenOn() {
  playing = true;
  clearTimeout(quiet);
  quiet = setTimeout(release, QUIET_MS);
  // A browser may refuse, as on a low battery. It takes the lock back when the tab is hidden.
  const request = () => (document.hidden ? undefined : navigator.wakeLock?.request("screen"));
  lock = lock.then((held) => (held && !held.released ? held : request())).catch(() => undefined);
}

export function letScreenSleep() {
  playing = false;
  clearTimeout(quiet);
  release();
}

function release() {
  lock = lock.then((held) => void held?.release());
}

// Safari grants the lock only after a tap.
for (const type of ["visibilitychange", "click"]) document.addEventListener(type, () => playing && keepScreenOn());
