// What a lesson's text does: a term explains itself in place, and code can be copied.
for (const term of document.querySelectorAll(".cv-term")) {
  const meaning = Object.assign(document.createElement("span"), { className: "cv-meaning", textContent: term.title });
  term.setAttribute("aria-expanded", false);
  term.addEventListener("click", (event) => {
    event.preventDefault();
    if (meaning.isConnected) meaning.remove();
    else term.after(meaning);
    term.setAttribute("aria-expanded", meaning.isConnected);
  });
}

for (const button of document.querySelectorAll(".cv-listing button")) {
  button.addEventListener("click", async () => {
    const code = button.nextElementSibling;
    let isCopied = true;
    try {
      await navigator.clipboard.writeText(code.textContent);
    } catch {
      // A page that is not served securely has no clipboard object.
      getSelection().selectAllChildren(code);
      isCopied = document.execCommand("copy");
    }
    button.textContent = isCopied ? "Copied" : "Selected";
    setTimeout(() => (button.textContent = "Copy"), 2000);
  });
}
