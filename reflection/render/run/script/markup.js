// HTML from the server in a Streamlit page, whole.
import { fill } from "./dom.js";

export default ({ data, parentElement }) => void fill(parentElement, data.markup);
