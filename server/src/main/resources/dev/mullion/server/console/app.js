import {call} from './api.js';
import {colourOf, html, problem, show} from './dom.js';
import {showTimesIn, title, zoneName} from './format.js';
import {capabilitiesPage} from './pages/capabilities.js';
import {loginPage} from './pages/login.js';
import {queriesPage} from './pages/queries.js';
import {queryPage, startQueryBox} from './pages/query.js';
import {rollupsPage} from './pages/rollups.js';
import {sourcesPage} from './pages/sources.js';
import {systemPage} from './pages/system.js';
import {viewsPage} from './pages/views.js';
import {keepFor} from './store.js';

// A page is a function of {server, signal} that returns its content. The signal is aborted when the visitor leaves.
const PAGES = {
  sources: sourcesPage, query: queryPage, queries: queriesPage, capabilities: capabilitiesPage, rollups: rollupsPage,
  views: viewsPage,
};
const LABELS = {query: 'Query', queries: 'Activity'};

const main = document.querySelector('main');
let visit = new AbortController();

function open(pages, server) {
  const asked = location.hash.slice(2);
  const name = pages.has(asked) ? asked : 'sources';
  const label = page => LABELS[page] ?? title(page);
  visit.abort();
  visit = new AbortController();
  document.title = `${label(name)} · Mullion`;
  document.getElementById('outage').hidden = true;
  show(document.querySelector('nav'), [...pages.keys()].map(page =>
    html('a', {href: `#/${page}`, 'aria-current': page === name && 'page'}, label(page))));
  show(main, pages.get(name)({server, signal: visit.signal}));
  main.querySelector('[autofocus]')?.focus();
}

// Nothing of the user's stays on the screen, and the next login loads the page anew.
addEventListener('loggedout', () => {
  visit.abort();
  onhashchange = null;
  document.title = 'Log in · Mullion';
  document.getElementById('outage').hidden = true;
  show(document.querySelector('nav'));
  show(document.getElementById('visitor'));
  show(main, loginPage()).querySelector('[autofocus]').focus();
}, {once: true});

try {
  const server = await call('server');
  server.sources.forEach(colourOf);
  keepFor(server.user);
  showTimesIn(server.zone);
  startQueryBox(server);
  // Every other system table gets a plain page, unless it is listed above.
  const pages = new Map(Object.entries(PAGES));
  server.tables.filter(table => !pages.has(table)).forEach(table => pages.set(table, visit => systemPage(table, visit)));
  show(document.getElementById('visitor'),
    server.login ? [html('b', {}, server.user), server.admin && ' · admin'] : 'No login',
    html('span', {id: 'zone'}, ` · times in ${zoneName()}`), server.version && ` · ${server.version}`,
    server.login && [' · ', html('button', {class: 'link', click: () => call('logout').catch(showFailure)}, 'Log out')]);
  onhashchange = () => open(pages, server);
  open(pages, server);
} catch (failure) {
  showFailure(failure);
}

function showFailure(failure) {
  if (!failure.loggedOut) show(main, problem(failure));
}
