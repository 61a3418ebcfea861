import {colourOf, html, sourceTag} from '../dom.js';
import {counted, duration} from '../format.js';

const MOST_ABREAST = 4;

/** The answer of EXPLAIN (FORMAT JSON) as a tree. Rows flow upward, and what a source runs lies in that source's frame. */
export function plan({plan: root, remote, rules, rows, millis}) {
  const sources = [...new Set(remote.map(part => part.source))];
  const local = localOperators(root);
  const fact = (label, ...value) => html('div', {}, html('dt', {}, label), html('dd', {}, value));
  return [
    html('dl', {class: 'facts'},
      fact('Sent to', sources.length ? sources.map(sourceTag) : 'no source'),
      fact('In Mullion', local ? counted(local, 'operator') : 'nothing'),
      rules.length > 0 && fact('Rewrites', rules.join(', ')),
      millis !== undefined && fact('Measured', measured({rows, millis}))),
    html('div', {class: leaves(root) > MOST_ABREAST ? 'plan stacked' : 'plan', tabindex: 0}, branch(root, false)),
  ];
}

function leaves(node) {
  return node.children.reduce((sum, child) => sum + leaves(child), 0) || 1;
}

function localOperators(node) {
  return node.operator === 'Remote' ? 0 : node.children.reduce((sum, child) => sum + localOperators(child), 1);
}

function measured({rows, millis}) {
  return `${counted(rows, 'row')} in ${duration(millis)}`;
}

function branch(node, pushed) {
  const inputs = node.children.map(child => branch(child, pushed || node.operator === 'Remote'));
  if (node.operator === 'Remote') return html('div', {class: 'branch'}, frame(node, inputs));
  return html('div', {class: 'branch'}, operator(node, pushed), inputs.length > 0 && html('div', {class: 'inputs'}, inputs));
}

function frame(node, inputs) {
  return html('section', {class: `remote ${colourOf(node.source)}`},
    html('div', {class: 'operator-top'}, html('span', {}, 'Runs in ', html('b', {}, node.source)),
      node.millis !== undefined && html('b', {}, measured(node))),
    inputs,
    html('details', {open: node.text.length < 400}, html('summary', {}, 'What it is sent'), html('pre', {}, node.text)));
}

function operator(node, pushed) {
  const detail = node.detail.startsWith(node.operator) ? node.detail.slice(node.operator.length).trim() : node.detail;
  return html('div', {class: pushed ? 'operator' : 'operator local'},
    html('div', {class: 'operator-top'},
      html('span', {}, html('b', {}, node.operator), !pushed && html('span', {class: 'quiet'}, ' in Mullion')),
      html('span', {class: 'quiet'}, node.endless ? 'endless' : node.estimated_rows != null && `~${counted(node.estimated_rows, 'row')}`)),
    detail !== '' && html('code', {}, detail),
    node.reason && html('p', {class: 'kept'}, html('b', {}, 'Why here: '), node.reason),
    node.notes?.map(note => html('p', {class: 'quiet'}, note)));
}
