// The bar under the viewer: a decision, or a person's turn in the loop. Each press names what was on the screen.
import { Comments } from "./comments.js";
import { eachChild, element } from "./dom.js";
import { Editor } from "./editor.js";
import { Keys } from "./keys.js";
import { loadTyped, placeOf, storeTyped } from "./typed.js";

const PATIENCE_MS = 5000;
const BAR = `
  <div class="rs-notice" role="alert"><span></span><button data-action="replace"></button></div>
  <div class="rs-buttons rs-reasons" role="group" aria-label="Reasons"></div>
  <div class="rs-buttons">
    <button data-action="continue" class="rs-primary">Continue</button>
    <button data-action="accept">Accept as it is</button>
    <button data-action="approved" data-key="A" class="rs-primary"></button>
    <button data-action="overridden" class="rs-primary" title="Ctrl+Enter">Save override</button>
    <button data-action="edit" data-key="E"></button>
    <button data-action="rejected" data-key="X">Reject</button>
    <button data-action="sent back" data-key="B">Send back</button>
    <button data-action="revise">Revise again</button>
    <button data-action="comment">Add a comment</button>
    <button data-action="discard">Discard</button>
    <button data-action="undo">Undo</button>
    <input aria-label="Note" dir="auto" placeholder="Note: why, or what the writer should change">
    <button data-action="skip" data-key="S" class="rs-quiet">Skip</button>
    <button data-action="undo last" data-key="U" class="rs-quiet">Undo</button>
  </div>`;
const TO_THE_WRITER = ["continue", "sent back", "revise"];
const AWAY = "The app can't be reached, so nothing was recorded. What you typed is kept.";
const SILENT = "The app has not answered, so take nothing as recorded yet. What you typed is kept.";
const NOT_KEPT = "This browser can't store what you type; save it before you leave.";

export class Decision {
  constructor(viewer) {
    Object.assign(this, { viewer, root: element("div", { className: "rs-decision", innerHTML: BAR }) });
    Object.assign(this, { editor: new Editor(this), comments: new Comments(this), keys: new Keys(this) });
    this.note = this.root.querySelector("input");
    this.note.oninput = () => {
      this.typed.note = this.note.value;
      this.changed();
    };
    this.root.onclick = ({ target, detail }) => {
      if (target.matches(".rs-reasons button")) this.toggleReason(target.value);
      else if (target.dataset.action && detail < 2) this.act(target.dataset.action);
    };
    viewer.root.append(this.root);
  }

  /** Before the viewer draws. True if this is another run than before. */
  load(data, component) {
    if (this.data?.run !== data.run || this.data.answer !== data.answer) this.keys.shownAt = performance.now();
    Object.assign(this, { data, component });
    const key = placeOf(data.run, data.owner), isNew = this.typed?.key !== key;
    if (isNew) Object.assign(this, { typed: loadTyped(key), problem: null });
    // Only the reviewer's own acts count as having seen a decision; a redraw does not.
    this.typed.seen = Math.min(Math.max(this.typed.seen ?? data.decisions, data.own), data.decisions);
    if (this.sent && this.sent.id === data.reply?.id) this.receive(data.reply);
    return isNew;
  }

  get isEditing() {
    return this.typed.editing !== null;
  }

  /** The text on the screen. */
  get text() {
    return (this.isEditing ? this.typed.edits[this.viewer.number] : null) ?? this.viewer.step.text;
  }

  get canComment() {
    return this.offered.some((action) => TO_THE_WRITER.includes(action));
  }

  get offered() {
    const { data, typed, viewer } = this;
    if (data.offered.includes("continue")) {
      const isLatest = viewer.number === viewer.steps.length;
      return isLatest ? ["continue", "accept", "comment", this.isEditing ? "discard" : "edit"] : [];
    }
    const staying = data.offered.filter((action) => [...TO_THE_WRITER, "skip", "undo last"].includes(action));
    if (this.isEditing) return [...(data.offered.includes("edit") ? ["overridden"] : []), "discard", ...staying];
    return typed.commenting ? ["comment", "edit", "discard", ...staying] : data.offered;
  }

  changed() {
    if (!storeTyped(this.typed)) this.problem ??= { text: NOT_KEPT };
    this.viewer.draw();
  }

  act(action) {
    if (this.waiting || !(action === "replace" || this.offered.includes(action) || (action === "edit" && this.isEditing))) return;
    const { typed, viewer } = this, refused = this.problem?.press;
    const hasSaidNothing = !(typed.commenting || this.isEditing || typed.note.trim());
    this.problem = null;
    viewer.player.stop();
    if (action === "comment") this.comments.add();
    else if (action === "edit") this.edit();
    else if (action === "discard") this.discard(viewer.number, this.isEditing);
    else if (action === "replace") this.send(refused.action, true);
    else if (["sent back", "revise"].includes(action) && hasSaidNothing) typed.commenting = true;
    else this.send(action, false);
    this.changed();
    if (action === "edit") this.editor.box.focus();
    if (["sent back", "revise"].includes(action) && hasSaidNothing) this.note.focus();
  }

  edit() {
    this.typed.editing = this.viewer.number;
    this.editor.tab = "type";
  }

  /** The edit of one draft, or else the comments on it. Another draft's edit then comes into view. */
  discard(number, isEdit) {
    const { typed } = this;
    if (isEdit) {
      delete typed.edits[number];
      const [other] = Object.keys(typed.edits).map(Number);
      Object.assign(typed, { editing: other ?? null, rejected: other ? typed.rejected : {} });
      if (other) this.viewer.goTo(other);
    } else {
      delete typed.comments[number];
      Object.assign(typed, { commenting: false, dismissed: [] });
    }
  }

  askForPreview() {
    this.component.setStateValue("typed", { run: this.data.run, number: this.viewer.number, text: this.text });
  }

  send(action, replace) {
    if (document.querySelector("[data-test-connection-state]:not([data-test-connection-state=CONNECTED])")) {
      this.problem = { text: AWAY };
      return;
    }
    const { data, typed, text } = this;
    const press = {
      id: `${Date.now()}-${Math.random()}`,
      action: action === "approved" && text !== data.answer ? "overridden" : action,
      replace, text, run: data.run, answer: data.answer, number: this.viewer.number,
      seen: replace ? data.decisions : typed.seen,
      note: typed.note, comments: this.comments.list, dismissed: typed.dismissed,
    };
    this.sent = { ...press, action, key: typed.key };
    this.waiting = setTimeout(() => {
      Object.assign(this, { waiting: null, problem: { text: SILENT } });
      this.draw();
    }, PATIENCE_MS);
    this.component.setTriggerValue("press", press);
  }

  receive(reply) {
    const press = this.sent;
    clearTimeout(this.waiting);
    this.sent = this.waiting = this.problem = null;
    const replaceable = reply.collided && press.run === this.data.run && press.action !== "undo last";
    if (reply.problem) this.problem = { text: reply.problem, press: replaceable && press };
    if (reply.undone) this.change(placeOf(reply.undone.run, this.data.owner), (typed) => { typed.note ||= reply.undone.note; });
    if (reply.recorded) this.change(press.key, (typed) => {
      if (!["continue", "revise"].includes(press.action)) typed.seen = press.seen + 1;
      if (typed.note === press.note) typed.note = "";
      if (TO_THE_WRITER.includes(press.action)) delete typed.comments[press.number];
      Object.assign(typed, { commenting: false, dismissed: [] });
      if ((typed.edits[press.number] ?? press.text) !== press.text) return; // typed on since the press
      delete typed.edits[press.number];
      Object.assign(typed, { editing: null, rejected: {} });
    });
  }

  change(key, edit) {
    const typed = key === this.typed.key ? this.typed : loadTyped(key);
    edit(typed);
    storeTyped(typed);
  }

  get noteParts() {
    return this.typed.note.split(";").map((part) => part.trim()).filter(Boolean);
  }

  toggleReason(reason) {
    const parts = this.noteParts;
    this.typed.note = (parts.includes(reason) ? parts.filter((part) => part !== reason) : [...parts, reason]).join("; ");
    this.changed();
  }

  draw() {
    const { data, typed, offered, viewer, root } = this;
    const overtaken = typed.seen !== data.decisions, isAnswer = viewer.step.text === data.answer;
    const isPaused = data.offered.includes("continue");
    const labels = { approved: isAnswer ? "Approve" : `Use ${viewer.step.label}`, edit: isPaused || typed.commenting ? "Edit" : "Override" };
    for (const button of root.querySelectorAll(".rs-buttons > [data-action]")) {
      const { action } = button.dataset;
      button.hidden = !offered.includes(action);
      if (labels[action]) button.textContent = labels[action];
      if (["sent back", "revise"].includes(action)) button.classList.toggle("rs-primary", typed.commenting && !this.isEditing);
      // A colleague's decision disables nothing: a press that is on its way must get its answer.
      button.disabled = !overtaken && isAnswer && action === data.standing && ["approved", "rejected"].includes(action);
    }
    root.ariaBusy = Boolean(this.waiting);
    root.classList.toggle("rs-keys", data.keys);
    this.note.hidden = !data.run || !offered.length;
    if (this.note.value !== typed.note) this.note.value = typed.note;
    eachChild(root.querySelector(".rs-reasons"), data.reasons, () => element("button"), (button, reason, place) => {
      Object.assign(button, { value: reason, textContent: reason, ariaPressed: this.noteParts.includes(reason) });
      button.dataset.key = place + 1;
    });
    this.editor.draw(this.isEditing && !viewer.player.beat);
    this.comments.draw(this.canComment && (isPaused || typed.commenting));
    const elsewhere = isPaused && !offered.length ? `Go to draft ${viewer.steps.length} to continue.` : "";
    this.drawNotice(this.problem?.text ?? (data.warning || (overtaken ? data.news : elsewhere)));
  }

  drawNotice(words) {
    const { data, problem } = this;
    const notice = this.root.querySelector(".rs-notice"), replace = notice.lastChild, action = problem?.press?.action;
    Object.assign(notice, { hidden: !words, className: `rs-notice ${problem && !problem.press ? "rs-error" : "rs-warn"}` });
    notice.firstChild.textContent = words;
    const agrees = action === "approved" && ["approved", "overridden"].includes(data.standing);
    replace.hidden = !this.offered.includes(action);
    const label = action === "undo" ? "Undo their decision" : data.standing ? "Replace their decision" : "Record mine";
    replace.textContent = agrees ? "Approve the text now shown" : label;
  }
}
