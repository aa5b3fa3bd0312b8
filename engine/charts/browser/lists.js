// The lists beside the chart: the topics, a thread's moments, and the switches of the lines.

let stepping = null; // the topic whose stretches the reader is stepping through, and which of them
let selected = null; // that topic, while the reader is inside it

function switchOf(line, name) {
  const box = element("input", { type: "checkbox", checked: line.isOn, ariaLabel: `${line.label}の線` });
  box.onchange = () => {
    line.isOn = box.checked;
    redraw();
  };
  const label = element("label", { className: "switch", title: "線の表示を切り替える" }, box, element("i"), name);
  label.style.setProperty("--colour", line.colour);
  label.style.setProperty("--stroke", { solid: "solid", dot: "dotted", dash: "dashed" }[line.dash]);
  return label;
}

function quoteButton({ speaker, text }, onclick) {
  const words = element("span", {}, element("cite", {}, speaker), `「${text}」`);
  return element("button", { className: "quote", title: text, onclick }, words);
}

function stepText(topic) {
  const order = selected === topic ? `${stepping.order + 1}/` : "";
  return topic.spans.length > 1 ? `${order}${topic.spans.length}区間` : "";
}

function cardOf(topic) {
  const { label, colour, spans, quote } = topic;
  const size = spans.reduce((sum, [start, end]) => sum + end - start, 0);
  const facts = [`${moment(Math.min(...spans.map(([start]) => start)))}から`, counted(size)];
  const line = lineOf(topic);
  const card = element(
    "li",
    {},
    element("button", { className: "title", onclick: () => step(topic) }, label),
    line && switchOf(line),
    element("small", { className: "facts" }, facts.join(" · ")),
    element("small", { className: "step" }, stepText(topic)),
    quoteButton(quote, () => goToQuote(topic)),
  );
  card.style.setProperty("--colour", colour);
  return card;
}

function frameStretch(topic, order) {
  stepping = { topic, order };
  const [start, end] = topic.spans[order];
  setView((start + end - 1) / 2, 1.2 * (end - start) + 2);
}

// Goes to a topic's strongest stretch, or on to its next.
function step(topic) {
  const order = stepping?.topic === topic ? (stepping.order + 1) % topic.spans.length : 0;
  frameStretch(topic, order);
  goTo(topic.spans[order][0], lineOf(topic), null);
}

function goToQuote(topic) {
  const { label, spans, quote } = topic;
  const order = spans.findIndex((span) => isInside([span], quote.at));
  frameStretch(topic, order);
  goTo(quote.at, { label, words: [quote.text] });
}

// A topic is selected only while it is being read, so the line at the reader's place is never faded.
const topicRead = (at) => (stepping && isInside(stepping.topic.spans, at) ? stepping.topic : null);

function showSelection(at) {
  selected = topicRead(at);
  [...byId("topics").children].forEach((card, order) => {
    card.classList.toggle("active", topics[order] === selected);
    card.querySelector(".step").textContent = stepText(topics[order]);
  });
}

// One kind of moment, such as the proposals. Its title steps through them, and each quote leads to its own.
function partOf(label) {
  const own = moments.filter((one) => one.label === label);
  const visit = ({ at, text }) => goTo(at, { label, words: [text] });
  const next = () => visit(own[(own.findLastIndex(({ at }) => at === current) + 1) % own.length]);
  const count = own.length > 1 && element("small", {}, ` ${counted(own.length)}`);
  const title = element("button", { className: "title", onclick: next }, label, count);
  return element("li", {}, title, ...own.map((one) => quoteButton(one, () => visit(one))));
}

// On a phone, folding the lists away leaves more room to read.
function foldLists() {
  const isFolded = document.querySelector("aside").classList.toggle("folded");
  Object.assign(byId("fold"), { ariaExpanded: !isFolded, textContent: isFolded ? "一覧を開く ▾" : "たたむ ▴" });
}

function showLists() {
  byId("topics").append(...topics.map(cardOf));
  byId("moments").append(...[...new Set(moments.map(({ label }) => label))].map(partOf));
  byId("moments").hidden = !moments.length;
  const terms = lines.filter((line) => !topics.some((topic) => lineOf(topic) === line));
  byId("terms").append(...terms.map((line) => switchOf(line, line.label)));
  byId("terms").hidden = !terms.length;
  byId("fold").onclick = foldLists;
}
