// A table that sorts by its cells' real values, and downloads as it is shown.
function table(block, cards) {
  const isFigure = (cell) => cell.facts || typeof cell.sort === "number";
  const styles = block.columns.map((_, column) => {
    const cells = block.rows.map((row) => row[column]).filter((cell) => cell.sort !== null);
    if (column && cells.filter(isFigure).length * 2 >= cells.length) return "number";
    return cells.every((cell) => cell.text.length <= 22) ? "short" : "long";
  });
  const rows = block.rows.map((cells) => ({
    cells,
    node: el("tr", {}, cells.map((cell, column) =>
      el(`td.${styles[column]}.${cell.quiet ? "quiet" : ""}`, {}, cell.facts || cell.verdict ? figure(cell, cards) : linked(cell.text, cell.url)))),
  }));
  const body = el("tbody", {}, rows.map((row) => row.node));
  const isTall = rows.length > 24;
  const isSlim = styles.length <= 3 && styles.slice(1).every((style) => style === "number");
  let shown = rows;

  function sortBy(column) {
    const turns = styles[column] === "number" ? ["descending", "ascending"] : ["ascending", "descending"];
    const order = turns[turns.indexOf(heads[column].getAttribute("aria-sort")) + 1];
    heads.forEach((head) => head.removeAttribute("aria-sort"));
    if (order) heads[column].setAttribute("aria-sort", order);
    const direction = order === "ascending" ? 1 : -1;
    shown = order ? [...rows].sort((a, b) => compare(a.cells[column].sort, b.cells[column].sort, direction)) : rows;
    body.replaceChildren(...shown.map((row) => row.node));
  }

  const heads = block.columns.map((name, column) => el(`th.${styles[column]}`, { scope: "col" },
    rows.length > 1 && name ? el("button", { title: "Sort", onclick: () => sortBy(column) }, name) : name));
  const save = () => download(block.title, [block.columns, ...shown.map((row) => row.cells.map((cell) => cell.text))]);
  return el(`div.table.${isSlim ? "slim" : ""}`, {},
    el("div.caption", {}, el("h4", {}, block.title), isTall && el("small", {}, `${rows.length} rows`),
      el("button", { "aria-label": `CSV of ${block.title}`, onclick: save }, "CSV")),
    el(`div.scroll.${isTall ? "tall" : ""}`, {}, el("table", { "aria-label": block.title }, el("thead", {}, el("tr", {}, heads)), body)),
  );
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
