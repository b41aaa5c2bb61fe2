// Writing the table's notes: scores, trump, or anything else that all should see.

/** @import {Dialog, TableController} from "../table/table_controller.js" */
import { h } from "../dom.js";
import { field, form, iconButton, typed } from "../widgets.js";
import { oneLine } from "../words.js";

const KEY_CHARS = 40;
const VALUE_CHARS = 1000;

/** The new note as typed so far. It is kept until the dealer has it. @type {WeakMap<TableController, Draft>} */
const drafts = new WeakMap();

/** @typedef {{key: string, value: string}} Draft */

/** @type {Dialog} */
export function notesDialog(controller) {
  /** @param {string} key @param {string} text empty text removes the note */
  const write = (key, text) => controller.send({ type: "note", key, value: text.trim() || null });
  const rows = Object.entries(controller.view.notes).map(([key, value]) => {
    const onchange = (/** @type {Event} */ event) => write(key, typed(event));
    const remove = iconButton("close", `Remove ${key}`, () => write(key, ""));
    return h("div.inline", { key }, field(key, h("input", { value, maxlength: VALUE_CHARS, onchange })), remove);
  });
  const draft = () => drafts.get(controller) ?? { key: "", value: "" };
  const add = async () => {
    const sent = draft();
    const [key, value] = [oneLine(sent.key).trim(), oneLine(sent.value).trim()];
    if (key && value && (await write(key, value)) && draft() === sent) drafts.delete(controller);
  };
  /** @param {keyof Draft} name @param {import("../dom.js").Props} props */
  const input = (name, props) => {
    /** @param {{target: HTMLInputElement}} event */
    const oninput = ({ target }) => drafts.set(controller, { ...draft(), [name]: target.value });
    return h("input", { name, required: true, value: draft()[name], oninput, ...props });
  };
  const topics = ["Trump", "Bid", ...controller.view.people.map(({ name }) => name)].map((topic) => h("option", topic));
  return {
    title: "Notes",
    onDismiss: add,
    body: [
      h("p", "Everyone sees these, and they last from round to round."),
      rows,
      form(
        "inline",
        add,
        field("About", input("key", { maxlength: KEY_CHARS, list: "topics", placeholder: "Trump" })),
        field("Note", input("value", { maxlength: VALUE_CHARS, placeholder: "Hearts" })),
        h("button.button.primary", "Add"),
      ),
      h("datalist", { id: "topics" }, topics),
    ],
  };
}
