// The transcript: its rows, their highlights, and the reader's place.

const BATCH = 100;
const transcript = byId("transcript");
const rows = utterances.map(rowOf);
const batches = Array.from({ length: Math.ceil(rows.length / BATCH) }, (_, at) =>
  element("ol", {}, ...rows.slice(at * BATCH, (at + 1) * BATCH)),
);
let current = null; // the utterance that the reader last went to
let highlights = { word: patternOf([]), found: patternOf([]) }; // a line's words, and the search's
const painted = new Map(); // by batch, the highlights that it shows
const batchesInSight = new Set();

function rowOf({ speaker, text, url, isReply }, at) {
  const link =
    url && element("a", { href: url, target: "_blank", rel: "noopener noreferrer", tabIndex: -1 }, "Slackで開く ↗");
  if (link) link.ariaLabel = `${moment(at)}の発言をSlackで開く（新しいタブ）`;
  const about = element(
    "div",
    {},
    speaker && element("b", {}, speaker),
    element("small", {}, moment(at)),
    partsAt(at) && element("strong", {}, `【${partsAt(at)}】`),
    isReply && replyMark(at),
    link,
  );
  const row = element("li", { tabIndex: -1 }, about, element("p", {}, text));
  row.classList.toggle("reply", isReply);
  row.classList.toggle("linked", Boolean(link));
  row.dataset.at = at;
  return row;
}

// Says what a reply answers, unless the row above shows that.
function replyMark(at) {
  const { parent } = utterances[at];
  if (parent === null) return element("small", {}, "↳ スレッドの返信");
  if (parent === at - 1 || parent === utterances[at - 1]?.parent) return element("small", {}, "↳ 返信");
  return element(
    "button",
    { tabIndex: -1, onclick: () => goTo(parent) },
    `↳ 「${clip(utterances[parent].text, 16)}」への返信`,
  );
}

function showTranscript() {
  for (const { start, end, label, colour } of bands) {
    rows[start].prepend(element("h2", {}, label));
    rows.slice(start, end).forEach((row) => row.style.setProperty("--colour", colour));
  }
  transcript.append(...batches);
  const watcher = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes) batchesInSight[isIntersecting ? "add" : "delete"](target);
      batchesInSight.forEach(paint);
    },
    { root: transcript, rootMargin: "100%" },
  );
  batches.forEach((batch) => watcher.observe(batch));
}

function highlight(change) {
  highlights = { ...highlights, ...change };
  batchesInSight.forEach(paint);
}

function paint(batch) {
  if (painted.get(batch) === highlights) return;
  painted.set(batch, highlights);
  for (const row of batch.children) {
    const { text } = utterances[row.dataset.at];
    const marks = ["found", "word"]
      .filter((kind) => foldedText(row.dataset.at).search(highlights[kind]) >= 0)
      .flatMap((kind) => matchesIn(text, highlights[kind]).map(([start, end]) => ({ start, end, kind })))
      .sort((a, b) => a.start - b.start);
    const parts = [];
    let done = 0;
    for (const { start, end, kind } of marks) {
      if (end <= done) continue;
      parts.push(text.slice(done, start), element("mark", { className: kind }, text.slice(Math.max(start, done), end)));
      done = end;
    }
    if (parts.length || row.lastChild.childElementCount) row.lastChild.replaceChildren(...parts, text.slice(done));
  }
}

function setCurrent(at) {
  rows[current]?.classList.remove("current");
  rows[current]?.removeAttribute("aria-current");
  current = at;
  rows[at]?.classList.add("current");
  rows[at]?.setAttribute("aria-current", "true");
}

// Brings an utterance to the top, or as far as it takes to show the first highlight of that kind in a long one.
function scrollToRow(at, kind) {
  // Until a batch is laid out, its height is a guess, and the scroll would miss.
  for (const near of [at - BATCH / 2, at + BATCH / 2])
    rows[clamp(near, 0, LAST)].parentNode.style.contentVisibility = "visible";
  paint(rows[at].parentNode);
  const below = (node) => node.getBoundingClientRect().top - transcript.getBoundingClientRect().top;
  const mark = kind && rows[at].querySelector(`mark.${kind}`);
  const isDeep = mark && below(mark) - below(rows[at]) > transcript.clientHeight - 70;
  transcript.scrollTop += isDeep ? below(mark) - transcript.clientHeight / 2 : below(rows[at]) - 24;
}

// The reader's place: the current utterance while it is in sight, and otherwise the top one.
function place() {
  const { top, bottom } = transcript.getBoundingClientRect();
  const reaches = (node) => node.getBoundingClientRect().bottom > top + 1;
  if (current !== null && reaches(rows[current]) && rows[current].getBoundingClientRect().top < bottom) return current;
  return Number([...(batches.find(reaches)?.children ?? [])].find(reaches)?.dataset.at ?? LAST);
}

// Tab reaches only the links at the reader's place, and not thousands of others first.
let tabbable = [];
function offerLinks(at) {
  tabbable.forEach((link) => (link.tabIndex = -1));
  tabbable = rows[at].querySelectorAll("a, button");
  tabbable.forEach((link) => (link.tabIndex = 0));
}
