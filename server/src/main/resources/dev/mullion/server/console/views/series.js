import {COLOURS} from '../dom.js';

export const NONE = -1;
export const MOST_GROUPS = 16;
const [SECOND, MINUTE, HOUR] = [1e3, 6e4, 36e5];

export function isTime(column) {
  return /^(DATE|TIME)/.test(column.type);
}

/** Reads a column's values as numbers, NaN where there is none. Times are milliseconds of their wall clock. */
function reader(column) {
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

/**
 * A result as places along an axis, and for each series its row at each place. Rows of one series that share a place get
 * one each, so that none is dropped or summed. Categories keep the order of the rows.
 */
export function seriesOf({columns, rows}, {along, group, values}, categories) {
  const readX = along === NONE || categories ? null : reader(columns[along]);
  const groups = Map.groupBy(rows.keys(), index => group === NONE ? '' : rows[index][group]);
  const drawn = [...groups].slice(0, MOST_GROUPS);
  const places = new Map();
  drawn.forEach(([, members], groupIndex) => {
    const seen = new Map();
    for (const index of members) {
      const label = along === NONE ? `row ${index + 1}` : rows[index][along] ?? 'NULL';
      const x = readX ? readX(rows[index][along]) : index + 1;
      if (!Number.isFinite(x)) continue;
      seen.set(label, (seen.get(label) ?? 0) + 1);
      const key = `${seen.get(label)} ${label}`;
      if (!places.has(key)) places.set(key, {x, label, rows: []});
      places.get(key).rows[groupIndex] = rows[index];
    }
  });
  const sorted = [...places.values()].sort((a, b) => a.x - b.x);
  const series = drawn.flatMap(([name], groupIndex) => values.map((value, valueIndex) => ({
    label: group === NONE ? columns[value].name : `${name ?? 'NULL'} · ${columns[value].name}`,
    colour: `colour-${(group === NONE ? valueIndex : groupIndex) % COLOURS}`,
    minor: group !== NONE && valueIndex < values.length - 1,
    // Undefined where the series has no row, and null where its row has NULL.
    texts: sorted.map(place => place.rows[groupIndex]?.[value]),
  })));
  return {places: sorted, series, groups: groups.size};
}
