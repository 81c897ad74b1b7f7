/** The settings of a typical blog, for either implementation. */
export function blogOptions({ defaults, simpleTransform }) {
  return {
    allowedTags: [...defaults.allowedTags, "img", "iframe", "del", "ins", "details", "summary"],
    allowedAttributes: {
      a: ["href", "name", "target", "rel", "title"],
      img: ["src", "srcset", "alt", "title", "width", "height", "loading"],
      iframe: ["src", "width", "height", "allowfullscreen"],
      td: ["colspan", "rowspan"],
      th: ["colspan", "rowspan"],
      "*": ["id", "style"],
    },
    allowedClasses: { code: ["language-*"], pre: ["language-*"] },
    allowedStyles: { "*": { color: [/^#[0-9a-f]{3,6}$/i], "text-align": [/^(left|right|center)$/] } },
    allowedSchemes: ["http", "https", "mailto"],
    allowedIframeHostnames: ["www.youtube.com", "player.vimeo.com"],
    transformTags: { a: simpleTransform("a", { rel: "noopener noreferrer", target: "_blank" }) },
  };
}
