// Notes stand beside the words that they quote, and each leads to the other.
import { rangeOf, reveal } from "./dom.js";

const NOTE_GAP = 8;

const marksOf = (viewer, id) => [...viewer.part("page").querySelectorAll(`mark[data-note="${id}"]`)];

function anchorOf(viewer, note) {
  if (note.dataset.quote) return rangeOf(viewer.part("page"), note.dataset.quote);
  return marksOf(viewer, note.dataset.note).find((mark) => mark.checkVisibility());
}

/** Notes that quote nothing come first, the worst at the top. The others go down with the text. */
export function placeNotes(viewer) {
  const list = viewer.part("notes");
  const notes = [...list.querySelectorAll(".rs-note")];
  const isBeside = list.getBoundingClientRect().left >= viewer.part("paper").getBoundingClientRect().right;
  const top = list.getBoundingClientRect().top;
  const anchors = notes.map((note) => anchorOf(viewer, note));
  const wanted = anchors.map((anchor) => (isBeside && anchor ? anchor.getBoundingClientRect().top - top - 12 : -1e6));
  const heights = notes.map((note) => note.offsetHeight);
  let used = 0;
  [...notes.keys()]
    .sort((a, b) => wanted[a] - wanted[b])
    .forEach((place, order) => {
      const space = Math.max(0, wanted[place] - used);
      Object.assign(notes[place].style, { order, marginTop: `${space}px` });
      used += space + heights[place] + NOTE_GAP;
    });
  const commented = anchors.filter((anchor) => anchor instanceof Range);
  if (viewer.decision) CSS.highlights?.set("rs-comment", new Highlight(...commented));
}

export function lightNote(viewer, id) {
  for (const node of viewer.root.querySelectorAll("[data-note]")) {
    node.classList.toggle("rs-lit", node.dataset.note === id);
  }
}

/** `to` is "words" or "note": the one that has to come into view. */
export function openNote(viewer, id, to) {
  lightNote(viewer, id);
  const note = viewer.part("notes").querySelector(`[data-note="${id}"]`);
  const [mark] = marksOf(viewer, id);
  const [first, last] = to === "words" ? [note, mark] : [mark, note];
  for (const node of [first, last]) if (node) reveal(node);
  if (to === "note") note?.focus({ preventScroll: true });
}
