// Helpers for the page. HTML comes only from the server, which has escaped all text in it.

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Leaves the node alone if it has this HTML already, so that its folds and a selection stay. */
export function fill(node, markup) {
  if (node.filledWith === markup) return false;
  node.filledWith = node.innerHTML = markup;
  return true;
}

/** Keeps the children that there are, so that the focus stays on them. */
export function eachChild(parent, items, make, update) {
  while (parent.children.length > items.length) parent.lastChild.remove();
  while (parent.children.length < items.length) parent.append(make());
  items.forEach((item, place) => {
    update(parent.children[place], item, place);
  });
}

export const isField = (node) => node.matches("textarea, select, input:not([type=checkbox], [type=radio])");

export function reveal(node, block = "nearest") {
  for (let fold = node.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  node.scrollIntoView({ block });
}

/** Where these words stand in the text under `root`, without what is marked as deleted. */
export function rangeOf(root, words) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const places = [];
  let text = "";
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest("del, .rs-moved-away")) continue;
    for (const found of node.data.matchAll(/\S/g)) {
      text += found[0];
      places.push([node, found.index]);
    }
  }
  const wanted = words.replace(/\s/g, "");
  const start = wanted ? text.indexOf(wanted) : -1;
  if (start < 0) return null;
  const [last, end] = places[start + wanted.length - 1];
  const range = new Range();
  range.setStart(...places[start]);
  range.setEnd(last, end + 1);
  return range;
}
