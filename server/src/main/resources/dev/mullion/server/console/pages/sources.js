import {poll} from '../api.js';
import {arrange, badge, colourOf, empty, heading, html, problem, update} from '../dom.js';
import {count, counted, duration, quoted} from '../format.js';
import {lazy, tableList, tablesOf} from '../views/browser.js';
import {edit} from './query.js';

const STATUS = {up: 'up', down: 'down', silent: 'not answering', unchecked: 'not checked'};

export function sourcesPage({signal}) {
  const summary = html('span', {}, 'Asking each source…');
  const list = html('div', {class: 'cards'});
  const vitals = html('dl', {class: 'card vitals', hidden: true});
  const cards = new Map();
  poll('sources', () => ({}), 3000, signal, ({sources, server}) => {
    const megabytes = bytes => count(Math.round(bytes / 2 ** 20));
    update(vitals,
      figure('Running', count(server.running)),
      figure('Waiting their turn', count(server.queued), server.queued > 0),
      figure('Java heap', [megabytes(server.heap_used), html('small', {}, ` of ${megabytes(server.heap_max)} MB`)]),
      figure('Up for', duration(server.uptime_millis))).hidden = false;
    const troubled = sources.filter(source => source.status === 'down' || source.status === 'silent');
    update(summary, counted(sources.length, 'source'), troubled.length > 0 && [
      ', ', html('b', {class: 'alarm'}, `${troubled.map(source => source.name).join(', ')} not reachable`)]);
    const elements = sources.map(source => {
      if (!cards.has(source.name)) cards.set(source.name, card(source.name));
      return cards.get(source.name)(source);
    });
    arrange(list, elements.length ? elements : [empty('No source is configured for you.')]);
  });
  return [heading('Sources', summary), vitals, list];
}

function figure(label, value, alarm) {
  return html('div', {}, html('dt', {}, label), html('dd', {class: alarm && 'alarm'}, value));
}

/** Gives the function that brings a source's card up to date. */
function card(name) {
  const [status, product, figures, trouble] = ['div', 'p', 'dl', 'div'].map(tag => html(tag));
  const browser = tableBrowser(name);
  const element = html('section', {class: `card source ${colourOf(name)}`},
    html('div', {class: 'card-top'}, html('h2', {}, name), status), product, trouble, figures, browser);
  product.className = 'quiet';
  return source => {
    update(status, badge(STATUS[source.status], source.status));
    update(product, source.product, source.verified === false && ', a dialect not verified on a live server');
    const error = source.status === 'silent' ? `No answer for ${duration(source.millis)}.` : source.error ?? '';
    update(trouble, error !== '' && problem({message: error}));
    update(figures,
      figure('Ping', source.status === 'up' ? duration(source.millis) : '–'),
      figure('Running', count(source.active)),
      figure('Queries', count(source.queries)),
      figure('Failed', count(source.failed), source.failed > 0),
      figure('Mean', source.queries ? duration(source.total_millis / source.queries) : '–'));
    browser.hidden = !source.product;
    return element;
  };
}

function tableBrowser(source) {
  const link = ({path}) => html('p', {}, html('button', {
    class: 'link',
    click: () => edit(`SELECT * FROM ${[source, ...path].map(quoted).join('.')} LIMIT 100`),
  }, path.join('.')));
  return lazy('Tables', async () => tableList(await tablesOf(source), link));
}
