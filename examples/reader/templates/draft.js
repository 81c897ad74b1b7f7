// Keeps what has been typed into the digest's form and not yet saved, for when the user comes back.
const field = document.querySelector("textarea");
field.value = localStorage.getItem("draft") ?? field.value;
field.addEventListener("input", () => localStorage.setItem("draft", field.value));
field.form.addEventListener("submit", () => localStorage.removeItem("draft"));
