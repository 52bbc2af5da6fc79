// The grid of drafts by attempts. Each of its buttons says in data-press what it asks for.

/** On a narrow screen the newest attempts lie beyond the right edge. */
function showOpenColumn(grid) {
  const open = grid.querySelector('th[data-column="open"]');
  if (open) grid.scrollLeft += Math.max(0, open.getBoundingClientRect().right - grid.getBoundingClientRect().right);
}

export default function ({ data, parentElement, setStateValue }) {
  const grid = parentElement.querySelector(".rs-attempts") ?? parentElement.appendChild(document.createElement("div"));
  grid.className = "rs-attempts";
  if (grid.shown !== data) {
    const buttons = () => [...grid.querySelectorAll("button")], focused = buttons().indexOf(document.activeElement);
    grid.innerHTML = grid.shown = data;
    buttons()[focused]?.focus({ preventScroll: true });
    showOpenColumn(grid);
  }
  grid.onclick = ({ target, detail }) => {
    const press = target.closest("[data-press]")?.dataset.press;
    if (press && detail < 2) setStateValue("press", { ...JSON.parse(press), id: `${Date.now()}-${Math.random()}` });
  };
}
