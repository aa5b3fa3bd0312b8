// The page's data, and how its text is worded and searched.

const { lines, bands, topics, moments, heightLabel, utterances, period } = JSON.parse(
  document.getElementById("data").textContent,
);
const LAST = utterances.length - 1;

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);
const counted = (count) => `${count.toLocaleString("ja")}件`;
const bandAt = (at) => bands.find(({ start, end }) => start <= at && at < end);
const partsAt = (at) => moments.flatMap((one) => (one.at === at ? [one.label] : [])).join("・");

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function clip(text, most) {
  const characters = [...text.replace(/\s+/g, " ")];
  return characters.slice(0, most).join("") + (characters.length > most ? "…" : "");
}

function moment(at) {
  const { day, clock } = utterances[at];
  return `${day} ${clock}`.trim() || `${counted(at + 1)}目`;
}

// Case, width and the kind of kana make no difference to a match.
const fold = (text) =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60));
const foldedTexts = [];
const foldedText = (at) => (foldedTexts[at] ??= fold(utterances[at].text));

// Matches any of the words in folded text. With `whole`, AI is not found in "mail".
function patternOf(words, whole) {
  const choices = words
    .map(fold)
    .sort((a, b) => b.length - a.length)
    .map((word) => {
      const [before, after] = [/^[a-z]/, /[a-z]$/].map((edge) => whole && edge.test(word));
      return (before ? "(?<![a-z])" : "") + word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + (after ? "(?![a-z])" : "");
    });
  return new RegExp(choices.join("|") || "(?!)", "g");
}

// Where a pattern matches, as [start, end] in the text as written.
function matchesIn(text, pattern) {
  let folded = "";
  const sources = [];
  for (const { 0: character, index } of text.matchAll(/.[\p{M}ﾞﾟ]*/gsu)) {
    folded += fold(character);
    while (sources.length < folded.length) sources.push([index, index + character.length]);
  }
  return [...folded.matchAll(pattern)].map(({ 0: match, index }) => [
    sources[index][0],
    sources[index + match.length - 1][1],
  ]);
}
