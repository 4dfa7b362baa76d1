"use strict";
// The scripts are joined in a fixed order and share one scope. Page text is untrusted, so it
// reaches the document only as text nodes; the policy forbids every way of parsing it as markup.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const pieces = data.pieces;

let language = data.language;
if (language === "auto") language = navigator.language.startsWith("zh") ? "zh" : "en";

/** The interface's wording for `key`, or undefined. `{n}` takes a number, and `one|many` agrees. */
function word(key, n) {
  const words = data.words[language];
  if (!Object.hasOwn(words, key)) return undefined;
  const forms = words[key].split("|");
  return forms.at(n === 1 ? 0 : -1).replace("{n}", n?.toLocaleString(language));
}

/** A code that a plugin invented has no wording, and is only spaced out. */
const codeName = (group, code) =>
  word(`${group}.${code}`) ?? code.replaceAll("-", " ").replace(/^./, (first) => first.toUpperCase());

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

function button(className, onClick, ...children) {
  const made = element("button", className, ...children);
  made.type = "button";
  made.addEventListener("click", onClick);
  return made;
}

function pageWords(className, text) {
  const made = element("span", className, text);
  made.dir = "auto";
  made.lang = data.pageLanguage ?? "";
  return made;
}

const indices = ([start, stop]) => Array.from({ length: stop - start }, (_, at) => start + at);
const within = (range, index) => Boolean(range) && index !== null && range[0] <= index && index < range[1];

function announce(message) {
  byId("announcer").textContent = message;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** Whether the two columns stand side by side, each with its own scroll bar. */
const isWide = () => matchMedia("(min-width: 56rem)").matches;
