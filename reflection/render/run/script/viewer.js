// A run as a document with its critique in the margin. Stepping through it needs no server.
import { eachChild, element, fill, isField, reveal } from "./dom.js";
import { lightNote, openNote, placeNotes } from "./margin.js";
import { Player } from "./player.js";

const FRAME = `
  <div class="rs-toolbar">
    <p data-part="asked" class="rs-asked" dir="auto"></p>
    <div data-part="steps" class="rs-steps" role="group" aria-label="Drafts"></div>
    <div data-part="modes" class="rs-modes" role="group" aria-label="View">
      <button data-mode="clean">Clean</button><button data-mode="changes">Changes</button><button data-mode="sides">Side by side</button>
    </div>
    <select data-part="against" aria-label="Compare with"></select>
    <div class="rs-tools">
      <button data-do="back" aria-label="Back">←</button><button data-do="next" aria-label="Next">→</button>
      <button data-do="play"></button><button data-do="present"></button><button data-do="copy">Copy</button>
    </div>
    <p data-part="caption" class="rs-caption" aria-live="polite"></p>
  </div>
  <div data-part="ending"></div>
  <div class="rs-sheet">
    <div data-part="paper" class="rs-paper">
      <p data-part="title" class="rs-label"></p>
      <div data-part="remarks"></div>
      <div data-part="heads" class="rs-pair"></div>
      <div data-part="page" class="rs-page"></div>
      <div data-part="editor"></div>
    </div>
    <div class="rs-margin">
      <div data-part="chart"></div>
      <div data-part="notes" class="rs-notes"><div data-part="live"></div><div data-part="comments"></div><div data-part="found"></div></div>
    </div>
  </div>
  <div data-part="details"></div>`;
const BEING_WRITTEN = { sign: "…", tone: "info", result: "is being written", text: "", notes: {}, remarks: "", details: "" };

export class Viewer {
  static active = null; // the one that the arrow keys move

  /** `ask` gets a pair of drafts whose changes were not sent along. */
  constructor(ask = () => {}) {
    this.root = element("div", { className: "rs-viewer", innerHTML: FRAME });
    Object.assign(this, { ask, live: {}, player: new Player(this), presenting: false });
    this.root.onclick = (event) => this.clicked(event.target);
    this.root.onpointerdown = () => { Viewer.active = this; };
    this.root.addEventListener("focusin", ({ target }) => {
      Viewer.active = this;
      if (target.matches(".rs-note")) lightNote(this, target.dataset.note);
    });
    this.part("against").onchange = ({ target }) => this.pick({ against: Number(target.value) });
    this.root.addEventListener("toggle", () => placeNotes(this), true);
    new ResizeObserver(() => requestAnimationFrame(() => placeNotes(this))).observe(this.part("paper"));
    addEventListener("scroll", () => this.root.classList.toggle("rs-scrolled", this.root.getBoundingClientRect().top < -40), true);
    addEventListener("keydown", (event) => this.root.isConnected && this.pressed(event));
  }

  part(name) {
    return this.root.querySelector(`[data-part="${name}"]`);
  }

  get steps() {
    const { steps, answer } = this.view;
    return this.live.writing ? [...steps, { ...BEING_WRITTEN, label: `Draft ${steps.length + 1}`, revises: answer }] : steps;
  }

  get step() {
    return this.steps[this.number - 1] ?? { ...BEING_WRITTEN, label: "No answer", result: "was written" };
  }

  /** `opening` is "changes", "worst finding" or "replay". A run in progress is followed until somebody picks an earlier draft. */
  load(view, opening = "changes") {
    const before = this.view;
    this.view = view;
    const hasNewAnswer = before && !view.running && (before.running ? this.follows : before.answer !== view.answer);
    const settles = before?.id !== view.id || (hasNewAnswer && !this.decision?.isEditing);
    if (settles) {
      this.player.stop();
      Object.assign(this, { follows: true, mode: null });
    }
    if (!settles || view.running) {
      this.stream(view.paused ? {} : this.live);
      return view.paused && (settles || !before.paused) && this.pick({ number: view.steps.length });
    }
    this.live = {};
    if (opening === "replay") return this.player.go(0, true);
    return this.show({ number: view.answer ?? 0, against: 1, mode: opening === "changes" ? "changes" : "clean" });
  }

  stream(live) {
    this.live = this.view.running ? live : {};
    const last = this.steps.length;
    if (this.view.running && this.follows && (this.number !== last || !this.mode)) {
      Object.assign(this, { number: last, against: this.steps[last - 1]?.revises, mode: "changes" });
    }
    this.number = Math.min(this.number, last);
    this.draw();
  }

  pick(choice) {
    this.player.stop();
    if (choice.number) this.follows = choice.number === this.steps.length;
    this.show(choice);
  }

  goTo(number) {
    const step = this.steps[number - 1];
    if (step) this.pick({ number, against: step.revises });
  }

  show(choice) {
    Object.assign(this, choice);
    this.draw();
    if (this.root.isConnected) this.showWhatMatters();
  }

  /** The first change, or else the worst finding. */
  showWhatMatters() {
    const worst = this.part("found").querySelector(".rs-note")?.dataset.note;
    const mark = this.part("page").querySelector(`mark[data-note="${worst}"]`);
    lightNote(this, worst);
    const change = this.part("page").querySelector(".rs-changed");
    const target = change?.querySelector("ins, del") ?? change ?? mark;
    if (this.presenting) this.root.scrollTo(0, 0);
    else if (this.part("paper").getBoundingClientRect().top < 0) reveal(this.part("title"));
    if (!target?.checkVisibility() || this.quiet) return;
    const note = this.part("found").querySelector(`[data-note="${(change?.querySelector("mark") ?? target).dataset.note}"]`);
    if (note && this.part("notes").offsetTop < this.part("paper").offsetTop + this.part("paper").offsetHeight) reveal(note);
    reveal(target);
  }

  draw() {
    const { step, view } = this, { beat } = this.player;
    const isWritten = this.number > view.steps.length;
    if (!this.against || this.against === this.number) this.against = step.revises ?? (this.number > 1 ? 1 : null);
    const key = `${this.against}-${this.number}`;
    const compares = this.mode !== "clean" && this.against && !isWritten;
    this.pair = view.pairs[key];
    if (this.against && !isWritten && !this.pair) this.ask(this.against, this.number);
    const shown = compares && this.pair ? this.mode : "clean";
    const earlier = shown !== "clean" || isWritten ? view.steps[this.against - 1] : null;
    this.root.dataset.shows = shown;
    this.root.classList.toggle("rs-presenting", this.presenting);
    this.root.classList.toggle("rs-replaying", Boolean(beat));
    this.root.classList.toggle("rs-uncritiqued", Boolean(beat?.withoutCritique));
    const change = shown === "clean" ? "" : ` · from ${earlier.label}: ${this.pair.size}`;
    this.part("title").textContent = `${step.label} ${step.result}${change}`;
    this.part("asked").textContent = view.question ?? "";
    this.part("asked").dataset.status = view.status ?? "";
    this.part("caption").textContent = beat?.caption ?? "";
    const heads = beat?.isEnd ? ["Without reflection", "With reflection"] : [earlier?.label, step.label];
    eachChild(this.part("heads"), shown === "sides" ? heads : [], () => element("b"), (node, text) => { node.textContent = text; });
    const own = beat?.withoutCritique ? [] : Object.values(step.notes);
    const answered = Object.entries(earlier?.notes ?? {}).filter(([id]) => !this.pair?.repeated.includes(id));
    const parts = {
      remarks: beat ? "" : step.remarks,
      page: isWritten ? this.live.writing : shown === "clean" ? (step.clean ?? "") : this.pair[shown],
      chart: view.chart,
      live: this.follows ? (this.live.critique ?? "") : "",
      found: beat?.isEnd ? "" : [...own, ...answered.map(([, note]) => note)].join(""),
      ending: beat?.isEnd ? view.ending : "",
      details: beat ? "" : step.details,
    };
    for (const [name, markup] of Object.entries(parts)) fill(this.part(name), markup);
    this.drawTools(shown, isWritten);
    this.decision?.draw();
    placeNotes(this);
  }

  drawTools(shown, isWritten) {
    const { steps, view, player } = this;
    const makeStep = () => element("button", {}, element("b"), element("span"));
    eachChild(this.part("steps"), steps, makeStep, (button, step, place) => {
      const name = step.isDraft === false || steps.length < 5 ? step.label : place + 1;
      Object.assign(button, { className: `rs-${step.tone}`, ariaCurrent: place + 1 === this.number });
      button.ariaLabel = `${step.label} ${step.result} ${step.badge ?? ""}`.trim();
      button.dataset.step = place + 1;
      button.firstChild.textContent = step.sign;
      button.lastChild.textContent = step.badge && steps.length > 1 ? `${name} ★ ${step.badge}` : name;
    });
    this.part("modes").hidden = view.steps.length < 2;
    for (const button of this.part("modes").children) {
      Object.assign(button, { ariaPressed: button.dataset.mode === shown, disabled: isWritten });
    }
    const others = view.steps.map((step, place) => [place + 1, step.label]).filter(([number]) => number !== this.number);
    eachChild(this.part("against"), others, () => element("option"), (option, [value, label]) => {
      Object.assign(option, { value, textContent: `from ${label}` });
    });
    Object.assign(this.part("against"), { value: this.against, hidden: others.length < 2 || isWritten || !this.against });
    const labels = { play: player.timer ? "❚❚ Pause" : "▶ Play", present: this.presenting ? "Close" : "Present" };
    for (const [name, textContent] of Object.entries(labels)) {
      Object.assign(this.root.querySelector(`[data-do=${name}]`), { textContent, hidden: view.running || !view.answer || Boolean(this.plain) });
    }
    for (const name of ["back", "next"]) this.root.querySelector(`[data-do=${name}]`).hidden = !player.beat;
    for (const node of this.part("chart").querySelectorAll("[data-draft]")) node.hidden = Number(node.dataset.draft) !== this.number;
    for (const node of this.part("chart").querySelectorAll("[data-step]")) node.ariaCurrent = Number(node.dataset.step) === this.number;
  }

  clicked(target) {
    const { step, opens, mode, note } = target.closest("[data-step], [data-mode], [data-note]")?.dataset ?? {};
    if (step) this.goTo(Number(step));
    if (opens) openNote(this, opens, "note");
    if (mode) this.pick({ mode, against: this.against ?? this.number + 1 });
    if (note && getSelection().isCollapsed && !target.closest("label, summary")) openNote(this, note, target.closest("mark") ? "note" : "words");
    const action = target.dataset.do;
    if (action === "back" || action === "next") this.move(action === "next" ? 1 : -1);
    if (action === "play") this.player.toggle();
    if (action === "present") this.present(!this.presenting);
    if (action === "copy") this.copy(target);
  }

  move(by) {
    if (this.player.beat) this.player.go(this.player.at + by);
    else this.goTo(this.number + by);
  }

  present(on) {
    this.presenting = on;
    if (on) this.player.go(this.player.at ?? 0, Boolean(this.player.timer));
    else this.pick({ number: this.view.answer, against: 1, mode: "changes" });
  }

  /** The clipboard's own call needs HTTPS or localhost, and a team's app may have neither. */
  copy(button) {
    const give = (event) => {
      event.clipboardData.setData("text/plain", this.decision?.text ?? this.step.text);
      event.preventDefault();
    };
    document.addEventListener("copy", give);
    button.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
    document.removeEventListener("copy", give);
    setTimeout(() => { button.textContent = "Copy"; }, 1500);
  }

  pressed(event) {
    const { key, target } = event;
    if (!Viewer.active?.root.isConnected) Viewer.active = this;
    const isElsewhere = target.closest("[role=dialog], [role=menu], [role=radiogroup], [role=tablist]");
    if (Viewer.active !== this || isField(target) || isElsewhere || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (key === "ArrowRight" || key === "ArrowLeft") this.move(key === "ArrowRight" ? 1 : -1);
    else if (key === "Escape" && this.presenting) this.present(false);
    else if (key === "Enter" && target.matches(".rs-note")) openNote(this, target.dataset.note, "words");
    else return;
    event.preventDefault();
  }
}
