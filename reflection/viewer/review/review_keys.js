// What Streamlit's shortcuts lack: a held or bounced key acts once, and the text fields are in reach.
if (!window.reviewKeys) {
  window.reviewKeys = true;
  const BOUNCE_MS = 250;
  const within = (selector) => document.querySelector(`.st-key-review-queue ${selector}`);
  const swallow = (event) => {
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  let last = { key: "", at: 0 };

  window.addEventListener("keydown", (event) => {
    if (!document.querySelector(".st-key-review-queue") || event.isComposing) return;
    const key = (event.key || "").toLowerCase();
    if (event.target.matches("textarea, input:not([type=checkbox], [type=radio])")) {
      const done = key === "escape" || (key === "enter" && event.target.ariaLabel === "Note");
      if (done) setTimeout(() => event.target.blur());
      return;
    }
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "n") {
      swallow(event);
      within('input[aria-label="Note"]')?.focus();
    } else if (["a", "e", "x", "b", "s", "u"].includes(key)) {
      const bounced = key === last.key && event.timeStamp - last.at < BOUNCE_MS;
      last = { key, at: event.timeStamp };
      if (event.repeat || bounced) swallow(event);
    }
  }, true);

  window.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest(".st-key-review-actions button")) swallow(event);
  }, true);

  let editor = null;
  new MutationObserver(() => {
    const found = within("textarea");
    if (found && found !== editor) {
      found.focus();
      found.setSelectionRange(found.value.length, found.value.length);
    }
    editor = found;
  }).observe(document.body, { childList: true, subtree: true });
}
