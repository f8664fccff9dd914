// A table sorts by its cells' real values, and downloads as it is shown.
function wireTable(frame) {
  const table = frame.querySelector("table"), heading = frame.querySelector("h3") ?? el("h3");
  const heads = [...table.tHead.rows[0].cells], rows = [...table.tBodies[0].rows];
  const keyOf = (row, column) => JSON.parse(row.cells[column].dataset.sort);

  function sortBy(head, column) {
    const turns = head.matches(".n") ? ["descending", "ascending"] : ["ascending", "descending"];
    const order = turns[turns.indexOf(head.ariaSort) + 1];
    heads.forEach((each) => (each.ariaSort = each === head && order ? order : null));
    const byKey = (a, b) => compare(keyOf(a, column), keyOf(b, column), order === "ascending" ? 1 : -1);
    table.tBodies[0].replaceChildren(...(order ? rows.toSorted(byKey) : rows));
  }

  heads.forEach((head, column) => {
    if (rows.length < 2 || !head.textContent) return;
    head.replaceChildren(el("button", { title: "Sort", onclick: () => sortBy(head, column) }, head.textContent));
  });
  const title = (table.ariaLabel = heading.textContent), isTall = frame.classList.toggle("tall", rows.length > 24);
  const textOf = (cell) => (cell.querySelector("mark") ?? cell).firstChild?.textContent ?? "";
  const save = () => download(title, [...table.rows].map((row) => [...row.cells].map(textOf)));
  frame.prepend(el("div.caption", {}, heading, isTall && el("small", {}, `${rows.length} rows`),
    el("button", { "aria-label": `CSV of ${title}`, onclick: save }, "CSV")));
}

// Numbers come before words and gaps last, whichever way it runs.
function compare(a, b, direction) {
  const rank = (value) => (typeof value === "number" ? 0 : value === null ? 2 : 1);
  if (rank(a) !== rank(b) || a === null) return rank(a) - rank(b);
  return direction * (typeof a === "number" ? a - b : a.localeCompare(b, "en", { numeric: true }));
}

// A spreadsheet runs a cell that begins with = + - or @, so all but a plain signed number gets an apostrophe.
function csvCell(text) {
  const runs = /^\s*[=+\-@]|^[\t\r]/.test(text) && !/^[+-][$€£¥₹]?\d[\d,]*(\.\d+)?%?$/.test(text);
  return `"${runs ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function download(title, rows) {
  const csv = rows.map((row) => row.map(csvCell).join(",") + "\r\n").join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
  const name = title.toLowerCase().match(/[a-z0-9]+/g)?.slice(0, 10).join("-") ?? "table";
  el("a", { href, download: `${name}.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
