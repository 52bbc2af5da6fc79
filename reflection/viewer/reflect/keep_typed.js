// The form's texts come back after a reload, even with the cursor still in their box.
if (!window.reflectionKeepsTyped) {
  window.reflectionKeepsTyped = true;
  const boxOf = (name) => document.querySelector(`.st-key-${name} textarea`);
  for (const name of ["question", "draft"]) {
    const key = `reflection-form:${name}`, kept = sessionStorage.getItem(key);
    addEventListener("pagehide", () => sessionStorage.setItem(key, boxOf(name)?.value ?? ""));
    const restore = setInterval(() => {
      const box = boxOf(name);
      if (kept && !box) return;
      clearInterval(restore);
      if (!kept || box.value) return;
      Object.getOwnPropertyDescriptor(HTMLTextAreaElement.prototype, "value").set.call(box, kept);
      box.dispatchEvent(new Event("input", { bubbles: true }));
      setTimeout(() => box.dispatchEvent(new FocusEvent("focusout", { bubbles: true })));
    }, 50);
  }
}
