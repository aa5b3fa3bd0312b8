// What each button, key and click does.

let hits = []; // the utterances that the search found
let stepping = null; // the topic whose stretches the reader is stepping through

function redraw() {
  drawChart(hits, stepping && lineOf(stepping.topic));
  drawCursor(place());
  const isWhole = viewSize() === utterances.length;
  const spent = {
    earlier: view.first === 0,
    later: view.last === LAST,
    "zoom-in": viewSize() <= NARROWEST,
    "zoom-out": isWhole,
    reset: isWhole,
  };
  // Not `disabled`, which would drop the keyboard's focus.
  for (const [id, isSpent] of Object.entries(spent)) byId(id).ariaDisabled = isSpent;
}

function setView(centre, size) {
  size = clamp(Math.round(size), NARROWEST, utterances.length);
  view.first = clamp(Math.round(centre - (size - 1) / 2), 0, utterances.length - size);
  view.last = view.first + size - 1;
  redraw();
}

// Zooming never moves the transcript. Choosing another range does, to keep the two together.
const zoom = (factor) => setView(place(), viewSize() * factor);

function showRange(centre, size) {
  setView(centre, size);
  if (!isInView(place())) goTo(view.first);
}

function reset() {
  step(null);
  zoom(Infinity);
}

function followReader() {
  const at = place();
  offerLinks(at);
  if (!isInView(at)) setView(at, viewSize());
  drawCursor(at);
}

// Makes an utterance current. A line's words are highlighted, if one led there.
function goTo(at, line, kind = line && "word") {
  highlight({ word: patternOf(line?.words ?? [], true) });
  setCurrent(at);
  scrollToRow(at, kind);
  followReader();
  showFound();
  byId("status").textContent = describe(at, line);
}

function describe(at, line) {
  const { speaker, text } = utterances[at];
  return [(line ?? bandAt(at))?.label, moment(at), speaker, clip(text, 60)].filter(Boolean).join("　");
}

// Topics and lines

const lineOf = (topic) => lines.find((line) => line.numeral && line.numeral === topic.numeral);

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

function stepText(topic) {
  const order = stepping?.topic === topic ? `${stepping.order + 1}/` : "";
  return topic.spans.length > 1 ? ` · ${order}${topic.spans.length}区間` : "";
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
    element("small", {}, facts.join(" · "), element("span", { className: "step" }, stepText(topic))),
    element(
      "button",
      { className: "quote", title: quote.text, onclick: () => goTo(quote.at, { label, words: [quote.text] }) },
      element("span", {}, `${quote.speaker}「${quote.text}」`),
    ),
  );
  card.style.setProperty("--colour", colour);
  return card;
}

// Goes to a topic's strongest stretch, or on to its next. With no topic, the stepping ends.
function step(topic) {
  stepping = topic && { topic, order: stepping?.topic === topic ? (stepping.order + 1) % topic.spans.length : 0 };
  [...byId("topics").children].forEach((card, at) => {
    card.classList.toggle("active", topics[at] === topic);
    card.querySelector(".step").textContent = stepText(topics[at]);
  });
  if (!topic) return;
  const [start, end] = topic.spans[stepping.order];
  setView((start + end - 1) / 2, 1.2 * (end - start) + 2);
  goTo(start, lineOf(topic), null);
}

// Search

let query = "";

function search() {
  const words = fold(byId("search").value).split(/\s+/).filter(Boolean);
  if (words.join(" ") === query) return false;
  query = words.join(" ");
  hits = query ? [...utterances.keys()].filter((at) => words.every((word) => foldedText(at).includes(word))) : [];
  highlight({ found: patternOf(words) });
  if (query)
    reset(); // so that every hit is on the chart
  else redraw();
  const from = place();
  if (hits.length) goTo(hits.find((at) => at >= from) ?? hits[0], null, "found");
  showFound();
  return true;
}

function nextHit(direction) {
  if (search() || !hits.length) return;
  const from = place();
  const at =
    direction > 0 ? (hits.find((at) => at > from) ?? hits[0]) : (hits.findLast((at) => at < from) ?? hits.at(-1));
  goTo(at, null, "found");
}

function showFound() {
  const order = hits.indexOf(current) + 1;
  byId("found").value = !query ? "" : hits.length ? `${order ? `${order}/` : ""}${counted(hits.length)}` : "該当なし";
  byId("previous").hidden = byId("next").hidden = !hits.length;
}

function listenToSearch() {
  let timer;
  const soon = ({ isComposing }) => {
    clearTimeout(timer);
    if (!isComposing) timer = setTimeout(search, 200);
  };
  byId("search").addEventListener("input", soon);
  byId("search").addEventListener("compositionend", soon);
  byId("search").onkeydown = ({ key, shiftKey, isComposing, keyCode }) => {
    // The Enter that settles a conversion is the input method's. Safari tells that only by the code.
    if (key === "Enter" && !isComposing && keyCode !== 229) nextHit(shiftKey ? -1 : 1);
  };
  byId("previous").onclick = () => nextHit(-1);
  byId("next").onclick = () => nextHit(1);
}

// The pointer. Plotly reports clicks only on points, and takes each half of a double click for one.

function listenToPointer() {
  const SLIP = 8; // pixels; Plotly takes a longer move for a drag
  const DOUBLE_CLICK = 400; // milliseconds
  let pressed, clicked;
  const isNear = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) < SLIP;
  const targetOf = ({ clientX, clientY, pointerType }) => {
    const { left, top } = figure.getBoundingClientRect();
    return targetAt(clientX - left, clientY - top, pointerType === "touch" ? 18 : 10);
  };
  figure.addEventListener("pointerdown", (event) => (pressed = event.button === 0 && event), true);
  addEventListener("pointerup", (event) => {
    const isClick = pressed && isNear(pressed, event);
    pressed = null;
    if (!isClick) return;
    figure.focus({ preventScroll: true, focusVisible: false });
    if (clicked && event.timeStamp - clicked.event.timeStamp < DOUBLE_CLICK && isNear(clicked.event, event)) {
      clicked.undo();
      return reset();
    }
    clicked = { event, undo: bookmark() };
    const { at, line } = targetOf(event);
    goTo(at, line);
  });
  const tip = byId("tip");
  figure.onpointerleave = () => (tip.hidden = true);
  figure.onpointermove = (event) => {
    tip.hidden = event.pointerType === "touch" || event.buttons > 0;
    if (tip.hidden) return;
    const { at, line } = targetOf(event);
    tip.textContent = describe(at, line);
    tip.style.left = `${clamp(xOf(at) - tip.offsetWidth / 2, 0, figure.clientWidth - tip.offsetWidth)}px`;
  };
  chart.on("plotly_relayout", ({ "xaxis.range[0]": from, "xaxis.range[1]": to }) => {
    if (from !== undefined) showRange((from + to) / 2, to - from);
  });
}

// A function that puts the transcript back as it is now.
function bookmark() {
  const [wasCurrent, { word }, row] = [current, highlights, rows[place()]];
  const { top } = row.getBoundingClientRect();
  return () => {
    highlight({ word });
    setCurrent(wasCurrent);
    transcript.scrollTop += row.getBoundingClientRect().top - top;
    showFound();
  };
}

// The keyboard

function toPeak(direction) {
  const [targets, from] = [peakTargets(), place()];
  const target =
    direction > 0 ? targets.find(({ at }) => at > from || current === null) : targets.findLast(({ at }) => at < from);
  if (target) goTo(target.at, target.line);
}

const move = (by) => goTo(clamp(place() + by, 0, LAST));
const TRANSCRIPT_KEYS = { ArrowLeft: () => move(-1), ArrowRight: () => move(1) };
const CHART_KEYS = {
  ...TRANSCRIPT_KEYS,
  ArrowUp: () => toPeak(-1),
  ArrowDown: () => toPeak(1),
  Home: () => goTo(0),
  End: () => goTo(LAST),
  "+": () => zoom(1 / 2),
  "=": () => zoom(1 / 2),
  "-": () => zoom(2),
  0: reset,
  Escape: reset,
  Enter: () => rows[place()].focus({ preventScroll: true }),
};

function listenToKeys(node, actions) {
  node.addEventListener("keydown", (event) => {
    const isTyping = event.target === byId("search");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    event.preventDefault();
    actions[event.key]();
  });
}

function start() {
  const people = new Set(utterances.map(({ speaker }) => speaker).filter(Boolean)).size;
  byId("summary").textContent = [period, `発言${counted(utterances.length)}`, people && `${people}人`]
    .filter(Boolean)
    .join(" · ");
  byId("topics").append(...topics.map(cardOf));
  const terms = lines.filter((line) => !topics.some((topic) => lineOf(topic) === line));
  byId("terms").append(...terms.map((line) => switchOf(line, line.label)));
  byId("terms").hidden = !terms.length;
  showTranscript();
  redraw();
  offerLinks(0);

  const shift = (direction) => showRange((view.first + view.last) / 2 + direction * viewSize(), viewSize());
  byId("earlier").onclick = () => shift(-1);
  byId("later").onclick = () => shift(1);
  byId("zoom-in").onclick = () => zoom(1 / 2);
  byId("zoom-out").onclick = () => zoom(2);
  byId("reset").onclick = reset;
  transcript.onscroll = followReader;
  listenToSearch();
  listenToPointer();
  listenToKeys(figure, CHART_KEYS);
  listenToKeys(transcript, TRANSCRIPT_KEYS);
  listenToKeys(document, { "/": () => byId("search").select(), Escape: () => (byId("help").open = false) });
  addEventListener("pointerdown", ({ target }) => (byId("help").open &&= byId("help").contains(target)));
  addEventListener("resize", redraw);
}

start();
