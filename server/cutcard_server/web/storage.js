// What this browser remembers: its seats, a name and preferences.
// A tab returns by itself only to the seat that it held, so two tabs can be two players.

/** @typedef {{table: string, token: string, name: string, title: string}} KeptSeat */

const SEATS_KEPT = 12;

/** Storage may be switched off or full, and the table still works. @param {"localStorage" | "sessionStorage"} area */
function shelf(area) {
  return {
    /** @template T @param {string} key @param {T} otherwise @returns {T} */
    get(key, otherwise) {
      try {
        return JSON.parse(window[area].getItem(`cutcard.page.${key}`) ?? "null") ?? otherwise;
      } catch {
        return otherwise;
      }
    },
    /** @param {string} key @param {unknown} value null forgets it @returns {boolean} whether it was kept */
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

export const browser = shelf("localStorage");
export const tab = shelf("sessionStorage");

/** The latest first. @returns {KeptSeat[]} */
export function keptSeats() {
  return browser.get("seats", []);
}

/** @param {KeptSeat} seat */
export function keepSeat(seat) {
  tab.set(`token.${seat.table}`, seat.token);
  browser.set("seats", [seat, ...keptSeats().filter(({ token }) => token !== seat.token)].slice(0, SEATS_KEPT));
}

/** @param {string} table @param {string} token */
export function forgetSeat(table, token) {
  if (tokenOfTab(table) === token) for (const what of ["token", "order", "log"]) tab.set(`${what}.${table}`, null);
  const others = keptSeats().filter((seat) => seat.token !== token);
  browser.set("seats", others);
}

/** @param {string} table */
export function tokenOfTab(table) {
  return tab.get(`token.${table}`, "");
}
