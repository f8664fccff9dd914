// A marked figure, and the card that it opens. A span is used since a button cannot wrap with its sentence.
function figure(piece, cards, signed = false) {
  const verdict = piece.verdict ?? "supported";
  const open = () => openCard(node, piece, cards);
  const node = el(
    `span.figure.${verdict}`,
    {
      role: "button",
      tabindex: 0,
      "aria-haspopup": "dialog",
      "aria-description": piece.verdict && VERDICTS[verdict].name,
      onclick: open,
      onkeydown: (event) => {
        if (event.key === "Enter" || event.key === " ") (event.preventDefault(), open());
      },
    },
    el("span.said", {}, piece.text),
    (signed || verdict !== "supported") && sign(verdict),
    piece.correction && el("ins", {}, piece.correction),
  );
  return node;
}

function openCard(anchor, piece, cards) {
  const facts = piece.facts ?? [];
  const trail = facts.length === 1 ? [facts[0]] : [null];
  const card = el("div.tie-card", { popover: "auto", role: "dialog", "aria-label": "Where this figure comes from", tabindex: -1 });

  const row = (id) => {
    const each = cards[id];
    return el("li", {}, el("button", { onclick: () => (trail.push(id), show()) },
      el("span", {}, each.label, el("small", {}, [each.subject, each.period].filter(Boolean).join(" · "))),
      el("b", {}, each.value),
    ));
  };
  const list = (title, ids) => (ids.length ? [el("h5", {}, title), el("ul", {}, ids.map(row))] : []);
  const fact = (each) => [
    el("p.subject", {}, each.subject, each.kind && el(`span.kind.${each.invented ? "invented" : ""}`, {}, each.kind)),
    el("h4", {}, each.label),
    each.value && el("p.value", {}, each.value),
    el("dl", {}, [["Period", each.period], ...each.details, ["Source", each.source && linked(each.source, each.link)]]
      .filter(([, text]) => text)
      .flatMap(([name, text]) => [el("dt", {}, name), el("dd", {}, text)])),
    ...list("Computed from", each.inputs),
  ];

  function show() {
    const id = trail.at(-1);
    const top = trail.length === 1;
    const verdict = VERDICTS[piece.verdict];
    card.replaceChildren(el("div", {},
      el("header", {},
        top
          ? el("span.stated", {}, verdict && sign(piece.verdict), verdict ? `${verdict.name}: ` : "", el("q", {}, piece.text))
          : el("button.back", { onclick: () => (trail.pop(), show()) }, "← Back"),
        el("button.close", { "aria-label": "Close", onclick: () => card.hidePopover() }, "×"),
      ),
      top && piece.reason && el("p.reason", {}, piece.reason),
      id ? fact(cards[id]) : list("Held against", facts),
    ));
    if (card.matches(":popover-open")) (place(card, anchor), card.focus({ preventScroll: true }));
  }

  const follow = (event) => card.contains(event.target) || place(card, anchor);
  card.addEventListener("beforetoggle", (event) => {
    if (event.newState !== "closed") return;
    if (card.contains(document.activeElement)) anchor.focus({ preventScroll: true });
    anchor.removeAttribute("aria-expanded");
    document.removeEventListener("scroll", follow, true);
    setTimeout(() => card.remove());
  });
  card.addEventListener("focusout", (event) => {
    if (event.relatedTarget && !card.contains(event.relatedTarget)) setTimeout(() => card.isConnected && card.togglePopover(false));
  });
  document.addEventListener("scroll", follow, true);
  anchor.setAttribute("aria-expanded", true);
  anchor.closest(".tie").append(card);
  card.showPopover();
  show();
}

// Under the figure, or above it, or failing both beside it. On a phone the stylesheet docks it at the bottom.
function place(card, anchor) {
  const gap = 8, at = anchor.getBoundingClientRect(), { offsetWidth: width, offsetHeight: height } = card;
  const within = (wanted, size, room) => Math.max(gap, Math.min(wanted, room - size - gap));
  let left = at.left - 24, top = at.bottom + gap;
  if (top + height > innerHeight - gap) {
    top = at.top - gap - height;
    if (top < gap) [left, top] = [at.right + width + 2 * gap < innerWidth ? at.right + gap : at.left - width - gap, at.top - 60];
  }
  card.style.setProperty("--left", `${within(left, width, innerWidth)}px`);
  card.style.setProperty("--top", `${within(top, height, innerHeight)}px`);
}
