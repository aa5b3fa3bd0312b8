// What each button, key and click does.

let hits = []; // the utterances that the search found

function redraw() {
  const [at, isWhole] = [place(), viewSize() === utterances.length];
  showSelection(at);
  drawChart(hits, !isWhole && selected ? lineOf(selected) : null);
  drawCursor(at);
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
function zoom(factor) {
  if (viewSize() * factor >= utterances.length) stepping = null;
  setView(place(), viewSize() * factor);
}

const reset = () => zoom(Infinity);

function showRange(centre, size) {
  setView(centre, size);
  if (!isInView(place())) goTo(view.first);
}

function followReader() {
  const at = place();
  notePlace(at);
  offerLinks(at);
  if (!isInView(at)) setView(at, viewSize());
  else if (topicRead(at) !== selected) redraw();
  drawCursor(at);
}

// Makes an utterance current. A line's words are highlighted, if one led there.
function goTo(at, line, kind = line && "word") {
  if (stepping && lines.includes(line) && line !== lineOf(stepping.topic)) stepping = null;
  highlight({ word: (line?.words ?? []).filter(Boolean).map((word) => matcherOf(word, true)) });
  setCurrent(at);
  scrollToRow(at, kind);
  if (transcript.contains(document.activeElement)) rows[at].focus({ preventScroll: true });
  followReader();
  showFound();
  byId("status").textContent = describe(at, line);
}

function describe(at, line) {
  const { speaker, text } = utterances[at];
  return [(line ?? bandAt(at))?.label, moment(at), speaker, clip(text, 60)].filter(Boolean).join("　");
}

// Search

let query = "";

function search() {
  const words = fold(byId("search").value).split(/\s+/).filter(Boolean);
  if (words.join(" ") === query) return false;
  query = words.join(" ");
  const found = words.map((word) => matcherOf(word, false));
  hits = query ? [...utterances.keys()].filter((at) => found.every((matcher) => holds(at, matcher))) : [];
  highlight({ found });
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
    const { at, line, kind } = targetOf(event);
    goTo(at, line, kind);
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
const MOVES = { ArrowLeft: () => move(-1), ArrowRight: () => move(1) };
const TRANSCRIPT_KEYS = { ...MOVES, Escape: () => figure.focus() };
const CHART_KEYS = {
  ...MOVES,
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
  showLists();
  showTranscript();
  redraw();
  followReader();

  const shift = (direction) => showRange((view.first + view.last) / 2 + direction * viewSize(), viewSize());
  byId("earlier").onclick = () => shift(-1);
  byId("later").onclick = () => shift(1);
  byId("zoom-in").onclick = () => zoom(1 / 2);
  byId("zoom-out").onclick = () => zoom(2);
  byId("reset").onclick = reset;
  transcript.onscroll = () => isResized() || followReader(); // a scroll that a resize causes is not the reader's
  listenToSearch();
  listenToPointer();
  listenToKeys(figure, CHART_KEYS);
  listenToKeys(transcript, TRANSCRIPT_KEYS);
  listenToKeys(document, { "/": () => byId("search").select(), Escape: () => (byId("help").open = false) });
  addEventListener("pointerdown", ({ target }) => (byId("help").open &&= byId("help").contains(target)));
  const watcher = new ResizeObserver(() => {
    if (isResized()) restorePlace();
    redraw();
  });
  [figure, transcript].forEach((node) => watcher.observe(node));
}

start();
