import {html, show} from '../dom.js';
import uPlot from '../lib/plot.js';

const DAY = 864e5;
// For steps of at least so many milliseconds: a tick's label, and then its second line in a new year, month and day.
const TIME_LABELS = [
  [365 * DAY, '{YYYY}', null, null, null, null, null, null, 1],
  [28 * DAY, '{YYYY}-{MM}', null, null, null, null, null, null, 1],
  [DAY, '{MM}-{DD}', '\n{YYYY}', null, null, null, null, null, 1],
  ...[[6e4, '{HH}:{mm}'], [1e3, '{HH}:{mm}:{ss}'], [1, '{mm}:{ss}.{fff}']].map(([step, label]) =>
    [step, label, '\n{YYYY}-{MM}-{DD}', null, '\n{MM}-{DD}', null, null, null, 1]),
];
const STEPS = {ArrowLeft: -1, ArrowRight: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity};
const BAR_SHARE = 0.8;

/** Draws series with uPlot. The values at a place are shown as the server wrote them, by pointer, touch or arrow keys. */
export function plot(places, series, kind) {
  const tip = html('div', {class: 'tip', hidden: true, role: 'status'});
  const area = html('div', {
    class: `chart ${kind}`, tabindex: 0, role: 'group', 'aria-label': 'Chart. The arrow keys read its values.',
    keydown: event => {
      if (!(event.key in STEPS)) return;
      event.preventDefault();
      pointAt(Math.max(0, Math.min(places.length - 1, (drawn.cursor.idx ?? -1) + STEPS[event.key])));
    },
    pointerdown: event => pointAt(drawn.posToIdx(event.clientX - drawn.over.getBoundingClientRect().left)),
  }, tip);
  const swatch = ({colour, minor}) => html('span', {class: `swatch ${colour}${minor ? ' minor' : ''}`});
  const keys = series.map((each, index) => html('button', {'aria-pressed': 'true', click: ({currentTarget}) => {
    drawn.setSeries(index + 1, {show: !drawn.series[index + 1].show});
    currentTarget.setAttribute('aria-pressed', drawn.series[index + 1].show);
  }}, swatch(each), each.label));
  const xs = places.map((place, index) => kind === 'categories' ? index : place.x);
  let drawn;

  function pointAt(index) {
    drawn.setCursor({left: drawn.valToPos(xs[index], 'x'), top: 0});
  }

  function describe({cursor: {idx: index, left}, over}) {
    tip.hidden = index == null;
    if (index == null) return;
    show(tip, html('b', {}, places[index].label), series.map((each, place) => drawn.series[place + 1].show
      && each.texts[index] !== undefined && html('p', {}, swatch(each), each.label, html('b', {}, each.texts[index] ?? 'NULL'))));
    const x = left + over.offsetLeft;
    tip.style.left = `${Math.max(0, x > area.clientWidth / 2 ? x - tip.offsetWidth - 12 : Math.min(x + 12, area.clientWidth - tip.offsetWidth))}px`;
  }

  new ResizeObserver(() => {
    const size = {width: area.clientWidth, height: area.clientHeight};
    if (!size.width) return;
    if (drawn) return drawn.setSize(size);
    const colours = keys.map(key => getComputedStyle(key.firstChild).getPropertyValue('--colour'));
    const number = text => text == null ? text : Number.isFinite(Number(text)) ? Number(text) : null;
    drawn = new uPlot({
      ...size, ...options(places, series, kind, colours, () => getComputedStyle(area).color),
      cursor: {y: false},
      hooks: {setCursor: [describe]},
    }, [xs, ...series.map(each => each.texts.map(number))], area);
  }).observe(area);
  return [area, html('div', {class: 'legend'}, keys)];
}

function options(places, series, kind, colours, ink) {
  const bars = kind === 'categories';
  const axis = {stroke: ink, grid: {stroke: '#8883', width: 1}, ticks: {show: false}};
  const along = {
    times: {values: TIME_LABELS, space: 70},
    numbers: {space: 70, ...places.every(place => Number.isInteger(place.x)) && {incrs: wholeSteps()}},
    categories: {space: 70, incrs: wholeSteps(), grid: {show: false}, values: (_, ticks) => ticks.map(tick => places[tick]?.label.slice(0, 14) ?? '')},
  }[kind];
  const width = BAR_SHARE / series.length;
  const bar = index => uPlot.paths.bars({disp: {
    x0: {unit: 1, values: () => places.map((_, place) => place - BAR_SHARE / 2 + index * width)},
    size: {unit: 1, values: () => [width]},
  }});
  return {
    ms: 1,
    // Times are those of the wall clock, whatever the browser's zone.
    tzDate: millis => uPlot.tzDate(new Date(millis), 'Etc/UTC'),
    legend: {show: false},
    scales: bars
      ? {x: {time: false, range: [-0.5, places.length - 0.5]}, y: {range: (_, low, high) => uPlot.rangeNum(Math.min(0, low), Math.max(0, high), 0.1, true)}}
      : {x: {time: kind === 'times'}},
    axes: [{...axis, ...along}, {...axis, size: (_, labels) => 24 + 7 * Math.max(2, ...(labels ?? []).map(label => label?.length ?? 0))}],
    series: [{}, ...series.map(({minor}, index) => ({
      stroke: colours[index], alpha: minor ? 0.5 : 1,
      ...bars ? {fill: colours[index], width: 0, paths: bar(index), points: {show: false}} : {width: minor ? 1.25 : 2},
    }))],
  };
}

function wholeSteps() {
  return Array.from({length: 19}, (_, power) => [1, 2, 5].map(step => step * 10 ** power)).flat();
}
