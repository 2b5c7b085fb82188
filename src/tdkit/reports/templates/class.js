"use strict";

const { students, points, groups, lines } = JSON.parse(document.getElementById("data").textContent);
const [search, section, only, count] = ["search", "section", "only", "count"].map((id) => document.getElementById(id));
const table = document.querySelector("#students table");
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const view = { key: "name", direction: 1, group: null };

// Strings among the children become text nodes, so a name can never become markup.
function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const rounded = (number) => String(Math.round(number * 100) / 100);
const nameOf = (student) => student.name || student.id;

function linkTo(student) {
  const name = element("bdi", {}, nameOf(student));
  return student.link ? element("a", { href: student.link }, name) : name;
}

// Draws the first items, and more at each press of the button. Gives a function that draws the rest.
function drawInSteps(items, step, draw, parent, button) {
  let drawn = 0;
  const drawMore = (many) => {
    for (const item of items.slice(drawn, drawn + many)) parent.append(draw(item));
    drawn += many;
    button.hidden = drawn >= items.length;
    button.textContent = `Show more (${items.length - drawn} left)`;
  };
  button.onclick = () => drawMore(4 * step);
  parent.replaceChildren();
  drawMore(step);
  return () => drawMore(items.length);
}

function drawAnswer({ html, rows }) {
  const names = element("span", {});
  const more = element("button", { type: "button" });
  drawInSteps(rows, 20, (row) => element("span", {}, linkTo(students[row])), names, more);
  // This HTML was escaped when the report was written, and the page's policy lets none of it run.
  const answer = element("div", { innerHTML: html.map((line) => lines[line]).join("\n") });
  return element("div", { className: "answer" }, answer, element("p", { className: "names" }, names, more));
}

function markCell(mark, index) {
  if (mark === null) return element("td", { className: "mark quiet", title: "No mark" }, "–");
  if (mark === "excused") return element("td", { className: "mark quiet", title: "Excused" }, "ex");
  const grade = mark >= points[index] ? "full" : mark > 0 ? "part" : "zero";
  return element("td", { className: `mark ${grade}` }, rounded(mark));
}

function drawStudent(student) {
  const id = student.name ? [" ", element("span", { className: "quiet" }, student.id)] : [];
  const late = student.late ? [" ", element("span", { className: "tag" }, "late")] : [];
  const total = student.total === null ? "–" : `${rounded(student.total)} / ${rounded(student.max)}`;
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, linkTo(student), ...id, ...student.found.map((label) => element("p", { className: "quiet" }, label))),
    element("td", { className: "section" }, student.section),
    element("td", { className: student.status === "Needs attention" ? "wrong" : "" }, student.status, ...late),
    element("td", { className: "number" }, total),
    ...student.marks.map(markCell),
  );
}

function sortValue(student) {
  if (view.key === "name") return nameOf(student);
  if (view.key in student) return student[view.key];
  return typeof student.marks[view.key] === "number" ? student.marks[view.key] : null;
}

// An unknown mark is not a low one: it goes last, whichever way the column is sorted.
function compare(first, second) {
  const [a, b] = [sortValue(first), sortValue(second)];
  if (a === null || b === null) return (a === null) - (b === null);
  return view.direction * (typeof a === "number" ? a - b : collator.compare(a, b));
}

let sorted;
function sortBy(key, direction) {
  Object.assign(view, { key, direction });
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  table.querySelector(`[data-key="${key}"]`).setAttribute("aria-sort", direction > 0 ? "ascending" : "descending");
  sorted = [...students].sort(compare);
  drawTable();
}

// Mistakes are searched only if no row's own text matches, and a row then shows the mistakes that did.
function matching(listed) {
  const words = folded(search.value).split(/\s+/);
  const lacking = (student) => words.filter((word) => !student.text.includes(word));
  for (const student of listed) student.found = [];
  const plain = listed.filter((student) => !lacking(student).length);
  if (plain.length) return plain;
  for (const student of listed) {
    student.found = student.mistakes.filter((label) => lacking(student).every((word) => folded(label).includes(word)));
  }
  return listed.filter((student) => student.found.length);
}

function drawTable() {
  const rows = view.group && rowsOf(groups[view.group]);
  const label = view.group && document.querySelector(`[data-group="${view.group}"] .what`).textContent;
  only.hidden = !rows;
  only.textContent = `${label} ✕`;
  only.setAttribute("aria-label", `Stop listing only: ${label}`);
  const shown = matching(sorted.filter((each) => (!rows || rows.has(each.row)) && [each.section, ""].includes(section.value)));
  count.textContent = `${shown.length} of ${students.length}`;
  window.onbeforeprint = drawInSteps(shown, 100, drawStudent, table.tBodies[0], document.querySelector("#students .more"));
}

function listOnly(group) {
  view.group = group;
  search.value = section.value = "";
  drawTable();
  (group ? only : search).focus({ preventScroll: true });
  document.getElementById("students").scrollIntoView();
}

const rowsOf = (group) => new Set(group.answers.flatMap((answer) => answer.rows));

students.forEach((student, row) => {
  student.row = row;
  student.mistakes = [];
  student.text = folded([student.name, student.id, student.section, student.status, student.late ? "late" : ""].join(" "));
});
for (const group of groups) {
  for (const row of group.label ? rowsOf(group) : []) students[row].mistakes.push(group.label);
}

// Back from a student's report finds the page as it was left.
const folds = [...document.querySelectorAll("details")];
const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
const left = (cameBack && history.state) || { view, search: "", section: "", open: [] };
addEventListener("click", ({ target }) => {
  const open = folds.map((fold) => fold.open);
  if (target.closest("a")) history.replaceState({ view, search: search.value, section: section.value, open }, "");
});
left.open.forEach((isOpen, at) => (folds[at].open = isOpen));
[search.value, section.value, view.group] = [left.search, left.section, left.view.group];

for (const panel of document.querySelectorAll(".group")) {
  const part = (selector) => panel.querySelector(selector);
  const open = () => drawInSteps(groups[panel.dataset.group].answers, 6, drawAnswer, part(".answers"), part(".more"));
  if (panel.open) open();
  else panel.addEventListener("toggle", open, { once: true });
  part(".list").onclick = () => listOnly(panel.dataset.group);
}
for (const heading of table.tHead.rows[0].cells) {
  heading.onclick = () => sortBy(heading.dataset.key, heading.ariaSort === "ascending" ? -1 : 1);
}
search.oninput = section.onchange = drawTable;
only.onclick = () => listOnly(null);
sortBy(left.view.key, left.view.direction);
