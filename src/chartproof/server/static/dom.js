// Nodes are built from text, never from markup, so a label is always shown as it is.

export const $ = (id) => document.getElementById(id);

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

export const unseen = (text) => element("span", { class: "unseen" }, text);

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** Shows a message in the masthead, where screen readers pick it up. `more` is for them alone. */
export function announce(message, more = "") {
  $("status").replaceChildren(element("span", {}, message, more && unseen(` ${more}`)));
}

export function showWarnings(list, warnings) {
  list.replaceChildren(...warnings.map((text) => element("li", {}, element("strong", {}, "Warning: "), text)));
  list.hidden = !warnings.length;
}

export async function copy(button, text, shown) {
  try {
    await navigator.clipboard.writeText(text);
    announce("Copied.");
    const label = (button.dataset.label ??= button.textContent);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = label), 1500);
  } catch {
    // Browsers keep the clipboard from pages that come over plain HTTP from another machine.
    getSelection().selectAllChildren(shown);
    announce("The text is selected. Copy it with your keyboard.");
  }
}
