// What this browser remembers: its seats, a name and preferences.
// A tab returns by itself only to the seat that it held, so two tabs can be two players.

/** @typedef {{table: string, token: string, name: string, title: string}} SavedSeat */

const SEATS_KEPT = 12;

/**
 * Wrap a storage area so that it never throws. The page must still work when storage is disabled or full.
 * @param {"localStorage" | "sessionStorage"} area
 */
function storageArea(area) {
  return {
    /** @template T @param {string} key @param {T} otherwise @returns {T} */
    get(key, otherwise) {
      try {
        return JSON.parse(window[area].getItem(`cutcard.page.${key}`) ?? "null") ?? otherwise;
      } catch {
        return otherwise;
      }
    },
    /** @param {string} key @param {unknown} value null removes the key @returns {boolean} whether it was stored */
    set(key, value) {
      try {
        if (value === null) window[area].removeItem(`cutcard.page.${key}`);
        else window[area].setItem(`cutcard.page.${key}`, JSON.stringify(value));
        return true;
      } catch {
        return false;
      }
    },
  };
}

export const browser = storageArea("localStorage");
export const tab = storageArea("sessionStorage");

/** The seats that this browser has held, latest first. @returns {SavedSeat[]} */
export function savedSeats() {
  return browser.get("seats", []);
}

/** @param {SavedSeat} seat */
export function saveSeat(seat) {
  tab.set(`token.${seat.table}`, seat.token);
  browser.set("seats", [seat, ...savedSeats().filter(({ token }) => token !== seat.token)].slice(0, SEATS_KEPT));
}

/** @param {string} table @param {string} token */
export function forgetSeat(table, token) {
  if (tokenOfTab(table) === token) for (const what of ["token", "order", "log"]) tab.set(`${what}.${table}`, null);
  const others = savedSeats().filter((seat) => seat.token !== token);
  browser.set("seats", others);
}

/** @param {string} table */
export function tokenOfTab(table) {
  return tab.get(`token.${table}`, "");
}
