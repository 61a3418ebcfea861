import {job} from '../api.js';
import {badge, empty, heading, html, problem, show} from '../dom.js';
import {moment, quoted} from '../format.js';
import {edit} from './query.js';
import {records} from './system.js';

/** Each view, and whether its query still fits its tables. That asks the sources, so it is not repeated unasked. */
export function viewsPage({signal}) {
  const list = html('div', {class: 'cards'});
  const when = html('span');
  async function check() {
    show(when, 'Checking each against its tables…');
    try {
      const answer = await job('views', {}, signal);
      const broken = new Map(Object.entries(answer.broken));
      show(list, answer.rows.length ? records(answer).map(view => card(view, broken.get(view.name))) : empty('There are none.'));
      show(when, `Checked at ${moment(Date.now())}`);
    } catch (failure) {
      show(when);
      show(list, problem(failure));
    }
  }
  check();
  return [heading('Views', when, html('button', {click: check}, 'Check again')), list];
}

function card(view, error) {
  const open = () => edit(`SELECT * FROM views.${quoted(view.name)} LIMIT 100`);
  return html('section', {class: 'card view'},
    html('div', {class: 'card-top'}, html('button', {class: 'link', click: open}, html('b', {}, view.name)),
      badge(error ? 'broken' : 'ready')),
    html('p', {class: 'quiet'}, `Made by ${view.owner}`, view.published_to && `, published to ${view.published_to}`),
    view.definition && html('pre', {}, view.definition), error && problem(error));
}
