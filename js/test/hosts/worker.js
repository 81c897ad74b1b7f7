import { probe } from "./probe.js";

// `workerd test` calls this, and listens on no port.
export default {
  test() {
    console.log(probe());
  },
};
