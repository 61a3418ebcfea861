import {poll} from '../api.js';
import {empty, heading, html, show} from '../dom.js';
import {title} from '../format.js';
import {grid} from '../views/grid.js';

/** Any system table, kept up to date. `draw` makes the content from a result that has rows. */
export function systemPage(table, {signal}, draw = grid) {
  const content = html('div', {class: 'card'}, empty('Reading…'));
  let shown;
  poll('system', {table}, 2000, signal, result => {
    const rows = JSON.stringify(result.rows);
    if (rows === shown) return;
    shown = rows;
    const before = content.querySelector('.scroll');
    const place = [before?.scrollLeft ?? 0, before?.scrollTop ?? 0];
    show(content, result.rows.length ? draw(result) : empty('There are none.'));
    content.querySelector('.scroll')?.scrollTo(...place);
  });
  return [heading(title(table), ['Live from ', html('code', {}, `system.${table}`)]), content];
}
