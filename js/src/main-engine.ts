import glue from "../build/main/glue.js";
import load from "#main-module";
import { Engine } from "./engine.js";

/** Shared by `fumehood` and `fumehood/sanitize-html`. */
export const engine = /* @__PURE__ */ new Engine(load, glue);
