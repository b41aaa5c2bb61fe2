// Tells the viewer that it is their turn: by a sound, a vibration and the tab's title. Each can be switched off.

/** @import {TableController} from "./table_controller.js" */
import { browser } from "../storage.js";

/** Two rising notes: the pitch of each in Hz, and when it begins in seconds. */
const CHIME = [
  [660, 0],
  [880, 0.12],
];
const NOTE_S = 0.3;
const LOUDNESS = 0.15;
const VIBRATION_MS = [90, 60, 90];

/** @type {AudioContext | undefined} */
let audio;

/** The viewer's latest turn. @type {WeakMap<TableController, number>} */
const latestTurns = new WeakMap();

/** Whether the viewer has left this aid switched on. @param {"sound" | "vibration" | "title" | "shortcuts"} aid */
export function isOn(aid) {
  return browser.get(aid, true);
}

/** A browser lets sound start only during a tap or a key press, and may suspend it again later. */
function allowSound() {
  if (!isOn("sound") || !window.AudioContext) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}

for (const type of ["click", "keydown"]) addEventListener(type, allowSound, { capture: true });

/** @param {TableController} controller */
export function alertOnTurn(controller) {
  const [turn, latest] = [controller.view.state?.turn ?? 0, latestTurns.get(controller)];
  if (!controller.legal.length || turn === latest) return;
  latestTurns.set(controller, turn);
  if (turn - 1 === latest) return; // Someone who has just acted, and is to act again, is already looking.
  if (isOn("sound")) chime();
  if (isOn("vibration") && navigator.userActivation?.hasBeenActive !== false) navigator.vibrate?.(VIBRATION_MS);
}

function chime() {
  // Notes given to a suspended context would sound at the next tap, however late that is.
  if (audio?.state !== "running") return;
  for (const [frequency, delay] of CHIME) {
    const [note, volume, at] = [
      new OscillatorNode(audio, { frequency }),
      audio.createGain(),
      audio.currentTime + delay,
    ];
    volume.gain.setValueAtTime(LOUDNESS, at).exponentialRampToValueAtTime(0.001, at + NOTE_S);
    note.connect(volume).connect(audio.destination);
    note.start(at);
    note.stop(at + NOTE_S);
  }
}
