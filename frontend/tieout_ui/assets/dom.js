// Every string becomes a text node here. Nothing in this component parses markup.
function el(name, attributes = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node.addEventListener(key.slice(2), value);
    else if (value != null) node.setAttribute(key, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

function linked(text, url) {
  return /^https?:\/\//.test(url ?? "") ? el("a", { href: url, target: "_blank", rel: "noopener noreferrer" }, text) : text;
}

const VERDICTS = {
  supported: { sign: "✓", name: "Ties out" },
  contradicted: { sign: "✕", name: "Wrong" },
  unchecked: { sign: "?", name: "Not checked" },
  flagged: { sign: "!", name: "Advice or a forecast" },
};

function sign(verdict) {
  return el(`span.sign.${verdict}`, { "data-sign": VERDICTS[verdict].sign, "aria-hidden": true });
}
