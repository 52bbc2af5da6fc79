// The viewers of an exported page, each in place of its data.
import { Viewer } from "./viewer.js";

for (const data of document.querySelectorAll("script.view")) {
  const viewer = new Viewer();
  viewer.load(JSON.parse(data.textContent));
  data.replaceWith(viewer.root);
}
