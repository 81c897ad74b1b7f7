// Keeps what has been typed into the digest's form and not yet saved, for when the user comes back.
const field = document.querySelector("textarea");
if ("saved" in field.dataset) localStorage.removeItem("draft");
field.value = localStorage.getItem("draft") ?? field.value;
field.addEventListener("input", () => localStorage.setItem("draft", field.value));
