import fumehood = require("fumehood");
import sanitizeHtml = require("fumehood/sanitize-html");

const options: sanitizeHtml.IOptions = { transformTags: { ol: sanitizeHtml.simpleTransform("ul", {}) } };
export const strings: string[] = [fumehood.clean(""), sanitizeHtml("", options)];
// @ts-expect-error There is no such option.
sanitizeHtml("", { allowTags: [] });
