// Reads a table's code, and a seat's token, from a link or a code as people paste and type them.

export const CODE_LENGTH = 8;

/** @param {string} text */
function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/**
 * The words and punctuation around a link are ignored, and so is a tracking query, before or after the token. A link to
 * anything but a table has no code.
 * @param {string} text @returns {{table: string, token: string}} each "" if there is none
 */
export function parseLink(text) {
  const [address, fragment = ""] = text.trim().split("#");
  const code = /\/t\/([\w-]+)/.exec(address)?.[1] ?? (/\/\/|\w\.\w+\//.test(address) ? "" : address);
  const token = fragment.split(/[?&\s]/)[0].replace(/(?:[>)\]"'’”.,;!*]|%3E|%22|%E2%80%9[9D])+$/i, "");
  return {
    table: code
      .replace(/[^a-z\d]/gi, "")
      .slice(0, 32)
      .toUpperCase(),
    token: decoded(token),
  };
}
