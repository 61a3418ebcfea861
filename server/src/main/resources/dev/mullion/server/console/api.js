import {show} from './dom.js';

const outage = document.getElementById('outage');

/** An error from the server has its code, and may have a line and a column. */
export async function call(name, body = {}) {
  let response;
  try {
    // With the origin spelled out, since fetch refuses a page address that holds a login.
    response = await fetch(`${location.origin}/admin/api/${name}`, {
      method: 'POST',
      headers: {'Content-Type': 'application/json'},
      body: JSON.stringify(body),
    });
  } catch {
    throw new Error('The server does not answer.');
  }
  if (!response.headers.get('Content-Type')?.startsWith('application/json')) {
    throw new Error((await response.text()).trim() || `The server answered with status ${response.status}.`);
  }
  const answer = await response.json();
  if (!response.ok) throw Object.assign(new Error(), answer.error);
  return answer;
}

/** Starts long work and waits for its answer. Aborting the signal cancels it on the server. */
export async function job(name, body, signal) {
  const ticket = await call(name, body);
  // The work may end by itself first, and then there is nothing to stop.
  const stop = () => call('stop', ticket).catch(() => {});
  if (signal?.aborted) stop();
  signal?.addEventListener('abort', stop);
  for (;;) {
    const answer = await call('await', ticket);
    if (!answer.pending) return answer;
  }
}

/** Keeps a page up to date until its signal is aborted, and says so when it cannot. */
export async function poll(name, body, millis, signal, update) {
  for (let first = true; !signal.aborted; first = false) {
    if (first || !document.hidden) {
      try {
        const answer = await call(name, body);
        if (signal.aborted) return;
        update(answer);
        outage.hidden = true;
      } catch (failure) {
        if (signal.aborted) return;
        show(outage, `${failure.message} What is shown may be out of date; trying again.`).hidden = false;
      }
    }
    await new Promise(resume => setTimeout(resume, millis));
  }
}
