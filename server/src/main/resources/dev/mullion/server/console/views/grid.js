import {html} from '../dom.js';
import {count, isNumber} from '../format.js';

const PAGE = 200;
const LONGEST_LINE = 60;
const LONGEST_CELL = 300;

/** A result as a table, which grows as it is scrolled. */
export function grid({columns, rows, more, lines}) {
  const cut = more && html('p', {class: 'warning'}, `These are the first ${count(rows.length)} rows; there are more.`);
  if (lines) return [cut, html('pre', {class: 'scroll lines'}, rows.map(row => row[0]).join('\n'))];
  const body = html('tbody');
  const extend = () => body.append(...rows.slice(body.rows.length, body.rows.length + PAGE).map(row =>
    html('tr', {}, row.map((value, index) => cell(value, columns[index])))));
  extend();
  const head = columns.map(column =>
    html('th', {scope: 'col', class: isNumber(column) && 'number'}, column.name, html('small', {}, column.type)));
  return [cut, html('div', {class: 'scroll grid', tabindex: 0, scroll: ({target}) => {
    if (target.scrollTop + 2 * target.clientHeight > target.scrollHeight) extend();
  }}, html('table', {}, html('thead', {}, html('tr', {}, head)), body))];
}

function cell(value, column) {
  const style = isNumber(column) ? 'number' : '';
  if (value === null) return html('td', {class: `null ${style}`}, 'NULL');
  if (value.length <= LONGEST_LINE) return html('td', {class: style}, value);
  if (value.length <= LONGEST_CELL) return html('td', {class: 'long'}, value);
  const rest = html('button', {class: 'link', click: () => rest.replaceWith(value.slice(LONGEST_CELL))},
    `… ${count(value.length - LONGEST_CELL)} more`);
  return html('td', {class: 'long'}, value.slice(0, LONGEST_CELL), rest);
}
