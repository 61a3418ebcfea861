import {call} from '../api.js';
import {html, problem, show} from '../dom.js';

export function loginPage() {
  const user = html('input', {name: 'user', autocomplete: 'username', autocapitalize: 'off', required: true, autofocus: true});
  const password = html('input', {name: 'password', type: 'password', autocomplete: 'current-password', required: true});
  const note = html('div');
  async function submit(event) {
    event.preventDefault();
    try {
      await call('login', {user: user.value, password: password.value});
      location.reload();
    } catch (failure) {
      show(note, problem({message: failure.message}));
      password.select();
    }
  }
  return html('form', {class: 'card login', submit},
    html('h1', {}, 'Log in'), html('label', {}, 'User', user), html('label', {}, 'Password', password),
    html('button', {class: 'primary'}, 'Log in'), note);
}
