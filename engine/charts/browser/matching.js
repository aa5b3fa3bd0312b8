// Finding words in the messages, for the search and for a line's highlights.

// Width and the kind of kana make no difference to a match. Case is kept, since it shows where a word begins.
const fold = (text) =>
  text.normalize("NFKC").replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60));
const foldedTexts = [];
const foldedText = (at) => (foldedTexts[at] ??= fold(utterances[at].text));

// The edge of a word in Latin letters. ChatGPT and APIKey each have one inside.
const EDGE = "(?:(?<![A-Za-z])|(?![A-Za-z])|(?<=[a-z])(?=[A-Z])|(?=[A-Z][a-z]{2}))";

function inAnyCase(character) {
  const [lower, upper] = [character.toLowerCase(), character.toUpperCase()];
  if (lower === upper) return character.replace(/[\\^$.*+?()[\]{}|]/, "\\$&");
  return `(?:${[...new Set([character, lower, upper])].join("|")})`;
}

// A match begins where a word does, so "deploy" finds "deployment". Up to three letters must be the whole word or its
// plural, and outside an address: PR is not in "prompt" or in "example.com/pr/". With `isWhole`, any word must be whole.
function matcherOf(word, isWhole) {
  word = fold(word);
  const endsWord = isWhole ? /[a-z]$/i.test(word) : /(?<![a-z])[a-z]{1,3}$/i.test(word);
  const source = EDGE + [...word].map(inAnyCase).join("") + (endsWord ? `(?=s?${EDGE})` : "");
  return { pattern: new RegExp(source, "g"), skipsAddresses: /^(?=.*[a-z])\w{1,3}$/i.test(word) };
}

// Slack shortens a long address to a label such as "example.com/a/…".
function addressesIn(at) {
  const { text, links } = utterances[at];
  const written = [...text.matchAll(/https?:\/\/[!-~]+/g)];
  return [
    ...written.map(({ 0: address, index }) => ({ start: index, end: index + address.length })),
    ...links.filter(({ start, end }) => /^[\w.-]+\.\w+\/\S*$/.test(text.slice(start, end))),
  ];
}

const mayHold = (at, { pattern }) => foldedText(at).search(pattern) >= 0;
const holds = (at, matcher) =>
  mayHold(at, matcher) && (!matcher.skipsAddresses || !addressesIn(at).length || matchesIn(at, matcher).length > 0);

// Where an utterance matches, in its text as written.
function matchesIn(at, matcher) {
  if (!mayHold(at, matcher)) return [];
  let folded = "";
  const sources = [];
  for (const { 0: character, index } of utterances[at].text.matchAll(/.[\p{M}ﾞﾟ]*/gsu)) {
    folded += fold(character);
    while (sources.length < folded.length) sources.push([index, index + character.length]);
  }
  const skipped = matcher.skipsAddresses ? addressesIn(at) : [];
  return [...folded.matchAll(matcher.pattern)]
    .map(({ 0: match, index }) => ({ start: sources[index][0], end: sources[index + match.length - 1][1] }))
    .filter(({ start }) => !skipped.some((address) => address.start <= start && start < address.end));
}
