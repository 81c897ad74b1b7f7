import { clean } from "fumehood";
import { cleanMessage } from "fumehood/mail";
import { probe } from "./probe.js";

function assign(markup) {
  const div = document.createElement("div");
  try {
    div.innerHTML = markup;
    return div.innerText.trim();
  } catch (error) {
    return error.name;
  }
}

const [part] = cleanMessage("Subject: a\n\nb", { trustedHtml: true }).parts;
window.results = [probe(), assign(clean("<b>a")), assign(clean("<b>a", { trustedHtml: true })), assign(part).at(-1)];
