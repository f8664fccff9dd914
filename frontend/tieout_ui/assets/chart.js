// A chart shows its values under the pointer. Its slider has the API draw a part of it, with axes to suit.
function wireChart(chart, [from, to] = [0, 100], onZoom) {
  const tip = el("div.tip"), rule = el("div.rule");
  chart.readings = JSON.parse(chart.dataset.readings);

  const hide = () => (tip.remove(), rule.remove());
  chart.onpointerleave = (event) => event.pointerType === "touch" || hide(); // a lifted finger leaves too
  chart.onpointermove = chart.onpointerdown = (event) => {
    if (!event.target.closest(".panel")) return hide();
    const frame = chart.getBoundingClientRect();
    const panels = [...chart.querySelectorAll(".panel > svg")].map((panel) => panel.getBoundingClientRect());
    const wanted = (100 * (event.clientX - panels[0].left)) / panels[0].width;
    const [x, name, values] = chart.readings.reduce((a, b) => (Math.abs(b[0] - wanted) < Math.abs(a[0] - wanted) ? b : a));
    const left = panels[0].left - frame.left + (panels[0].width * x) / 100, top = panels[0].top - frame.top;
    tip.replaceChildren(el("b", {}, name), ...values.map(([label, value]) => el("div", {}, label, el("b", {}, value))));
    chart.append(rule, tip);
    const beside = x < 50 ? Math.min(left + 12, frame.width - tip.offsetWidth) : Math.max(left - 12 - tip.offsetWidth, 0);
    rule.style.cssText = `left: ${left}px; top: ${top}px; height: ${panels.at(-1).bottom - panels[0].top}px`;
    tip.style.cssText = `left: ${beside}px; top: ${top}px`;
  };

  if (chart.readings.length <= 8 && to - from === 100) return;
  const part = () => ends.map((end) => end.valueAsNumber).sort((a, b) => a - b);
  const shade = () => (slider.style.cssText = `--from: ${part()[0]}%; --to: ${part()[1]}%`);
  const ends = Object.entries({ "Zoom from": from, "Zoom to": to }).map(([label, value]) =>
    el("input", { type: "range", step: 0.5, value, "aria-label": label, oninput: shade, onchange: () => onZoom(part()) }));
  const slider = el("div.zoom", {}, ends);
  shade();
  chart.lastElementChild.before(slider);
}

// The slider stays, since the visitor may still have hold of it.
function redrawChart(sheet, drawn) {
  const chart = sheet.querySelector(`[data-chart="${drawn.dataset.chart}"]`);
  chart.querySelectorAll(".legend, .panel").forEach((part) => part.remove());
  chart.firstElementChild.after(...drawn.querySelectorAll(".legend, .panel"));
  chart.readings = JSON.parse(drawn.dataset.readings);
}
