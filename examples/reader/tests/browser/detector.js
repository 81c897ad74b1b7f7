// Provokes the body in the page's `article`, and resolves to every trace of script in the page.
// Each attack calls `alert`, so the test learns separately whether anything ran.
(async () => {
  const traces = new Set();

  const isScriptUrl = (value) => {
    const url = URL.parse(value, location.href);
    return /^(javascript:|vbscript:|data:(text\/html|image\/svg))/i.test(url?.href ?? "");
  };

  const inspect = (root) => {
    for (const element of root.querySelectorAll("*")) {
      if (element.localName === "script") traces.add("a script element");
      if (element instanceof HTMLTemplateElement) inspect(element.content);
      if (element.shadowRoot) inspect(element.shadowRoot);
      for (const { name, value } of element.attributes) {
        if (/^on|^srcdoc$/i.test(name) || isScriptUrl(value)) traces.add(`${name}=${value}`);
      }
    }
  };

  const provoke = (root) => {
    for (const element of root.querySelectorAll("*")) {
      for (const type of ["mouseover", "focus", "toggle"]) element.dispatchEvent(new Event(type));
      element.dispatchEvent(new MouseEvent("click", { cancelable: true }));
    }
  };

  // Follow script URLs, but stay on this page.
  addEventListener("click", (event) => {
    const link = event.target.closest("a");
    if (link && !isScriptUrl(link.getAttribute("href") ?? "")) event.preventDefault();
  }, true);

  // Mutation attacks are harmless when first parsed, and come alive when written out and parsed again.
  const article = document.querySelector("article");
  for (let parse = 1; parse <= 3; parse++) {
    if (parse > 1) article.innerHTML = article.innerHTML;
    inspect(document);
    provoke(article);
    await new Promise((done) => setTimeout(done, 30));
  }
  return [...traces];
})();
