const [SECOND, MINUTE, HOUR, DAY] = [1e3, 6e4, 36e5, 864e5];
const TIME_STEPS = [
  ...[1, 5, 10, 50, 100, 500],
  ...[1, 2, 5, 15, 30].map(n => n * SECOND), ...[1, 2, 5, 15, 30].map(n => n * MINUTE),
  ...[1, 2, 3, 6, 12].map(n => n * HOUR), ...[1, 2, 7, 14].map(n => n * DAY),
];

export function isTime(column) {
  return /^(DATE|TIME)/.test(column.type);
}

/** Reads a column's values as numbers, NaN where there is none. Times are milliseconds of their wall clock. */
export function reader(column) {
  if (!isTime(column)) return text => text === null ? NaN : Number(text);
  let firstOffset;
  return text => {
    const parts = text?.match(/^(\d{4}-\d\d-\d\d)?[ T]?(\d\d:\d\d:\d\d)?(\.\d+)?(?:([+-])(\d\d)(?::(\d\d))?.*|Z)?$/);
    if (!parts) return NaN;
    const [, date = '1970-01-01', time = '00:00:00', fraction = 0, sign, hours = 0, minutes = 0] = parts;
    // Instants keep the first one's offset, so that a line does not double back when the clocks change.
    const offset = (sign === '-' ? -1 : 1) * (hours * HOUR + minutes * MINUTE);
    firstOffset ??= offset;
    return Date.parse(`${date}T${time}Z`) + fraction * SECOND - offset + firstOffset;
  };
}

/** The least and greatest, with room around a lone value. */
export function extent(values) {
  const least = values.reduce((a, b) => Math.min(a, b));
  const most = values.reduce((a, b) => Math.max(a, b));
  const room = least === most ? Math.max(1, Math.abs(least) / 1e6) : 0;
  return [least - room, most + room];
}

function multiples(step, least, most) {
  const first = Math.ceil(least / step);
  return Array.from({length: Math.min(50, Math.floor(most / step) - first + 1)}, (_, index) => (first + index) * step);
}

/** About so many round numbers between two, each as [value, label]. */
export function numberTicks([least, most], wanted, whole = false) {
  const rough = (most - least) / wanted;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(whole ? 1 : 0, [1, 2, 5, 10].map(n => n * power).find(each => each >= rough) ?? rough);
  const plain = step >= 1e-6 && Math.max(-least, most) < 1e12;
  const digits = Math.max(0, -Math.floor(Math.log10(step)));
  return multiples(step, least, most).map(value => [value + 0, plain
    ? (value + 0).toLocaleString('en-US', {minimumFractionDigits: digits, maximumFractionDigits: digits})
    : Number(value.toPrecision(12)).toExponential()]);
}

export function timeTicks([least, most], wanted) {
  const rough = (most - least) / wanted;
  const step = TIME_STEPS.find(each => each >= rough);
  const label = (value, from, to) => [value, new Date(value).toISOString().slice(from, to).replace('T', ' ')];
  if (step) {
    const oneDay = Math.floor(least / DAY) === Math.floor(most / DAY);
    const [from, to] = step >= DAY ? [0, 10] : [oneDay ? 11 : 5, step >= MINUTE ? 16 : step >= SECOND ? 19 : 23];
    return multiples(step, least, most).map(value => label(value, from, to));
  }
  const months = [1, 2, 3, 6].find(each => each * 30 * DAY >= rough) ?? 12 * Math.ceil(rough / (365 * DAY));
  const monthOf = value => new Date(value).getUTCFullYear() * 12 + new Date(value).getUTCMonth();
  return multiples(months, monthOf(least), monthOf(most))
    .map(month => new Date(0).setUTCFullYear(0, month))
    .filter(value => value >= least)
    .map(value => label(value, 0, months >= 12 ? 4 : 7));
}
