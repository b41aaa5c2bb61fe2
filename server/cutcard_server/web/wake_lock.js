// Keeps the screen on during play. Browsers allow that only over https and on localhost.

/** After this long with no event at the table and no tap, the screen may sleep. */
const QUIET_MS = 10 * 60_000;

let playing = false;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let quiet;
/** @type {Promise<WakeLockSentinel | null> | null} */
let lock = null;

/** Call this on sitting down, and whenever something happens at the table. */
export function keepScreenOn() {
  playing = true;
  clearTimeout(quiet);
  quiet = setTimeout(release, QUIET_MS);
  if (!lock && !document.hidden && navigator.wakeLock) request();
}

export function letScreenSleep() {
  playing = false;
  clearTimeout(quiet);
  release();
}

function request() {
  const forget = () => {
    if (lock === requested) lock = null;
    return null;
  };
  // A browser may refuse, as on a low battery. It takes the lock back when the tab is hidden.
  const requested = navigator.wakeLock.request("screen").then((held) => {
    held.addEventListener("release", forget);
    return held;
  }, forget);
  lock = requested;
}

function release() {
  lock?.then((held) => held?.release());
  lock = null;
}

// Safari grants the lock only after a tap.
for (const type of ["visibilitychange", "click"]) document.addEventListener(type, () => playing && keepScreenOn());
