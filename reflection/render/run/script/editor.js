// Editing a draft in its place: by accepting and rejecting its changes, or by typing.
import { element, fill, reveal } from "./dom.js";

const EDITOR = `
  <div class="rs-modes" role="group" aria-label="Edit by">
    <button data-tab="type">Type</button><button data-tab="pick">Accept or reject changes</button><button data-tab="preview">Preview</button>
  </div>
  <textarea aria-label="Your answer" dir="auto"></textarea>
  <div data-picks class="rs-text rs-picks" dir="auto"></div>
  <div data-preview class="rs-preview"></div>`;

const composed = (edits, rejected) => edits.map((edit, place) => edit[rejected.includes(place) ? 0 : 1]).join("");

export class Editor {
  constructor(decision) {
    Object.assign(this, { decision, viewer: decision.viewer, tab: "type", root: decision.viewer.part("editor") });
    this.root.innerHTML = EDITOR;
    [this.box, this.picks, this.preview] = ["textarea", "[data-picks]", "[data-preview]"].map((name) => this.root.querySelector(name));
    this.box.oninput = () => this.setText(this.box.value);
    this.root.onclick = ({ target }) => {
      const { tab, edit } = target.closest("[data-tab], [data-edit]")?.dataset ?? {};
      if (edit) this.toggle(Number(edit));
      if (!tab) return;
      if (tab === "preview") decision.askForPreview();
      this.tab = tab;
      this.viewer.draw();
      if (tab === "pick") reveal(this.picks.firstElementChild, "center");
    };
  }

  get pairKey() {
    return `${this.viewer.against}-${this.viewer.number}`;
  }

  get rejected() {
    return this.decision.text === this.viewer.step.text ? [] : (this.decision.typed.rejected[this.pairKey] ?? []);
  }

  /** Not once the text was typed in, as picking would undo that. */
  get canPick() {
    const edits = this.viewer.pair?.edits;
    return Boolean(edits?.some(([old, now]) => old !== now)) && composed(edits, this.rejected) === this.decision.text;
  }

  setText(text) {
    const { typed } = this.decision, { number, step } = this.viewer;
    if (text === step.text) delete typed.edits[number];
    else typed.edits[number] = text;
    typed.editing = number;
    this.decision.changed();
  }

  toggle(place) {
    const { rejected } = this;
    const now = rejected.includes(place) ? rejected.filter((other) => other !== place) : [...rejected, place];
    this.decision.typed.rejected[this.pairKey] = now;
    this.setText(composed(this.viewer.pair.edits, now));
  }

  draw(isOpen) {
    this.root.hidden = !isOpen;
    this.viewer.part("page").hidden = this.viewer.part("heads").hidden = isOpen;
    if (!isOpen) return;
    const { text, data } = this.decision, { canPick } = this;
    if (this.tab === "pick" && !canPick) this.tab = "type";
    for (const button of this.root.querySelectorAll("[data-tab]")) {
      Object.assign(button, { ariaPressed: button.dataset.tab === this.tab, hidden: button.dataset.tab === "pick" && !canPick });
    }
    [this.box.hidden, this.picks.hidden, this.preview.hidden] = ["type", "pick", "preview"].map((tab) => tab !== this.tab);
    if (this.box.value !== text) this.box.value = text;
    fill(this.preview, data.preview?.text === text ? data.preview.changes : "");
    if (this.tab === "pick") this.drawPicks();
  }

  drawPicks() {
    const { edits } = this.viewer.pair, drawn = JSON.stringify(edits);
    if (this.drawn !== drawn) {
      this.picks.replaceChildren(...edits.map(([old, now], place) => {
        if (old === now) return old;
        const change = element("span", { role: "switch", tabIndex: 0 }, element("span", {}, old), element("span", {}, now));
        change.dataset.edit = place;
        change.ariaLabel = `Accept the change from “${old.trim()}” to “${now.trim()}”`;
        change.onkeydown = (event) => {
          if (![" ", "Enter"].includes(event.key) || event.ctrlKey || event.metaKey) return;
          event.preventDefault();
          change.click();
        };
        return change;
      }));
    }
    this.drawn = drawn;
    for (const change of this.picks.children) change.ariaChecked = !this.rejected.includes(Number(change.dataset.edit));
  }
}
