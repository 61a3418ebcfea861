import {badge, html, problem} from '../dom.js';
import {count, quoted} from '../format.js';
import {grid} from '../views/grid.js';
import {edit} from './query.js';
import {systemPage} from './system.js';

/** Each source table, with the rollups that are built from it hanging below, and then every column. */
export function rollupsPage(visit) {
  return systemPage('rollups', visit, result => {
    const rollups = result.rows.map(row => Object.fromEntries(result.columns.map(({name}, index) => [name, row[index]])));
    const names = new Set(rollups.map(rollup => rollup.name));
    const parentOf = rollup => rollup.depends_on?.split(', ').find(name => names.has(name));
    const branch = (top, children) => html('div', {class: 'branch'}, top, children.length > 0 && html('div', {class: 'inputs'},
      children.map(rollup => branch(node(rollup), rollups.filter(other => parentOf(other) === rollup.name)))));
    const trees = [...Map.groupBy(rollups.filter(rollup => !parentOf(rollup)), rollup => rollup.source)]
      .map(([source, roots]) => branch(html('div', {class: 'operator origin'}, html('code', {}, source)), roots));
    return [html('div', {class: 'plan lineage', tabindex: 0}, trees), grid(result)];
  });
}

function node(rollup) {
  const fact = (label, value) => value != null && [html('dt', {class: 'quiet'}, label), html('dd', {}, value)];
  const number = text => text && count(Number(text));
  return html('div', {class: 'operator rollup'},
    html('div', {class: 'operator-top'},
      html('button', {class: 'link', click: () => edit(`SELECT * FROM rollups.${quoted(rollup.name)} LIMIT 1000`)}, html('b', {}, rollup.name)),
      badge(rollup.state)),
    html('dl', {},
      fact('Bucket', rollup.bucket),
      fact('Watermark', rollup.watermark),
      fact('Refreshed', rollup.last_refresh?.replace(/\.\d+/, '')),
      fact('Rows', number(rollup.stored_rows)),
      fact('Dirty buckets', number(rollup.dirty_buckets) ?? 'unknown'),
      fact('Depends on', rollup.depends_on),
      fact('Now', rollup.activity)),
    rollup.last_error && problem({message: rollup.last_error}));
}
