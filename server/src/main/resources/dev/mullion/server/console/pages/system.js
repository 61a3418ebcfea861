import {poll} from '../api.js';
import {empty, heading, html, problem, update} from '../dom.js';
import {title} from '../format.js';
import {grid} from '../views/grid.js';

/** The rows of a result as objects. */
export function records({columns, rows}) {
  return rows.map(row => Object.fromEntries(columns.map(({name}, index) => [name, row[index]])));
}

/** Any system table, kept up to date. `above` makes what stands over its rows. */
export function systemPage(table, {signal}, above = failures) {
  const [top, rows] = [html('div'), html('div', {}, empty('Reading…'))];
  poll('system', () => ({table}), 2000, signal, result => {
    update(top, result.rows.length > 0 && above(records(result)));
    update(rows, result.rows.length ? grid(result, true) : empty('There are none.'));
  });
  return [heading(title(table), ['Live from ', html('code', {}, `system.${table}`)]), html('div', {class: 'card'}, top, rows)];
}

/** An error's column may be far to the right. */
function failures(all) {
  return all.filter(each => each.last_error).map(each => problem({code: each.name, message: each.last_error}));
}
