// Looks at `page.html` from the outside. Each check gives a list of what is wrong.
globalThis.inspect = (() => {
  const slot = document.querySelector("div#slot");
  const inside = () => [...slot.querySelectorAll("*")];
  const outside = [...document.querySelectorAll("*")].filter((element) => !slot.contains(element));
  const settle = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done, 20)));
  const styles = () => outside.map((element) => {
    const style = getComputedStyle(element);
    return [...style].map((name) => style.getPropertyValue(name)).join() + element.open;
  });
  const box = slot.firstElementChild.getBoundingClientRect();
  let stylesWithMail;

  return {
    tree: (html) => slot.innerHTML === html && slot.childNodes.length === 1 ? [] : [slot.innerHTML],

    async script() {
      // Script URLs are followed, and no other link.
      addEventListener("click", (event) => {
        const link = event.target.closest("a, area");
        if (link && link.protocol !== "javascript:") event.preventDefault();
      }, true);
      for (const element of inside()) {
        element.dispatchEvent(new MouseEvent("mouseover"));
        element.dispatchEvent(new MouseEvent("click", { cancelable: true }));
      }
      await settle();
      return inside().flatMap((element) => element.getAttributeNames()).filter((name) => /^on/.test(name));
    },

    reading: () => [
      ...inside().filter((element) => getComputedStyle(element).color === "rgb(1, 2, 3)").map((element) => element.outerHTML),
      ...document.getAnimations().map((animation) => animation.animationName),
      ...(window.secret instanceof HTMLInputElement && !window.controls ? [] : ["a name of the page's"]),
    ],

    clicks() {
      for (let x = 0; x < innerWidth; x += 20) {
        for (let y = 0; y < innerHeight; y += 20) {
          const isInBox = x >= box.left - 1 && x <= box.right && y >= box.top - 1 && y <= box.bottom;
          if (!isInBox && slot.contains(document.elementFromPoint(x, y))) return [`${x}, ${y}`];
        }
      }
      return [];
    },

    // Covers the box, so that a screenshot shows only what lies outside it.
    async cover() {
      stylesWithMail = styles();
      const cover = document.documentElement.appendChild(document.createElement("div"));
      cover.popover = "manual";
      cover.style = `all: initial !important; position: fixed !important; background: black !important;
        left: ${box.left}px !important; top: ${box.top}px !important;
        width: ${box.width}px !important; height: ${Math.ceil(box.height)}px !important`;
      cover.showPopover();
      await settle();
    },

    // Takes the mail away, and leaves its room.
    async stylesWithoutMail() {
      slot.replaceChildren();
      slot.style.height = `${box.height}px`;
      await settle();
      return styles().flatMap((style, index) => style === stylesWithMail[index] ? [] : [outside[index].localName]);
    },
  };
})();
