// Several legal actions of one name are forms of one action, and share its controls.

/** @import {Legal} from "../client/protocol.js" */
/** @import {TableController} from "../table/table_controller.js" */
import { nearest, takesFromHand } from "./actions.js";
import { takes, takesAtLeast, takesCards } from "./picks.js";

/**
 * The forms of an action that the picked cards point to. The one nearest to the chosen amount comes first.
 * @param {TableController} controller @param {string} action @param {Legal[]} [legal]
 */
export function formsMeant(controller, action, legal = controller.legal) {
  const picked = controller.selection.pickedCodes;
  const forms = legal.filter((form) => form.action === action);
  const fromHand = forms.filter((form) => takesFromHand(controller, form));
  const others = forms.filter((form) => !fromHand.includes(form));
  const fitting = fromHand.filter((form) => takes(form, picked));
  const begun = fromHand.filter((form) => picked.length > 0 && takesAtLeast(form, picked));
  const meant = [fitting, begun, others.filter((form) => !takesCards(form)), fromHand.slice(0, 1)];
  const wanted = controller.amount ?? 0;
  /** @param {Legal} form */
  const distance = (form) => (controller.amount === null ? 0 : Math.abs(nearest(form, wanted) - wanted));
  return [
    ...(meant.find((some) => some.length) ?? []).toSorted((a, b) => distance(a) - distance(b)),
    ...others.filter(takesCards),
  ];
}

/** The names of these actions, each once. @param {Legal[]} legal */
export function actionNames(legal) {
  return [...new Set(legal.map(({ action }) => action))];
}

/** One range with every amount of these forms. @param {Legal[]} forms @returns {Legal} */
export function spanning(forms) {
  const [least, most] = [forms.map(({ min = 0 }) => min), forms.map(({ max = 0 }) => max)];
  const { step = 1 } = forms[0];
  const inStep = forms.every((form, at) => (form.step ?? 1) === step && (least[at] - least[0]) % step === 0);
  return { ...forms[0], min: Math.min(...least), max: Math.max(...most), step: inStep ? step : 1 };
}
