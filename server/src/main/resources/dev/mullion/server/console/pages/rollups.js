import {badge, html, problem} from '../dom.js';
import {count, quoted} from '../format.js';
import {edit} from './query.js';
import {systemPage} from './system.js';

/** Each source table, with the rollups that are built from it hanging below. One with two parents hangs below both. */
export function rollupsPage(visit) {
  return systemPage('rollups', visit, rollups => {
    const parentsOf = rollup => rollups.filter(other => `, ${rollup.depends_on}, `.includes(`, ${other.name}, `));
    const blocker = rollup => parentsOf(rollup).map(parent => parent.state === 'failing' ? parent : blocker(parent)).find(Boolean);
    const branch = (top, children) => html('div', {class: 'branch'}, top, children.length > 0 && html('div', {class: 'inputs'},
      children.map(rollup => branch(node(rollup, blocker(rollup)), rollups.filter(other => parentsOf(other).includes(rollup))))));
    const roots = rollups.filter(rollup => !rollup.source.startsWith('rollups.') || !parentsOf(rollup).length);
    const trees = [...Map.groupBy(roots, rollup => rollup.source)]
      .map(([source, built]) => branch(html('div', {class: 'operator origin'}, html('code', {}, source)), built));
    return html('div', {class: 'plan lineage', tabindex: 0}, trees);
  });
}

function node(rollup, blocker) {
  const fact = (label, value) => value != null && [html('dt', {class: 'quiet'}, label), html('dd', {}, value)];
  const number = text => text && count(Number(text));
  return html('div', {class: 'operator rollup'},
    html('div', {class: 'operator-top'},
      html('button', {class: 'link', click: () => edit(`SELECT * FROM rollups.${quoted(rollup.name)} LIMIT 1000`)}, html('b', {}, rollup.name)),
      badge(blocker && rollup.state === 'ready' ? 'blocked' : rollup.state)),
    html('dl', {},
      fact('Bucket', rollup.bucket),
      fact('Watermark', rollup.watermark && `${rollup.watermark} (the data’s time, ${rollup.time_zone})`),
      fact('Refreshed', rollup.last_refresh?.replace(/\.\d+/, '')),
      fact('Rows', number(rollup.stored_rows)),
      fact('Dirty buckets', number(rollup.dirty_buckets) ?? 'unknown'),
      fact('Depends on', rollup.depends_on),
      fact('Now', rollup.activity)),
    blocker && html('p', {class: 'warning'}, `It cannot be brought up to date while ${blocker.name} fails.`),
    rollup.last_error && problem({message: rollup.last_error}));
}
