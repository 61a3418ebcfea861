import {empty, html, show} from '../dom.js';
import {count, isNumber} from '../format.js';
import {keep, kept} from '../store.js';
import {plot} from './plot.js';
import {isTime, MOST_GROUPS, NONE, seriesOf} from './series.js';

const REMEMBERED_CHARTS = 50;

/** A result as lines along a time or a number, or as bars of categories. What is chosen lasts for results of the same columns. */
export function chart(result) {
  const {columns, rows} = result;
  const indexes = test => [...columns.keys()].filter(index => test(columns[index]));
  const numbers = indexes(isNumber);
  if (!numbers.length || !rows.length) return empty('A chart needs some rows and a column of numbers.');
  const shape = JSON.stringify(columns.map(column => [column.name, isNumber(column)]));
  const choice = new Map(kept('charts', [])).get(shape) ?? guess(result, numbers, indexes(isTime));
  const area = html('div', {}, figure(result, choice));
  const change = (field, value) => {
    choice[field] = value;
    keep('charts', [[shape, choice], ...kept('charts', []).filter(([other]) => other !== shape)].slice(0, REMEMBERED_CHARTS));
    show(area, figure(result, choice));
  };
  const picker = (label, field, none) => html('label', {}, label,
    html('select', {name: field, change: event => change(field, Number(event.target.value))}, [NONE, ...columns.keys()].map(index =>
      html('option', {value: index, selected: index === choice[field]}, columns[index]?.name ?? none))));
  const values = numbers.map(index => html('label', {}, html('input', {
    type: 'checkbox',
    checked: choice.values.includes(index),
    change: ({target}) => change('values', numbers.filter(each => each === index ? target.checked : choice.values.includes(each))),
  }), columns[index].name));
  return [
    html('div', {class: 'toolbar chart-tools'},
      picker('Along', 'along', 'row number'), picker('A series per', 'group', 'nothing'), html('span', {class: 'values'}, values)),
    area,
  ];
}

/** A window's result is the last column. The column it smooths is drawn too, found by having much the same mean. */
function guess({columns, rows}, numbers, times) {
  const last = numbers.at(-1);
  const distinct = index => new Set(rows.map(row => row[index])).size;
  const texts = [...columns.keys()].filter(index => !numbers.includes(index) && !times.includes(index));
  const naming = texts.find(index => distinct(index) === rows.length);
  const along = times[0] ?? naming ?? (numbers.length > 1 ? numbers[0] : texts[0] ?? NONE);
  const mean = index => rows.reduce((sum, row) => sum + (Number(row[index]) || 0), 0) / rows.length;
  const smoothed = numbers.find(index => index !== last && index !== along && Math.abs(mean(index) / mean(last) - 1) < 0.1);
  const group = along === naming ? NONE : texts.find(index => index !== along && distinct(index) > 1 && distinct(index) < rows.length);
  return {along, group: group ?? NONE, values: smoothed === undefined ? [last] : [smoothed, last]};
}

function figure(result, choice) {
  const along = result.columns[choice.along];
  const kind = !along || isNumber(along) ? 'numbers' : isTime(along) ? 'times' : 'categories';
  const {places, series, groups} = seriesOf(result, choice, kind === 'categories');
  if (!series.some(({texts}) => texts.some(text => text != null))) return empty('There is nothing to draw; choose a column that has values.');
  return [
    result.more && html('p', {class: 'warning'}, `Only the first ${count(result.rows.length)} rows are drawn.`),
    groups > MOST_GROUPS && html('p', {class: 'warning'}, `Only the first ${MOST_GROUPS} of ${count(groups)} groups are drawn.`),
    plot(places, series, kind),
  ];
}
