// The grid of drafts by attempts. Each of its buttons says in data-press what it asks for.
export default function ({ data, parentElement, setStateValue }) {
  const grid = parentElement.querySelector(".rs-attempts") ?? parentElement.appendChild(document.createElement("div"));
  grid.className = "rs-attempts";
  if (grid.shown !== data) {
    const buttons = () => [...grid.querySelectorAll("button")], focused = buttons().indexOf(document.activeElement);
    grid.innerHTML = grid.shown = data;
    buttons()[focused]?.focus({ preventScroll: true });
  }
  grid.onclick = ({ target, detail }) => {
    const press = target.closest("[data-press]")?.dataset.press;
    if (press && detail < 2) setStateValue("press", { ...JSON.parse(press), id: `${Date.now()}-${Math.random()}` });
  };
}
