"use strict";

// Handlers are attached with addEventListener, which ignores what they return. One that is assigned
// to a property such as `onkeydown` cancels the key or the click whenever it returns false.

// Names from the user's files reach the page only through `append`, so they stay text.
function element(tag, attributes = {}, ...children) {
  const drawn = ["svg", "line", "text"].includes(tag);
  const made = drawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else made.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child !== null && child !== false) made.append(child);
  return made;
}

const byId = (id) => document.getElementById(id);
const count = (number) => number.toLocaleString("en-US");
const counted = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
const short = (number) => String(Number(number.toPrecision(3)));

// A header that starts with # marks a column of numbers. sorting.js acts on the header's buttons.
function table(header, rows, kind = "") {
  const names = header.map((name) => name.replace(/^#/, ""));

  function cell(tag, content, place) {
    const made = element(tag, {}, content);
    made.classList.toggle("number", header[place].startsWith("#"));
    made.classList.toggle("row-name", place === 0);
    return made;
  }

  function headerCell(name, place) {
    const button = name && element("button", { class: "sort" }, name);
    return cell("th", button, place);
  }

  function bodyRow(row) {
    return element("tr", {}, row.map((content, place) => cell("td", content, place)));
  }

  const head = element("thead", {}, element("tr", {}, names.map(headerCell)));
  const body = element("tbody", {}, rows.map(bodyRow));
  return element("table", { class: kind }, names.some(Boolean) && head, body);
}

// As in the files that genenet writes, text that a spreadsheet would run gets a leading quote.
const inert = (text) => text.replace(/^('*[=+@-])/, "'$1");
const tsvCell = (cell) => (typeof cell === "string" ? `"${inert(cell).replaceAll('"', '""')}"` : cell);
const tsv = (rows) => rows.map((row) => row.map(tsvCell).join("\t") + "\n").join("");

// `content` is text or a Blob.
function saveFile(name, content) {
  element("a", { href: URL.createObjectURL(new Blob([content])), download: name }).click();
}

// The `status` element says what was copied.
async function copyText(text, what, status) {
  try {
    await navigator.clipboard.writeText(text);
    status.textContent = `Copied ${what}.`;
  } catch {
    status.textContent = "The browser did not allow copying. Use Download.";
  }
}

async function pageData() {
  const text = atob(byId("data").textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}
