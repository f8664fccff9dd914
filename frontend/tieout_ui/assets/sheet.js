// Draws the blocks that sheet.py sends.
const BLOCKS = {
  table,
  text: (block, cards) => el(`p.${block.style || "prose"}`, {},
    block.pieces.map((piece) => (piece.verdict ? figure(piece, cards, block.style === "checked") : piece.text))),
  heading: (block) => el(`h${block.level}`, { id: block.anchor }, block.text),
  notes: (block) => el(`ul.notes.${block.tone}`, {}, block.items.map((item) => el("li", {}, item))),
  quotation: (block) => el("blockquote", {}, el("p", {}, `“${block.text}”`), el("cite", {}, linked(block.citation, block.url))),
  chips: (block) => el("ul.chips", { "aria-label": block.label }, el("li.lead", {}, block.label),
    block.items.map((item) => el(`li.${item.style ?? ""}`, { title: item.title }, item.text))),
  verdict: (block) => el("p.verdict", { role: "status" },
    el(`b.${block.verdict}`, {}, sign(block.verdict), block.text), block.hint && el("span", {}, block.hint)),
  legend: (block) => el("ul.legend", {}, Object.entries(block.counts).map(([verdict, count]) =>
    el("li", {}, sign(verdict), `${VERDICTS[verdict].name}: ${count}`))),
  contents: (block) => el("nav.contents", { "aria-label": "Sections" }, block.items.map((item) =>
    el("button", { onclick: () => document.getElementById(item.anchor)?.scrollIntoView({ behavior: "smooth" }) }, item.text))),
};

export default function ({ parentElement, data }) {
  const drawn = JSON.stringify(data);
  const old = parentElement.querySelector(":scope > .tie");
  if (old?.drawn === drawn) return; // so that a rerun keeps a table's order and an open card
  const sheet = el("div.tie", {}, data.blocks.map((block) => BLOCKS[block.kind](block, data.cards)));
  sheet.drawn = drawn;
  old ? old.replaceWith(sheet) : parentElement.append(sheet);
  const block = data.blocks[0].reveal;
  if (block) setTimeout(() => sheet.scrollIntoView({ block }), 80); // a smooth scroll stops when the page shifts
}
