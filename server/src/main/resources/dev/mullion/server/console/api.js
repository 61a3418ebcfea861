import {show} from './dom.js';

const outage = document.getElementById('outage');
const pause = millis => new Promise(resume => setTimeout(resume, millis));

async function post(name, body) {
  try {
    // With the origin spelled out, since fetch refuses a page address that holds a login.
    const response = await fetch(`${location.origin}/admin/api/${name}`, {
      method: 'POST',
      headers: {'Content-Type': 'application/json', 'X-Mullion-Page': '1'},
      body: JSON.stringify(body),
    });
    return {ok: response.ok, status: response.status, body: await response.blob()};
  } catch {
    throw Object.assign(new Error('The server does not answer.'), {unreachable: true});
  }
}

async function read({ok, status, body}) {
  const text = await body.text();
  if (!body.type.startsWith('application/json')) {
    throw Object.assign(new Error(text.trim() || `The server answered with status ${status}.`), {unreachable: status >= 502});
  }
  const answer = JSON.parse(text);
  if (!ok) throw Object.assign(new Error(), answer.error);
  if (answer.logged_out) {
    dispatchEvent(new Event('loggedout'));
    throw Object.assign(new Error('You are logged out.'), {loggedOut: true});
  }
  return answer;
}

/** An error from the server has its code, and may have a line and a column. */
export async function call(name, body = {}) {
  return read(await post(name, body));
}

/** The bytes of a file that a job has made. */
export async function file(id) {
  const response = await post('file', {file: id});
  return response.body.type === 'application/octet-stream' ? response.body : read(response);
}

/** Starts long work and waits for its answer. Aborting the signal cancels it on the server. */
export async function job(name, body, signal) {
  return follow(await call(name, body), signal);
}

/** Waits for work that has been started, through any break in the network. */
export async function follow(ticket, signal, sofar = () => {}) {
  // The work may end by itself first, and then there is nothing to stop.
  const stop = () => call('stop', ticket).catch(() => {});
  signal?.addEventListener('abort', stop);
  for (;;) {
    if (signal?.aborted) await stop();
    try {
      const answer = await call('await', ticket);
      outage.hidden = true;
      if (!answer.pending) {
        signal?.removeEventListener('abort', stop);
        call('forget', ticket).catch(() => {});
        return answer;
      }
      sofar(answer.sofar);
    } catch (failure) {
      if (!failure.unreachable) throw failure;
      show(outage, `${failure.message} The work may still be running; trying again.`).hidden = false;
      await pause(500);
    }
  }
}

/** Keeps a page up to date until its signal is aborted, and says so when it cannot. Gives a function that asks at once. */
export function poll(name, body, millis, signal, update) {
  let latest = 0;
  async function ask() {
    const number = ++latest;
    try {
      const answer = await call(name, body());
      if (signal.aborted || number !== latest) return;
      update(answer);
      outage.hidden = true;
    } catch (failure) {
      if (!signal.aborted) show(outage, `${failure.message} What is shown may be out of date; trying again.`).hidden = false;
    }
  }
  (async () => {
    for (let first = true; !signal.aborted; first = false) {
      if (first || !document.hidden) await ask();
      await pause(millis);
    }
  })();
  return ask;
}
