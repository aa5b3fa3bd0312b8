// The page's data, and how it is worded.

const { lines, bands, topics, moments, heightLabel, utterances, period } = JSON.parse(
  document.getElementById("data").textContent,
);
const LAST = utterances.length - 1;

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best), items[0]);
const counted = (count) => `${count.toLocaleString("ja")}件`;
const bandAt = (at) => bands.find(({ start, end }) => start <= at && at < end);
const isInside = (spans, at) => spans.some(([start, end]) => start <= at && at < end);
const lineOf = (topic) => lines.find((line) => line.numeral && line.numeral === topic.numeral);
const momentsAt = (at) => moments.filter((one) => one.at === at);
const partsAt = (at) => [...new Set(momentsAt(at).map(({ label }) => label))].join("・");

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
