// Asks over plain HTTP whether the dealer is running.

const TIMEOUT_MS = 10_000;

/**
 * A proxy answers 5xx for a dealer that is down. A dealer whose store fails answers 503 too, and marks it as its own.
 * Any other status counts as running, because a proxy may refuse this path and still pass websockets.
 * @param {string} socketUrl
 */
export async function dealerIsRunning(socketUrl) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), TIMEOUT_MS);
  try {
    const url = new URL("/healthz", socketUrl.replace(/^ws/, "http"));
    const answer = await fetch(url, { cache: "no-store", redirect: "manual", signal: giveUp.signal });
    await answer.arrayBuffer();
    return answer.status < 500 || answer.headers.has("Cutcard-Running");
  } catch {
    return false;
  } finally {
    clearTimeout(timer);
  }
}
