const MOST_LOCATED = 12; // as many as the API takes

// Mounts the HTML that the API rendered, and gives its figures, tables and charts their behaviour.
export default function ({ parentElement, data, setStateValue }) {
  const old = parentElement.querySelector(":scope > .tie");
  if (old?.html === data.html && old.content === data.content) return;
  if (data.style && !document.getElementById("tie-style")) {
    document.head.append(el("style", { id: "tie-style" }, `.tie { ${data.style} }`));
  }
  const sheet = el("div.tie");
  sheet.innerHTML = data.html;
  for (const link of sheet.querySelectorAll("a[href^=http]")) Object.assign(link, { target: "_blank", rel: "noopener noreferrer" });
  const isTheSame = old?.content === data.content; // only a zoom or a place is new, so the tables keep their order
  const deck = isTheSame ? old.deck : { cards: new Map(), asked: data.locate ?? [] };
  deck.locate = (id) => setStateValue("locate", (deck.asked = [...deck.asked, id].slice(-MOST_LOCATED)));
  wireFigures(sheet, deck);
  if (isTheSame) {
    old.html = data.html;
    deck.refresh?.();
    return sheet.querySelectorAll("[data-chart]").forEach((chart) => redrawChart(old, chart));
  }
  const zoom = { ...data.zoom };
  for (const chart of sheet.querySelectorAll("[data-chart]")) {
    const index = chart.dataset.chart;
    wireChart(chart, zoom[index], (part) => setStateValue("zoom", { ...Object.assign(zoom, { [index]: part }) }));
  }
  sheet.querySelectorAll(".table").forEach(wireTable);
  sheet.querySelectorAll(".contents button").forEach((button, place) => {
    button.onclick = () => sheet.querySelectorAll("section > h2")[place].scrollIntoView({ behavior: "smooth" });
  });
  Object.assign(sheet, { html: data.html, content: data.content, deck });
  old ? old.replaceWith(sheet) : parentElement.append(sheet);
  if (data.reveal) setTimeout(() => sheet.scrollIntoView({ block: data.reveal }), 80); // a smooth scroll stops when the page shifts
}
