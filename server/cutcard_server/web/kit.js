// All that a game's own layout may import, as "/web/kit.js". These names are kept from release to release.

export { card, cardInText, fan, spread } from "./cards/card.js";
export { h } from "./dom.js";
export { actionButton, amountPicker, chips, nearest, tag } from "./layouts/actions.js";
export { generic } from "./layouts/generic.js";
export { tab } from "./storage.js";
export { hand } from "./table/hand.js";
export { does } from "./table/naming.js";
export { standings } from "./table/tournament.js";
export { button, field, primary, select, typed } from "./widgets.js";
export { capital, counted, figure, labelOf, listed, signed } from "./words.js";

/** @typedef {import("./table/table_controller.js").TableController} TableController */
/** @typedef {Partial<import("./types.js").Layout>} Layout */
/** @typedef {import("./dom.js").Child} Child */
