import { render } from "preact";
import { App } from "./app";
import "../../src/report/colours.css";
import "./style.css";

render(<App />, document.body.appendChild(document.createElement("div")));
