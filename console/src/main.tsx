import { render } from "preact";
import { Shell } from "./shell/Shell";
import "./style/base.css";
import "./style/layout.css";
import "./style/forms.css";
import "./style/data.css";

render(<Shell />, document.body);
