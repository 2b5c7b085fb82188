"use strict";

const { students, points, groups, lines } = JSON.parse(document.getElementById("data").textContent);
const [search, section, only, count] = ["search", "section", "only", "count"].map((id) => document.getElementById(id));
const table = document.querySelector("#students table");
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const view = { key: "name", direction: 1, rows: null };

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
    element("th", { scope: "row" }, linkTo(student), ...id),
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
function sortBy(heading) {
  view.direction = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  view.key = heading.dataset.key;
  table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", view.direction > 0 ? "ascending" : "descending");
  sorted = [...students].sort(compare);
  drawTable();
}

function drawTable() {
  const words = folded(search.value).split(/\s+/);
  const shown = sorted.filter(
    (student) =>
      (!view.rows || view.rows.has(student.row)) &&
      (!section.value || student.section === section.value) &&
      words.every((word) => student.text.includes(word)),
  );
  count.textContent = `${shown.length} of ${students.length}`;
  window.onbeforeprint = drawInSteps(shown, 100, drawStudent, table.tBodies[0], document.querySelector("#students .more"));
}

function listOnly(rows, label) {
  view.rows = rows;
  only.hidden = !rows;
  only.textContent = `${label} ✕`;
  only.setAttribute("aria-label", `Stop listing only: ${label}`);
  search.value = section.value = "";
  drawTable();
  (rows ? only : search).focus({ preventScroll: true });
  document.getElementById("students").scrollIntoView();
}

const rowsOf = (group) => new Set(group.answers.flatMap((answer) => answer.rows));

students.forEach((student, row) => {
  student.row = row;
  student.text = folded([student.name, student.id, student.section, student.status, student.late ? "late" : ""].join(" "));
});
for (const group of groups) {
  const label = ` ${folded(group.label)}`;
  for (const row of rowsOf(group)) students[row].text += label;
}

for (const panel of document.querySelectorAll(".group")) {
  const group = groups[panel.dataset.group];
  const part = (selector) => panel.querySelector(selector);
  const open = () => drawInSteps(group.answers, 6, drawAnswer, part(".answers"), part(".more"));
  panel.addEventListener("toggle", open, { once: true });
  part(".list").onclick = () => listOnly(rowsOf(group), part(".what").textContent);
}
for (const heading of table.tHead.rows[0].cells) heading.onclick = () => sortBy(heading);
search.oninput = section.onchange = drawTable;
only.onclick = () => listOnly(null, "");
sortBy(table.tHead.rows[0].cells[0]);
