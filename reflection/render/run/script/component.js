// The viewer in a Streamlit page. It outlives redraws, and takes whatever the page hands over next.
import { Decision } from "./decision.js";
import { loadTyped, placeOf } from "./typed.js";
import { Viewer } from "./viewer.js";

window.reflectionViewers ??= new Map();

function viewerFor(name) {
  if (!reflectionViewers.has(name)) {
    const viewer = new Viewer((...pair) => {
      const wanted = { run: viewer.view.id, pair };
      if (JSON.stringify(wanted) !== viewer.asked) viewer.component.setStateValue("wanted", wanted);
      viewer.asked = JSON.stringify(wanted);
    });
    reflectionViewers.set(name, viewer);
  }
  return reflectionViewers.get(name);
}

function mount(component) {
  const { data, parentElement } = component, viewer = viewerFor(data.name);
  const hasLeft = viewer.address !== location.pathname || (data.opening === "replay" && !viewer.root.isConnected);
  if (hasLeft) Object.assign(viewer, { view: null, presenting: false, asked: null });
  Object.assign(viewer, { component, address: location.pathname, plain: data.opening === "worst finding", quiet: !data.decision && data.opening !== "replay" });
  if (data.decision) viewer.decision ??= new Decision(viewer);
  const { decision } = viewer, isNew = decision?.load(data.decision, component);
  if (viewer.root.parentElement !== parentElement) parentElement.append(viewer.root);
  if (isNew && data.decision.keys) {
    if (!document.activeElement.matches("[data-testid=stTextInput] input")) document.activeElement.blur();
    parentElement.closest(".stMain")?.scrollTo(0, 0);
  }
  const view = JSON.parse(data.view);
  Object.assign(view.pairs, data.pairs);
  viewer.load(view, data.opening);
  if ((isNew || hasLeft) && decision) {
    const { editing, comments } = decision.typed;
    viewer.goTo(editing ?? Number(Object.keys(comments)[0]));
  }
  decision?.keys.answered();
}

/** Tells the page which of its listed runs have an override that is not saved. */
function reportEdits({ data, setStateValue }) {
  const edited = data.listed.filter((run) => Object.keys(loadTyped(placeOf(run, data.owner)).edits).length);
  if (edited.join() !== data.edited.join()) setStateValue("edited", edited);
}

export default function (component) {
  const { data } = component;
  if (data.listed) reportEdits(component);
  else if (!data.live) mount(component);
  else if (viewerFor(data.name).view) viewerFor(data.name).stream(data.live);
  else viewerFor(data.name).live = data.live;
}
