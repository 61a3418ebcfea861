import {call, follow} from '../api.js';
import {badge, colourOf, empty, heading, html, problem, show} from '../dom.js';
import {count, moment} from '../format.js';
import {rollingSummary} from '../views/rolling.js';

const GROUPS = {
  clause: 'Clauses', window: 'Windows', range: 'Windows', aggregate: 'Aggregates', equality: 'Comparing', order: 'Comparing',
  function: 'Functions', cast: 'Casts', try_cast: 'Casts',
};
const MEANINGS = {
  native: 'The source’s own form is exact, and is sent.',
  emulated: 'The source is sent another form, which is exact.',
  engine: 'This stays in Mullion.',
};

const groupOf = feature => GROUPS[feature.id.split('.')[0]] ?? 'Other';

export function capabilitiesPage({server, signal}) {
  const cards = html('div', {class: 'cards compact'});
  const first = html('div', {class: 'card scroll rolling', hidden: true});
  const groups = html('div', {class: 'tabs', role: 'group', 'aria-label': 'Kind of feature'});
  const matrix = html('div', {class: 'card matrix'}, empty('Asking each source…'));
  const search = html('input', {type: 'search', placeholder: 'Feature or reason', 'aria-label': 'Search', input: draw});
  const gapsOnly = html('input', {type: 'checkbox', change: draw});
  let report = {features: [], columns: []};
  let group = 'Clauses';

  function draw() {
    const columns = report.columns.filter(column => column.cells);
    const word = search.value.trim().toLowerCase();
    const all = rowsOf(report.features, columns);
    const failed = row => row.cells.some(cell => cell.probe === 'failed');
    const names = [...new Set(all.map(row => row.group)), ...all.some(failed) ? ['Failed probes'] : []];
    const rows = all
      .filter(row => word ? word.split(/\s+/).every(part => row.words.includes(part)) : group === 'Failed probes' ? failed(row) : row.group === group)
      .filter(row => !gapsOnly.checked || row.cells.some(cell => cell.support === 'engine'));
    show(groups, names.map(name => html('button', {'aria-pressed': String(name === group && !word), click: () => {
      [group, search.value] = [name, ''];
      draw();
    }}, name)));
    show(first, rollingSummary(report.features, columns)).hidden = !columns.length || word !== '';
    matrix.classList.toggle('many', columns.length > 6);
    show(matrix, rows.length && columns.length ? matrixTable(rows, columns) : empty('Nothing matches.'));
  }

  /** Asks again while a source is slow to answer or is being probed, and redraws only when something has changed. */
  async function load() {
    const answer = await call('capabilities');
    if (JSON.stringify(answer) !== JSON.stringify(report)) {
      report = answer;
      show(cards, report.columns.map(column => summaryCard(column, server.admin, reload)));
      draw();
    }
    if (signal.aborted || !answer.columns.some(column => column.silent || column.probing)) return;
    await new Promise(resume => setTimeout(resume, 1000));
    await load();
  }

  const reload = () => load().catch(failure => show(matrix, problem(failure)));
  reload();
  const legend = html('p', {class: 'key quiet'},
    Object.entries(MEANINGS).map(([level, meaning]) => html('span', {}, badge(level), ` ${meaning}`)),
    html('span', {}, probeMark({probe: 'verified'}), ' A probe ran it there, and got Mullion’s answer.'));
  return [
    heading('Capabilities', 'What each source is sent. Open a row for its reasons.',
      html('label', {}, gapsOnly, 'Only what stays in Mullion'), search),
    first, legend, cards, groups, matrix,
  ];
}

/** The kinds of one function that read the same in every column share a row. */
function rowsOf(features, columns) {
  const rows = new Map();
  features.forEach((feature, index) => {
    const cells = columns.map(column => column.cells[index]);
    const parts = feature.id.split('.');
    const family = parts[0] === 'clause' ? feature.id : parts.slice(0, -1).join('.');
    const key = JSON.stringify([family, cells]);
    if (!rows.has(key)) {
      const words = cells.map(cell => cell.reason).join('\n').toLowerCase();
      rows.set(key, {family, group: groupOf(feature), features: [], cells, words});
    }
    rows.get(key).features.push(feature);
    rows.get(key).words += `\n${feature.id}\n${feature.title.toLowerCase()}${feature.id.includes('window') ? '\nrolling moving' : ''}`;
  });
  return [...rows.values()];
}

function matrixTable(rows, columns) {
  const head = html('tr', {}, html('th', {scope: 'col'}, 'Feature'), columns.map(column =>
    html('th', {scope: 'col'}, html('span', {class: `source-tag ${colourOf(column.name)}`}, column.name))));
  return html('table', {}, html('thead', {}, head), html('tbody', {}, rows.map(row => matrixRow(row, columns))));
}

function matrixRow({family, features, cells}, columns) {
  const kinds = features.map(feature => feature.id.slice(family.length + 1)).join(', ');
  const name = kinds ? features[0].title.replace(new RegExp(` (of|to|over) ${features[0].id.split('.').at(-1)}\\b`), '') : features[0].title;
  const opener = html('button', {class: 'opener', 'aria-expanded': 'false'}, name, kinds && html('small', {}, kinds));
  let reasons = null;
  const row = html('tr', {class: 'feature', click: () => {
    reasons ??= reasonsRow(family, cells, columns);
    if (reasons.isConnected) reasons.remove();
    else row.after(reasons);
    opener.setAttribute('aria-expanded', reasons.isConnected);
  }}, html('th', {scope: 'row'}, opener), cells.map(cell =>
    html('td', {title: cell.reason || MEANINGS[cell.support]},
      badge(cell.support), probeMark(cell), html('span', {class: 'reason quiet'}, cell.reason))));
  return row;
}

function probeMark({probe}) {
  if (probe === 'verified') return html('span', {class: 'proved', role: 'img', 'aria-label': 'verified'}, '✓');
  return probe && html('span', {class: probe === 'failed' ? 'proved alarm' : 'proved quiet'}, probe);
}

function reasonsRow(family, cells, columns) {
  const lines = cells.map((cell, index) => [
    html('dt', {}, columns[index].name),
    html('dd', {}, badge(cell.support), html('span', {}, cell.reason || MEANINGS[cell.support],
      cell.since && ` (needs version ${cell.since})`, cell.detail && html('p', {class: 'alarm'}, cell.detail))),
  ]);
  return html('tr', {class: 'reasons'}, html('td', {colspan: columns.length + 1},
    html('dl', {}, lines, html('dt', {}, 'id'), html('dd', {}, html('code', {}, family)))));
}

/** The server keeps a probe and its outcome, so neither is lost when the visitor leaves. */
function summaryCard(column, admin, reload) {
  const note = html('div');
  const button = admin && column.source && column.cells.some(cell => cell.support !== 'engine')
    && html('button', {click: probe, disabled: column.probing}, column.probing ? 'Probing…' : 'Probe');
  async function probe() {
    show(button, 'Probing…').disabled = true;
    try {
      await follow(await call('probe', {source: column.name}));
      reload();
    } catch (failure) {
      show(note, problem(failure));
      show(button, 'Probe').disabled = false;
    }
  }
  return html('section', {class: `card source ${colourOf(column.name)}`},
    html('div', {class: 'card-top'}, html('h2', {}, column.name), button),
    column.cells ? summary(column) : html('p', {class: 'alarm', title: column.error}, column.silent ? 'No answer yet' : 'Not reachable'),
    note);
}

function summary({cells, product, probed, verified}) {
  const share = (field, value) => cells.filter(cell => cell[field] === value).length;
  const levels = Object.keys(MEANINGS).filter(level => share('support', level) > 0);
  const label = levels.map(level => `${count(share('support', level))} ${level}`).join(', ');
  const parts = levels.map(level => {
    const part = html('span', {class: level});
    part.style.flexGrow = share('support', level);
    return part;
  });
  const [good, bad, skipped] = ['verified', 'failed', 'not run'].map(verdict => share('probe', verdict));
  return [
    html('p', {class: 'quiet'}, product, !verified && ', not verified on a live server'),
    html('div', {class: 'bar', role: 'img', 'aria-label': label, title: label}, parts),
    html('p', {class: 'verdict quiet'}, good + bad + skipped === 0 ? label : [
      `${count(good)} verified, `, html('span', {class: bad > 0 && 'alarm'}, `${count(bad)} failed`),
      skipped > 0 && `, ${count(skipped)} not run`, probed && ` at ${moment(probed)}`]),
  ];
}
