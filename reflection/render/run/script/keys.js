// The desk's keys. None decides a run that has only just appeared, or in the midst of typing that missed its box.
import { isField } from "./dom.js";

const LOOK_MS = 600; // a run is on the screen this long before a key decides it
const TYPING_MS = 1000; // a key this soon after another letter is typing
const LAST_LETTER_MS = 250; // and so is one that another letter follows this soon

export class Keys {
  constructor(decision) {
    Object.assign(this, { decision, shownAt: 0, letterAt: -TYPING_MS, pending: null, held: null });
    addEventListener("keydown", (event) => decision.root.isConnected && !event.isComposing && this.pressed(event), true);
  }

  get isReady() {
    const now = performance.now();
    return !this.decision.waiting && !this.pending && now - this.shownAt >= LOOK_MS && now - this.letterAt >= TYPING_MS;
  }

  /** A note that was begun while the last decision was on its way belongs to the run that is here now. */
  answered() {
    if (this.held === null || this.decision.waiting) return;
    this.decision.typed.note += this.held;
    this.held = null;
    this.decision.changed();
    this.decision.note.focus();
  }

  pressed(event) {
    const { decision } = this, { target } = event;
    const key = (event.key ?? "").toUpperCase(), control = event.ctrlKey || event.metaKey;
    if (key === "ENTER" && control && decision.isEditing && (decision.viewer.root.contains(target) || target.contains(decision.root))) {
      event.preventDefault(); // it saves and never replaces, whichever button has the focus
      if (!event.repeat) decision.act(decision.offered[0]);
    } else if (isField(target)) {
      // The note is left at once, as the next key can come before a timer. Other boxes hear their Escape first.
      if (decision.data.keys && target === decision.note && ["ENTER", "ESCAPE"].includes(key)) target.blur();
      else if (decision.data.keys && key === "ESCAPE") setTimeout(() => target.blur());
    } else if (decision.data.keys && !control && !event.altKey && key.length === 1 && !target.closest("[role=dialog], [role=menu]")) {
      this.typed(event, key);
    }
  }

  typed(event, key) {
    const { decision } = this;
    const interrupts = this.pending !== null;
    clearTimeout(this.pending);
    if (key !== " " || interrupts || this.held !== null) event.preventDefault();
    const isAlone = !event.repeat && !interrupts && event.timeStamp - this.letterAt >= TYPING_MS;
    const button = /\w/.test(key) && decision.root.querySelector(`[data-key="${key}"]:not([hidden])`);
    this.pending = null;
    if (this.held !== null) this.held += event.key;
    else if (key === "N" && decision.waiting) this.held = "";
    else if (!isAlone || decision.waiting) this.letterAt = event.timeStamp;
    else if (key === "N") decision.note.focus();
    else if (key === "E") decision.act("edit");
    else if (button && /\d/.test(key)) button.click();
    else if (button && event.timeStamp - this.shownAt >= LOOK_MS) this.later(button);
    else if (key !== " ") this.letterAt = event.timeStamp;
  }

  later(button) {
    const { run } = this.decision.data;
    this.pending = setTimeout(() => {
      this.pending = null;
      if (run === this.decision.data.run) button.click();
    }, LAST_LETTER_MS);
  }
}
