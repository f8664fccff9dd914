// In an export a figure is a link to its card. Here the card opens beside the figure, and the address stays.
// The deck outlives a sheet that is rendered again: it holds the cards, and `locate` asks for a figure's place.
function wireFigures(sheet, deck) {
  for (const card of sheet.querySelectorAll("aside")) {
    deck.cards.set(`#${card.id}`, card);
    card.querySelector(".close").remove();
    card.remove();
  }
  for (const figure of sheet.querySelectorAll("a.figure")) {
    Object.assign(figure, { role: "button", ariaHasPopup: "dialog" });
    figure.onclick = (event) => (event.preventDefault(), openCard(figure, deck));
    figure.addEventListener("keydown", (event) => event.key === " " && figure.onclick(event));
  }
}

function openCard(anchor, deck) {
  const trail = [anchor.getAttribute("href")];
  const verdict = anchor.closest("mark")?.className ?? (anchor.closest("p") && "supported"); // a bare cell has none
  const stated = el("span", {}, verdict && el(`span.sign.${verdict}`), el("q", {}, anchor.textContent));
  const card = el("aside", { popover: "auto", role: "dialog", "aria-label": "Where this figure comes from", tabindex: -1 });

  function show() {
    const isFirst = trail.length === 1;
    card.replaceChildren(
      el("header", {},
        isFirst ? stated : el("button.back", { onclick: () => (trail.pop(), show()) }, "← Back"),
        el("button.close", { "aria-label": "Close", onclick: () => card.hidePopover() }, "×"),
      ),
      isFirst && anchor.dataset.reason ? el("p.reason", {}, anchor.dataset.reason) : "",
      ...(deck.cards.get(trail.at(-1))?.cloneNode(true).children ?? []),
    );
    for (const input of card.querySelectorAll("li a")) {
      input.onclick = (event) => (event.preventDefault(), trail.push(input.getAttribute("href")), show());
    }
    for (const button of card.querySelectorAll("[data-locate]")) {
      button.onclick = () => (card.focus(), deck.locate(button.dataset.locate), button.replaceWith("Reading the filing…"));
    }
    place(card, anchor);
    card.focus({ preventScroll: true });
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
  deck.refresh = () => card.matches(":popover-open") && show();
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
