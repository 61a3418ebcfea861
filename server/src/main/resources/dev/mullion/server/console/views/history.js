import {empty, html, show} from '../dom.js';
import {moment} from '../format.js';
import {keep, kept} from '../store.js';

const MOST_SCRIPTS = 100;

/** Enters a whole script. Where the browser has no room, the oldest go. */
export function remember(text) {
  if (!text.trim()) return;
  const all = [{text, time: Date.now()}, ...kept('history', []).filter(each => each.text !== text)].slice(0, MOST_SCRIPTS);
  while (all.length > 1 && !keep('history', all)) all.pop();
  if (all.length === 1) keep('history', all);
}

/** Fills an element with the scripts, the latest first. */
export function showHistory(element, open) {
  const all = kept('history', []);
  show(element, all.length === 0 ? empty('Scripts that you run or replace are kept here, in this browser.') : [
    all.map(({text, time}) => html('button', {class: 'script', title: text.slice(0, 2000), click: () => open(text)},
      html('code', {}, text.slice(0, 200)), html('small', {}, moment(time)))),
    html('button', {class: 'link', click: () => {
      keep('history', []);
      showHistory(element, open);
    }}, 'Clear the history'),
  ]);
}
