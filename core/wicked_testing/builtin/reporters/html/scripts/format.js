// Numbers, times and sizes as words. Times are in the reader's zone.

const NUMBER = new Intl.NumberFormat("en");
const DAY = { month: "short", day: "numeric" };
const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
const TIMES = {
  day: new Intl.DateTimeFormat("en", { ...DAY, year: "numeric" }),
  minute: new Intl.DateTimeFormat("en", { ...DAY, ...CLOCK }),
  second: new Intl.DateTimeFormat("en", { ...DAY, ...CLOCK, second: "2-digit" }),
  full: new Intl.DateTimeFormat("en", { ...DAY, ...CLOCK, year: "numeric", timeZoneName: "short" }),
};

const number = (value) => NUMBER.format(value);
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}.`;
const sum = (values) => values.reduce((total, value) => total + value, 0);

// Rounded down, so that only a clean record reads as 100%.
const percent = (part, whole) => `${Math.floor((100 * part) / whole)}%`;

function when(time, form = "minute") {
  const date = new Date(time);
  if (Number.isNaN(date.getTime())) return "an unknown time";
  const otherYear = date.getFullYear() !== new Date().getFullYear();
  return TIMES[form === "minute" && otherYear ? "day" : form].format(date);
}

function duration(ms) {
  if (ms < 1000) return `${ms} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 60) return `${minutes} min ${Math.floor(ms / 1000) % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function size(bytes) {
  if (bytes < 1000) return plural(bytes, "byte");
  return bytes < 1e6 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
