// The transcript: its rows, their highlights, and the reader's place.

const BATCH = 100;
const LEAD = 24; // pixels of the row before, which show above the one that the reader goes to
const transcript = byId("transcript");
const rows = utterances.map(rowOf);
const batches = Array.from({ length: Math.ceil(rows.length / BATCH) }, (_, at) =>
  element("ol", {}, ...rows.slice(at * BATCH, (at + 1) * BATCH)),
);
let current = null; // the utterance that the reader last went to
let highlights = { word: [], found: [] }; // the matchers of a line's words, and of the search's
const painted = new Map(); // by batch, the highlights that it shows
const batchesInSight = new Set();

function linkTo(href, label) {
  return element("a", { href, target: "_blank", rel: "noopener noreferrer", tabIndex: -1 }, label);
}

// A message with links is cut into pieces, each highlighted on its own, so that a link keeps its focus.
function piecesOf(text, links) {
  if (!links.length) return [text];
  const pieces = links.flatMap(({ start, end, url }, order) => [
    element("span", {}, text.slice(links[order - 1]?.end ?? 0, start)),
    Object.assign(linkTo(url, text.slice(start, end)), { title: url }),
  ]);
  return [...pieces, element("span", {}, text.slice(links.at(-1).end))];
}

function rowOf({ speaker, text, links, url, isReply }, at) {
  const link = url && linkTo(url, "Slackで開く ↗");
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
  const row = element("li", { tabIndex: -1 }, about, element("p", {}, ...piecesOf(text, links)));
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
    const [at, body] = [Number(row.dataset.at), row.lastChild];
    const marks = ["found", "word"]
      .flatMap((kind) => highlights[kind].flatMap((one) => matchesIn(at, one)).map((match) => ({ ...match, kind })))
      .sort((a, b) => a.start - b.start || b.end - a.end);
    if (!marks.length && !body.querySelector("mark")) continue;
    let from = 0;
    for (const piece of utterances[at].links.length ? body.children : [body]) {
      const to = from + piece.textContent.length;
      piece.replaceChildren(...withMarks(utterances[at].text, from, to, marks));
      from = to;
    }
  }
}

function withMarks(text, from, to, marks) {
  const parts = [];
  let done = from;
  for (const mark of marks) {
    const [start, end] = [Math.max(mark.start, done), Math.min(mark.end, to)];
    if (start >= end) continue;
    parts.push(text.slice(done, start), element("mark", { className: mark.kind }, text.slice(start, end)));
    done = end;
  }
  return [...parts, text.slice(done, to)];
}

function setCurrent(at) {
  rows[current]?.classList.remove("current");
  rows[current]?.removeAttribute("aria-current");
  current = at;
  rows[at]?.classList.add("current");
  rows[at]?.setAttribute("aria-current", "true");
}

const below = (node) => node.getBoundingClientRect().top - transcript.getBoundingClientRect().top;

// Until a batch is laid out, its height is a guess, and a scroll would miss.
function layOutAround(at) {
  for (const near of [at - BATCH / 2, at + BATCH / 2])
    rows[clamp(near, 0, LAST)].parentNode.style.contentVisibility = "visible";
}

// Brings an utterance to the top, or as far as it takes to show the first highlight of that kind in a long one.
function scrollToRow(at, kind) {
  layOutAround(at);
  paint(rows[at].parentNode);
  const mark = kind && rows[at].querySelector(`mark.${kind}`);
  const isDeep = mark && below(mark) - below(rows[at]) > transcript.clientHeight - 70;
  transcript.scrollTop += isDeep ? below(mark) - transcript.clientHeight / 2 : below(rows[at]) - LEAD;
}

// The reader's place: the current utterance while it is in sight, and otherwise the top one.
function place() {
  const { top, bottom } = transcript.getBoundingClientRect();
  const reaches = (node) => node.getBoundingClientRect().bottom > top + 1;
  if (current !== null && reaches(rows[current]) && rows[current].getBoundingClientRect().top < bottom) return current;
  return Number([...(batches.find(reaches)?.children ?? [])].find(reaches)?.dataset.at ?? LAST);
}

// Turning a phone wraps every line anew. The place is noted as a row and a share of its height, and then put back.
let noted;
const frameSize = () => `${transcript.offsetWidth} ${transcript.offsetHeight}`;
const isResized = () => noted.size !== frameSize();

function notePlace(at) {
  const top = below(rows[at]);
  noted = { at, lead: Math.max(0, top), share: Math.max(0, -top) / rows[at].offsetHeight, size: frameSize() };
}

function restorePlace() {
  const { at, lead, share } = noted;
  layOutAround(at);
  const kept = Math.min(lead, transcript.clientHeight / 2);
  // A sliver of the row stays in sight, or the next one would become the place.
  const passed = Math.min(share * rows[at].offsetHeight, rows[at].offsetHeight - 3);
  transcript.scrollTop += below(rows[at]) - kept + passed;
  noted.size = frameSize();
}

// Tab reaches only the links at the reader's place, and not thousands of others first.
let tabbable = [];
function offerLinks(at) {
  tabbable.forEach((link) => (link.tabIndex = -1));
  tabbable = rows[at].querySelectorAll("a, button");
  tabbable.forEach((link) => (link.tabIndex = 0));
}
