
"use strict";
const all = (root, selector) => [...root.querySelectorAll(selector)];
const show = (element, isShown) => element.setAttribute("display", isShown ? "inline" : "none");
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// Text goes in as properties and text nodes, never as markup.
function make(name, properties = {}, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

function button(text, label, action) {
  const element = make("button", { type: "button", onclick: action }, text);
  element.setAttribute("aria-label", label);
  return element;
}

// A box that calls `filter` with a test of whether some texts have all the words typed. A number must be one of them.
function searchBox(label, filter) {
  const box = make("input", { type: "search", placeholder: "Search", autocomplete: "off" });
  box.setAttribute("aria-label", label);
  box.addEventListener("input", () => {
    const words = box.value.toLowerCase().split(/\s+/);
    const has = (text, word) => (/^[\d.]+$/.test(word) ? text === word : text.toLowerCase().includes(word));
    filter((texts) => words.every((word) => texts.some((text) => has(text, word))));
  });
  return box;
}

function saveFile(name, blob) {
  const link = make("a", { download: name, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}
