import {badge, html} from '../dom.js';
import {count, isNumber} from '../format.js';

const PAGE = 200;
const LONGEST_LINE = 60;
const LONGEST_CELL = 300;

/** A result as a table, which grows as it is scrolled. A live one is drawn whole, and shows its states and errors as such. */
export function grid({columns, rows, more, lines}, live = false) {
  const cut = more && html('p', {class: 'warning'}, `These are the first ${count(rows.length)} rows; there are more.`);
  if (lines) return [cut, html('pre', {class: 'scroll lines'}, rows.map(row => row[0]).join('\n'))];
  const body = html('tbody');
  const extend = size => body.append(...rows.slice(body.rows.length, body.rows.length + size).map(row =>
    html('tr', {}, row.map((value, index) => (live && statusCell(value, columns[index])) || cell(value, columns[index])))));
  extend(live ? rows.length : PAGE);
  if (!live && rows.length > PAGE) copyWhole(body, {columns, rows});
  const head = columns.map(column =>
    html('th', {scope: 'col', class: isNumber(column) && 'number'}, column.name, html('small', {}, column.type)));
  return [cut, html('div', {class: 'scroll grid', tabindex: 0, scroll: !live && (({target}) => {
    if (target.scrollTop + 2 * target.clientHeight > target.scrollHeight) extend(PAGE);
  }), keydown: !live && (event => {
    if (event.key !== 'a' || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    extend(rows.length);
    getSelection().selectAllChildren(body.parentNode);
  })}, html('table', {}, html('thead', {}, html('tr', {}, head)), body))];
}

/** A selection from the first row to the last that is drawn stands for all the rows. */
function copyWhole(body, result) {
  const copy = event => {
    const selection = getSelection();
    if (!body.isConnected) document.removeEventListener('copy', copy);
    else if (selection.containsNode(body.firstChild, true) && selection.containsNode(body.lastChild, true)) {
      event.clipboardData.setData('text/plain', tabbed(result));
      event.preventDefault();
    }
  };
  document.addEventListener('copy', copy);
}

/** Rows as a spreadsheet takes them from the clipboard. An apostrophe keeps text from being run as a formula. */
export function tabbed({columns, rows}) {
  const defused = text => /^([\t\r]|\s*[=+@-])/.test(text) && !/^[+-]?\d*(\.\d+)?$/.test(text) ? `'${text}` : text;
  const field = text => /["\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  const line = row => row.map((value, index) => value === null ? '' : field(isNumber(columns[index]) ? value : defused(value)));
  return [columns.map(column => field(defused(column.name))), ...rows.map(line)].map(cells => `${cells.join('\t')}\n`).join('');
}

function statusCell(value, {name}) {
  if (value === null) return null;
  if (name === 'state') return html('td', {}, badge(value));
  return name === 'last_error' && html('td', {class: 'long alarm'}, value);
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
