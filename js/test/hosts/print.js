import { probe } from "./probe.js";

console.log(probe());
