// The prompt editor. What is typed stays in this tab at once, and reaches the app a moment later.
const SEND_MS = 250, PRESS_MS = 3000;
const TABS = {
  critique: ["Critique", "judge", "Judge", ""],
  refine: ["Refine", "revise", "Revise", "Empty: the default wording. Yours is sent as written, with {critique}, {response} and {question}."],
  writer: ["Writer", "write", "Write a draft", "Empty: the question alone. Without {question}, yours is the system message."],
};
const PLACEHOLDER = /(\{\{\{ *\w+ *\}\}\}|\{\{ *\w+ *\}\}|\$\{ *\w+ *\}|\{\w+\})/;
const FORM = `
  <div class="rs-editor-bar"><div role="tablist"></div><select aria-label="Start from"></select></div>
  <div class="rs-editor-text"><div aria-hidden="true" dir="auto"></div><textarea dir="auto" spellcheck="false"></textarea></div>
  <div class="rs-editor-notes" aria-live="polite"></div>
  <div class="rs-editor-bar">
    <button data-step class="rs-editor-main"></button>
    <button data-step="revise" data-keys="Ctrl+Shift+↵">Revise</button>
  </div>`;

let widget, data, form, typed, timer, press;
let tab = "critique";
const find = (selector) => form.querySelector(selector);
const make = (name, properties) => Object.assign(document.createElement(name), properties);
const place = () => `reflection-prompt:${data.stamp}`;

function send(step) {
  clearTimeout(timer);
  timer = null;
  if (step) press = { id: `${Date.now()}-${Math.random()}`, step, at: Date.now() };
  else if (Date.now() - press?.at > PRESS_MS) press = null; // an app that restarts would take it for a new one
  widget.setStateValue("typed", { stamp: data.stamp, texts: { ...typed }, press });
}

function draw() {
  const box = find("textarea"), [title, step, action, hint] = TABS[tab];
  if (box.value !== typed[tab]) box.value = typed[tab];
  Object.assign(box, { placeholder: hint, ariaLabel: `${title} prompt` });
  const parts = `${typed[tab]}\n`.split(PLACEHOLDER).map((text, n) => {
    if (n % 2 === 0) return text;
    return make("mark", { textContent: text, className: data.takes[tab].includes(text.match(/\w+/)[0]) ? "" : "rs-unknown" });
  });
  find(".rs-editor-text > div").replaceChildren(...parts);
  for (const button of find("[role=tablist]").children) button.ariaSelected = button.value === tab;
  find(".rs-editor-notes").innerHTML = data.notes[tab];
  Object.assign(find(".rs-editor-main").dataset, { step, keys: "Ctrl+↵" });
  find(".rs-editor-main").textContent = action;
  find(".rs-editor-main + button").hidden = tab !== "critique";
}

function offerStarters() {
  const names = ["Start from…", ...Object.keys(data.starters[tab])];
  find("select").replaceChildren(...names.map((name, n) => make("option", { textContent: name, hidden: !n, selected: !n })));
}

function build() {
  form = make("div", { className: "rs-editor", innerHTML: FORM });
  const box = find("textarea");
  find("[role=tablist]").append(...Object.keys(TABS).map((value) => make("button", { value, role: "tab", textContent: TABS[value][0] })));
  box.oninput = () => {
    typed[tab] = box.value;
    sessionStorage.setItem(place(), JSON.stringify(typed));
    clearTimeout(timer);
    timer = setTimeout(send, SEND_MS);
    draw();
  };
  box.onblur = () => timer && send();
  find("select").onchange = ({ target }) => {
    box.focus();
    box.select();
    document.execCommand("insertText", false, data.starters[tab][target.value]); // so that Ctrl+Z brings back what was there
    offerStarters();
  };
  form.onclick = ({ target, detail }) => {
    if (target.role === "tab") {
      tab = target.value;
      draw();
      offerStarters();
      box.focus();
    } else if (target.dataset.step && detail < 2) {
      send(target.dataset.step);
      box.focus({ preventScroll: true });
    }
  };
  offerStarters();
  return form;
}

addEventListener("keydown", (event) => {
  if (!form?.isConnected || event.key !== "Enter" || !(event.ctrlKey || event.metaKey) || event.isComposing) return;
  if (event.target.matches("textarea, input") && !form.contains(event.target)) return;
  event.preventDefault();
  if (!event.repeat) send(event.shiftKey ? "revise" : TABS[tab][1]);
});

// Streamlit hears of the page's other boxes only when the cursor leaves them, so a reload would lose their text.
const UNSENT = "reflection-prompt-boxes";
const boxes = () => [...document.querySelectorAll(":is(.stTextArea, .stTextInput) :is(textarea, input)")];

addEventListener("pagehide", () => {
  const unsent = form?.isConnected ? boxes().filter((box) => box === document.activeElement || box.closest(".stForm")) : [];
  sessionStorage.setItem(UNSENT, JSON.stringify({ address: location.href, texts: unsent.map((box) => [box.ariaLabel, box.value]) }));
});

function restore(label, text, tries = 100) {
  const box = boxes().find((one) => one.ariaLabel === label);
  if (!box) return tries && setTimeout(restore, 100, label, text, tries - 1);
  Object.getOwnPropertyDescriptor(box.constructor.prototype, "value").set.call(box, text);
  box.dispatchEvent(new Event("input", { bubbles: true }));
  setTimeout(() => box.dispatchEvent(new FocusEvent("focusout", { bubbles: true })));
}

const unsent = JSON.parse(sessionStorage.getItem(UNSENT));
sessionStorage.removeItem(UNSENT);
if (unsent?.address === location.href) for (const [label, text] of unsent.texts) restore(label, text);

export default function (component) {
  const isNew = component.data.stamp !== data?.stamp || !form?.isConnected;
  ({ data } = widget = component);
  if (isNew) {
    typed = { ...data.texts, ...JSON.parse(sessionStorage.getItem(place())) };
    if (JSON.stringify(typed) !== JSON.stringify(data.texts)) timer = setTimeout(send);
  }
  if (!component.parentElement.contains(form)) component.parentElement.append(build());
  draw();
}
