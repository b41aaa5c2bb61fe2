// Hands the browser a file to save.

const URL_KEPT_MS = 60_000;

/** @param {string} name @param {string[]} parts the file's text @param {string} type */
export function download(name, parts, type) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(parts, { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), URL_KEPT_MS);
}
