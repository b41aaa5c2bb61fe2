// Writing the table's notes: scores, trump, or anything else that all should see.

/** @import {Dialog} from "../table/table_controller.js" */
import { h } from "../dom.js";
import { field, form, iconButton, typed } from "../widgets.js";

const KEY_CHARS = 40;
const VALUE_CHARS = 1000;

/** @type {Dialog} */
export function notesDialog(controller) {
  /** @param {string} key @param {string} text empty text removes the note */
  const write = (key, text) => controller.send({ type: "note", key, value: text.trim() || null });
  const rows = Object.entries(controller.view.notes).map(([key, value]) =>
    h(
      "div.inline",
      { key },
      field(
        key,
        h("input", {
          value,
          maxlength: VALUE_CHARS,
          onchange: (/** @type {Event} */ event) => write(key, typed(event)),
        }),
      ),
      iconButton("close", `Remove ${key}`, () => write(key, "")),
    ),
  );
  const topics = ["Trump", "Bid", ...controller.view.people.map(({ name }) => name)];
  return {
    title: "Notes",
    body: [
      h("p", null, "Everyone sees these, and they last from round to round."),
      rows,
      form(
        "inline",
        async ({ key, value }, element) => (await write(key.trim(), value)) && element.reset(),
        field(
          "About",
          h("input", { name: "key", required: true, maxlength: KEY_CHARS, list: "topics", placeholder: "Trump" }),
        ),
        field("Note", h("input", { name: "value", required: true, maxlength: VALUE_CHARS, placeholder: "Hearts" })),
        h("button.button.primary", null, "Add"),
      ),
      h(
        "datalist",
        { id: "topics" },
        topics.map((topic) => h("option", null, topic)),
      ),
    ],
  };
}
