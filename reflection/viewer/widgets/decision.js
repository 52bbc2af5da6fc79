// The decision's fields, buttons and keys. What is typed stays in this browser, by run, until it is recorded.
const BOUNCE_MS = 250, PREVIEW_MS = 400, PATIENCE_MS = 5000;
const FORM = `
  <div data-editor>
    <div class="rs-buttons rs-tabs" role="group" aria-label="Start from"></div>
    <textarea aria-label="Your answer" dir="auto" rows="6"></textarea>
  </div>
  <div class="rs-buttons rs-reasons" role="group" aria-label="Reasons"></div>
  <input aria-label="Note" dir="auto" placeholder="Note: why, or what the writer should change">
  <div class="rs-notice" role="alert"><span></span><button data-action="replace"></button></div>
  <div class="rs-buttons">
    <button data-action="approved" data-key="A" data-icon="check" class="rs-primary">Approve</button>
    <button data-action="edit" data-key="E" data-icon="edit">Override</button>
    <button data-action="rejected" data-key="X" data-icon="close">Reject</button>
    <button data-action="sent back" data-key="B" data-icon="reply">Send back</button>
    <button data-action="overridden" class="rs-primary" title="Ctrl+Enter">Save override</button>
    <button data-action="discard">Discard</button>
    <button data-action="undo" data-icon="undo">Undo</button>
    <button data-action="skip" data-key="S" class="rs-quiet">Skip</button>
    <button data-action="undo last" data-key="U" class="rs-quiet">Undo</button>
  </div>`;
const DECISIONS = ["approved", "edit", "rejected", "sent back"];

let widget, data, form; // what Streamlit handed over last, and the element
let typed; // of the run on the screen: its note, the edits by the text they start from, which is open, and `seen`
let sent, waiting, problem, previewed, previewTimer, lastKey = {};

const find = (selector) => form.querySelector(selector);
const text = () => typed.edits[typed.open] ?? data.texts[typed.open] ?? "";
const place = (run) => `reflection-decision:${run}:${data.owner}`;

function load(key) {
  let kept = null;
  try {
    kept = sessionStorage.getItem(key) ?? localStorage.getItem(key); // this tab's own comes first
  } catch {} // store() says so, once there is something to lose
  return { note: "", edits: {}, open: null, ...JSON.parse(kept), key, kept };
}

function store(state) {
  const { key, kept, ...rest } = state;
  state.kept = rest.note || rest.open || Object.keys(rest.edits).length ? JSON.stringify(rest) : null;
  try {
    for (const storage of [sessionStorage, localStorage]) {
      if (state.kept) storage.setItem(key, state.kept);
      else if (storage.getItem(key) === kept) storage.removeItem(key); // else it is another tab's
    }
  } catch {
    if (state.kept) problem ??= { text: "This browser can't store what you type; save it before you leave." };
  }
}

function change(key, edit) {
  const state = key === typed.key ? typed : load(key);
  edit(state);
  store(state);
}

function act(action) {
  if (waiting) return; // a second press would reach a run that is not on the screen yet
  const refused = problem?.press;
  problem = null;
  if (action === "edit") typed.open = Object.keys(typed.edits)[0] ?? data.start;
  else if (action === "discard") {
    delete typed.edits[typed.open];
    typed.open = Object.keys(typed.edits)[0] ?? null;
  } else if (action === "replace") send(refused.action, true);
  else send(action, false);
  store(typed);
  draw();
  if (action === "edit") find("textarea").focus();
}

function send(action, replace) {
  const away = "The app can't be reached, so nothing was recorded. What you typed is kept.";
  const silent = "The app has not answered, so take nothing as recorded yet. What you typed is kept.";
  if (document.querySelector("[data-test-connection-state]:not([data-test-connection-state=CONNECTED])")) {
    problem = { text: away };
    return;
  }
  const press = {
    id: `${Date.now()}-${Math.random()}`, action, replace, run: data.run, answer: data.answer,
    seen: replace ? data.decisions : typed.seen, text: typed.open ? text() : "", note: typed.note,
  };
  sent = { ...press, key: typed.key, open: typed.open };
  waiting = setTimeout(() => ((waiting = null), (problem = { text: silent }), draw()), PATIENCE_MS);
  widget.setTriggerValue("press", press);
}

function receive(reply) {
  const press = sent;
  clearTimeout(waiting);
  sent = waiting = problem = null;
  const replaceable = reply.collided && press.run === data.run && press.action !== "undo last";
  if (reply.problem) problem = { text: reply.problem, press: replaceable && press };
  if (reply.undone) change(place(reply.undone.run), (state) => (state.note ||= reply.undone.note));
  if (reply.recorded) change(press.key, (state) => {
    state.seen = press.seen + 1;
    if (state.note === press.note) state.note = "";
    if ((state.edits[press.open] ?? press.text) !== press.text) return; // typed on since the press
    delete state.edits[press.open];
    state.open = null;
  });
}

function drawEditor() {
  find("[data-editor]").hidden = !typed.open;
  const names = typed.open ? Object.keys({ ...data.texts, ...typed.edits }) : [];
  const tabs = find(".rs-tabs");
  if (tabs.children.length !== names.length) tabs.replaceChildren(...names.map(() => document.createElement("button")));
  tabs.hidden = names.length < 2;
  names.forEach((name, n) => Object.assign(tabs.children[n], {
    value: name, textContent: name in typed.edits ? `${name}, edited` : name, ariaPressed: name === typed.open,
  }));
  if (typed.open && find("textarea").value !== text()) find("textarea").value = text();
  clearTimeout(previewTimer);
  const preview = typed.open && { run: data.run, text: text() };
  if (waiting || JSON.stringify(preview) === previewed) return;
  previewTimer = setTimeout(() => {
    previewed = JSON.stringify(preview);
    if (form.isConnected) widget.setStateValue("typed", preview);
  }, PREVIEW_MS);
}

const noteParts = () => typed.note.split(";").map((part) => part.trim()).filter(Boolean);

function toggleReason(reason) {
  const parts = noteParts();
  change(typed.key, (state) => (state.note = (parts.includes(reason) ? parts.filter((part) => part !== reason) : [...parts, reason]).join("; ")));
  draw();
}

function drawReasons() {
  const row = find(".rs-reasons");
  if (row.children.length !== data.reasons.length) row.replaceChildren(...data.reasons.map(() => document.createElement("button")));
  row.hidden = !data.reasons.length;
  data.reasons.forEach((reason, n) => {
    Object.assign(row.children[n], { value: reason, textContent: reason, ariaPressed: noteParts().includes(reason) });
    row.children[n].dataset.key = n + 1;
  });
}

function drawNotice(overtaken) {
  const [notice, replace] = [find(".rs-notice"), find("[data-action=replace]")];
  const words = problem?.text ?? (overtaken ? data.news : "");
  const news = words !== notice.firstChild.textContent || (problem && !problem.shown);
  notice.hidden = !words;
  notice.className = `rs-notice ${problem && !problem.press ? "rs-error" : "rs-warn"}`;
  notice.firstChild.textContent = words;
  const action = problem?.press?.action;
  const agrees = action === "approved" && ["approved", "overridden"].includes(data.standing);
  replace.hidden = !action || (action === "overridden") !== Boolean(typed.open);
  replace.textContent = action === "undo" ? "Undo their decision" : agrees ? "Approve the text now shown" : data.standing ? "Replace their decision" : "Record mine";
  if (words && news) notice.scrollIntoView({ block: "nearest" });
  if (problem) problem.shown = true;
}

function draw() {
  const overtaken = typed.seen !== data.decisions;
  const offered = typed.open ? ["overridden", "discard", ...data.offered.filter((a) => !DECISIONS.includes(a))] : data.offered;
  for (const button of form.querySelectorAll(".rs-buttons > [data-action]")) {
    const { action } = button.dataset;
    button.hidden = !offered.includes(action);
    // A colleague's decision disables nothing: a press that is on its way must get its answer.
    button.disabled = !overtaken && action === data.standing && ["approved", "rejected"].includes(action);
  }
  form.ariaBusy = Boolean(waiting);
  form.classList.toggle("rs-keys", data.keys);
  find("input").hidden = !data.run;
  if (find("input").value !== typed.note) find("input").value = typed.note;
  drawEditor();
  drawReasons();
  drawNotice(overtaken);
}

function build() {
  form = Object.assign(document.createElement("div"), { className: "rs-decision", innerHTML: FORM });
  previewed = "null";
  form.oninput = ({ target }) => {
    if (target.matches("input")) typed.note = target.value;
    else if (target.value === data.texts[typed.open]) delete typed.edits[typed.open];
    else typed.edits[typed.open] = target.value;
    store(typed);
    draw();
  };
  form.onclick = ({ target, detail }) => {
    if (target.matches(".rs-tabs button")) change(typed.key, (state) => (state.open = target.value)), draw();
    else if (target.matches(".rs-reasons button")) toggleReason(target.value);
    else if (target.dataset.action && detail < 2) act(target.dataset.action);
  };
  return form;
}

addEventListener("keydown", (event) => {
  if (!form?.isConnected || event.isComposing) return;
  const { target } = event, key = (event.key ?? "").toUpperCase(), control = event.ctrlKey || event.metaKey;
  if (key === "ENTER" && control && typed.open && (form.contains(target) || target.contains(form))) {
    event.preventDefault(); // it saves and never replaces, whichever button has the focus
    if (!event.repeat) act("overridden");
    return;
  }
  if (target.matches("textarea, input:not([type=checkbox], [type=radio])")) {
    if (data.keys && (key === "ESCAPE" || (key === "ENTER" && target.matches("input")))) setTimeout(() => target.blur());
    return;
  }
  if (!data.keys || control || event.altKey || !/^[A-Z1-9]$/.test(key) || target.closest("[role=dialog], [role=menu]")) return;
  const bounced = event.repeat || (key === lastKey.key && event.timeStamp - lastKey.at < BOUNCE_MS);
  lastKey = { key, at: event.timeStamp };
  event.preventDefault();
  if (bounced || waiting) return;
  if (key === "N") find("input").focus();
  else if (key === "E" && typed.open) find("textarea").focus();
  else find(`[data-key="${key}"]:not([hidden])`)?.click();
}, true);

export default function (component) {
  widget = component;
  data = { run: "", owner: "", answer: null, decisions: 0, own: 0, reasons: [], ...component.data };
  if (typed?.key !== place(data.run)) {
    typed = load(place(data.run));
    problem = null;
    if (form?.contains(document.activeElement)) document.activeElement.blur();
    if (data.keys) component.parentElement.closest(".stMain")?.scrollTo(0, 0); // a key must not decide on a run out of sight
  }
  // Only the reviewer's own acts count as having seen a decision; a redraw does not.
  typed.seen = Math.min(Math.max(typed.seen ?? data.decisions, data.own), data.decisions);
  if (sent && sent.id === data.reply?.id) receive(data.reply);
  if (!component.parentElement.contains(form)) component.parentElement.append(build());
  draw();
}
