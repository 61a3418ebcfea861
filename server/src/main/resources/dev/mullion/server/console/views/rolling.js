import {badge, html, sourceTag} from '../dom.js';

const ROLLING = /^window\.(sum|avg|min|max|count)\.(integer|bigint|decimal|double)$/;

/** For each source, whether it is sent a ROLLING, and the sort, the limit and the filter that stand above one. */
export function rollingSummary(features, columns) {
  const head = ['Source', 'ROLLING', 'A sort above it', 'A limit above it', 'A filter above it'];
  return html('table', {},
    html('thead', {}, html('tr', {}, head.map(name => html('th', {scope: 'col'}, name)))),
    html('tbody', {}, columns.map(column =>
      html('tr', {}, html('th', {scope: 'row'}, sourceTag(column.name)), answers(features, column).map(cell)))));
}

function answers(features, {cells, filter_above_window: filters}) {
  const all = features.map((feature, index) => ({id: feature.id, ...cells[index]}));
  const windows = all.filter(each => ROLLING.test(each.id));
  const kept = windows.filter(each => each.support === 'engine');
  if (kept.length === windows.length) return [['in Mullion', kept[0].reason], ...Array(3).fill(['in Mullion', ''])];
  const names = [...new Set(kept.map(each => each.id.split('.')[1].toUpperCase()))];
  const clause = id => all.filter(each => each.id === id).map(each => each.support === 'engine' ? ['in Mullion', each.reason] : ['sent', ''])[0];
  return [
    kept.length ? ['partly', `${names.join(', ')} of some types stay in Mullion`] : ['sent', ''],
    clause('clause.sort'), clause('clause.limit'),
    filters ? ['sent', ''] : ['in Mullion', 'unless it reads only PER columns; filter_above_window: true sends it'],
  ];
}

function cell([answer, why]) {
  const tone = {sent: 'native', partly: 'queued'}[answer] ?? 'engine';
  return html('td', {}, badge(answer, tone), why && html('small', {class: 'quiet'}, why));
}
