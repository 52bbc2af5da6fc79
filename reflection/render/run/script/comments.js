// A person's part in a critique: unticking findings, and commenting on words.
import { eachChild, element } from "./dom.js";

const COMMENT = `
  <div class="rs-row"><b class="rs-toned">✎ Your comment</b><button aria-label="Remove the comment">✕</button></div>
  <input aria-label="On the words" placeholder="On the words…" dir="auto">
  <textarea aria-label="Comment" placeholder="What should change?" dir="auto"></textarea>`;

export class Comments {
  constructor(decision) {
    Object.assign(this, { decision, viewer: decision.viewer });
    this.offer = element("button", { className: "rs-offer", textContent: "✎ Comment", hidden: true });
    this.offer.onpointerdown = (event) => event.preventDefault(); // the selection stays
    this.offer.onclick = () => this.add();
    this.viewer.part("paper").append(this.offer);
    document.addEventListener("selectionchange", () => this.offerBeside());
  }

  get list() {
    return this.decision.typed.comments[this.viewer.number] ?? [];
  }

  get selected() {
    const selection = getSelection();
    return !selection.isCollapsed && this.viewer.part("page").contains(selection.anchorNode) ? selection.getRangeAt(0) : null;
  }

  offerBeside() {
    const range = this.decision.canComment && this.selected;
    this.offer.hidden = !range;
    if (!range) return;
    const words = range.getBoundingClientRect(), paper = this.viewer.part("paper").getBoundingClientRect();
    Object.assign(this.offer.style, { top: `${words.bottom - paper.top + 4}px`, left: `${Math.min(words.left - paper.left, paper.width - 130)}px` });
  }

  add() {
    const words = this.selected?.cloneContents(), { box } = this.decision.editor;
    for (const gone of words?.querySelectorAll("del") ?? []) gone.remove();
    const typed = box.checkVisibility() ? box.value.slice(box.selectionStart, box.selectionEnd) : "";
    this.decision.typed.commenting = true;
    this.set([...this.list, { quote: (words?.textContent ?? typed).replace(/\s+/g, " ").trim(), problem: "" }]);
    this.viewer.part("comments").lastChild.querySelector("textarea").focus();
  }

  set(comments) {
    const { typed } = this.decision;
    if (comments.length) typed.comments[this.viewer.number] = comments;
    else delete typed.comments[this.viewer.number];
    this.decision.changed();
  }

  draw(isOn) {
    const make = () => element("article", { className: "rs-note rs-info", innerHTML: COMMENT });
    eachChild(this.viewer.part("comments"), this.list, make, (card, comment, place) => {
      const [quote, problem] = card.querySelectorAll("input, textarea");
      if (quote.value !== comment.quote) quote.value = comment.quote;
      if (problem.value !== comment.problem) problem.value = comment.problem;
      card.dataset.quote = comment.quote;
      card.oninput = () => this.set(this.list.with(place, { quote: quote.value, problem: problem.value }));
      card.querySelector("button").onclick = () => this.set(this.list.toSpliced(place, 1));
    });
    const own = `[data-note^="${this.viewer.number}."]:is([data-kind=fault], [data-kind=suggestion])`;
    for (const note of this.viewer.part("found").querySelectorAll(own)) this.drawTick(note, isOn);
  }

  drawTick(note, isOn) {
    const { typed } = this.decision, id = note.dataset.note;
    if (!note.querySelector("label")) note.append(element("label", {}, element("input", { type: "checkbox" }), "Send to the writer"));
    const box = note.querySelector("input");
    note.lastChild.hidden = !isOn;
    box.checked = !typed.dismissed.includes(id);
    box.onchange = () => {
      typed.dismissed = box.checked ? typed.dismissed.filter((other) => other !== id) : [...typed.dismissed, id];
      this.decision.changed();
    };
  }
}
